"""How soon the command answers for one custom resource, beside the first release."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.comparison import Comparison
from tests.environment import ROOT, tool
from tests.product import environment

_RELEASED = "2cda5d5"
_FIXTURES = Path(__file__).with_name("fixtures")


def starting(folder: Path) -> Iterator[Comparison]:
    """The CRD is too small for the cache, so that neither has help from an earlier run."""
    archive = subprocess.check_output([tool("git"), "archive", _RELEASED], cwd=ROOT)
    subprocess.run([tool("tar"), "-x"], input=archive, cwd=folder, check=True)
    for package in ("explorer", "schemas"):
        compileall.compile_dir(folder / package, quiet=2)
    arguments = ["dry-run", f"{_FIXTURES}/backup.yaml", f"--schema={_FIXTURES}/backup-crd.yaml"]

    def run(tree: Path, module: str) -> None:
        """As each one's script does. The working folder comes first among the import paths."""
        python = [sys.executable, "-c", f"from {module} import main; main()"]
        variables = environment(folder / "home")
        subprocess.run(
            [*python, *arguments], cwd=tree, env=variables, capture_output=True, check=True
        )

    yield Comparison(
        "Dry-run one custom resource, cold command",
        partial(run, ROOT, "explorer.__main__"),
        f"The same at {_RELEASED}",
        partial(run, folder, "explorer.cli.main"),
        target=1,
        rounds=31,
    )
