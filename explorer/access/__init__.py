"""Login, tokens and request limits. Modules that need login switched on say so."""
