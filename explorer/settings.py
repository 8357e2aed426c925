SECRET_KEY = "unset"
