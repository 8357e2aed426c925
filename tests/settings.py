import atexit
import os
import shutil
import tempfile

# Tests never touch the catalog of whoever runs them.
os.environ["CRD_EXPLORER_HOME"] = tempfile.mkdtemp(prefix="crd-explorer-tests-")
for name in ("LOGIN", "READS", "TLS", "OPEN", "HOSTS", "PROXY"):
    os.environ.pop(f"CRD_EXPLORER_{name}", None)
os.environ.pop("DATABASE_URL", None)
atexit.register(shutil.rmtree, os.environ["CRD_EXPLORER_HOME"], ignore_errors=True)

from explorer.settings import *  # noqa: E402, F403

# Login stays off, but its tables exist for the tests that switch it on.
INSTALLED_APPS += LOGIN_APPS  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
