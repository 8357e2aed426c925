import atexit
import os
import shutil
import tempfile

# Tests never touch the catalog of whoever runs them.
os.environ["CRD_EXPLORER_HOME"] = tempfile.mkdtemp(prefix="crd-explorer-tests-")
os.environ.pop("DATABASE_URL", None)
atexit.register(shutil.rmtree, os.environ["CRD_EXPLORER_HOME"], ignore_errors=True)

from explorer.settings import *  # noqa: E402, F403
