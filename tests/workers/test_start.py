import subprocess
import sys

from tests.environment import ROOT

SLOW_TO_IMPORT = "yaml tarfile zipfile difflib hashlib pickle schemas.cel schemas.lint.runner"


def test_a_dry_run_of_one_custom_resource_imports_nothing_slow():
    code = "import sys; from explorer.cli.main import run; print(run(sys.argv[1:]), *sys.modules)"
    arguments = ["dry-run", "backup.yaml", "--schema", "backup-crd.yaml"]
    output = subprocess.check_output(
        [sys.executable, "-c", code, *arguments], cwd=ROOT / "benchmarks/fixtures", text=True
    )
    status, *modules = output.splitlines()[-1].split()
    assert (status, set(SLOW_TO_IMPORT.split()).intersection(modules)) == ("0", set())
