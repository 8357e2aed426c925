import json
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.comparison import Comparison
from tests.conformance import controller_gen
from tests.environment import tool
from tests.product import command

_OPERATOR = "sigs.k8s.io/jobset@v0.10.1"


def reviewing(folder: Path) -> Iterator[Comparison]:
    go, project = tool("go"), folder / "project"
    found = subprocess.check_output([go, "mod", "download", "-json", _OPERATOR], cwd=folder)
    # The module cache is read-only.
    shutil.copytree(json.loads(found)["Dir"], project, copy_function=shutil.copyfile)
    for each in (project, *project.rglob("*/")):
        each.chmod(0o755)
    subprocess.run([go, "list", "-deps", "./api/..."], cwd=project, check=True, capture_output=True)
    generate = [controller_gen.binary(), "crd:generateEmbeddedObjectMeta=true", "paths=./api/..."]

    def review() -> None:
        answer = json.loads(command(folder / "home", "review", "--json", cwd=project).stdout)
        assert answer["summary"]["crds"] and answer["coverage"]["complete"]

    yield Comparison(
        "Review JobSet with its committed CRD and samples, cold command",
        review,
        "controller-gen, its CRD alone",
        partial(subprocess.check_output, [*generate, "output:stdout"], cwd=project),
        target=1,
        rounds=9,
    )
