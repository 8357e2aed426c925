import os
import subprocess
from pathlib import Path

from explorer.codes import FETCH_FAILED
from schemas.findings import Unusable

_SECONDS = 600


def output_of(*command: str, folder: Path | None = None) -> bytes:
    """Runs git or kubectl, which bring the user's own credentials and settings."""
    # Inside a git hook these name the user's repository, and would redirect ours into it.
    hook_variables = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in hook_variables}
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, timeout=_SECONDS
        )
    except FileNotFoundError:
        raise Unusable(FETCH_FAILED.at(f"{command[0]} is needed, and is not on PATH.")) from None
    except subprocess.TimeoutExpired:
        raise Unusable(FETCH_FAILED.at(f"{command[0]} gave no answer in {_SECONDS} s.")) from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").strip().splitlines()[-5:])
        raise Unusable(FETCH_FAILED.at(f"{command[0]} failed: {said}"))
    return done.stdout
