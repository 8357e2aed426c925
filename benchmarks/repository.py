"""A dry run of a whole folder beside kubeconform, which does not prune, default or run CEL."""

import itertools
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.comparison import Comparison
from benchmarks.scale import Measured
from tests.environment import shared, tool
from tests.product import EXECUTABLE, command, environment

_NAME = re.compile(r"""^(metadata:.*\n(?:[ #].*\n)*?  name: +["']?[\w.-]+)""", re.MULTILINE)
_LAYOUT = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"
_MOST_MEGABYTES = 500


def checking(folder: Path) -> Iterator[Comparison | Measured]:
    crds, home, cache = shared("corpus/crds"), folder / "home", folder / "cache"
    export = ["export", "jsonschema", "--schema", crds, "--kubernetes", "1.36"]
    command(home, *export, "-o", folder / "schemas")
    peer = [tool("kubeconform"), "-summary", f"-schema-location={folder}/schemas/{_LAYOUT}"]

    def ours(manifests: Path, count: int, is_cached: bool) -> None:
        if not is_cached:
            shutil.rmtree(cache, ignore_errors=True)
        done = command(home, "dry-run", manifests, "--schema", crds, CRD_EXPLORER_CACHE=cache)
        assert done.returncode == 1 and f"{count:,} objects" in done.stdout + done.stderr

    for copies, target in ((5, 1.25), (50, 1)):
        manifests = _copied(shared("corpus/manifests"), copies, folder / f"times-{copies}")
        theirs = partial(subprocess.run, [*peer, manifests], capture_output=True, text=True)
        count = int(re.findall(r"Summary: (\d+) resources", theirs().stdout)[0])
        for is_cached in (False, True):
            yield Comparison(
                f"Dry-run the corpus's manifests {copies} times over, {count:,} objects, "
                f"{'with a full' if is_cached else 'with an empty'} cache",
                partial(ours, manifests, count, is_cached),
                "kubeconform",
                theirs,
                target,
                rounds=5,
            )
    shutil.rmtree(cache)
    used = _peak_megabytes(
        [EXECUTABLE, "dry-run", manifests, "--schema", crds],
        environment(home, CRD_EXPLORER_CACHE=cache),
    )
    job = f"Peak memory for {count:,} objects, all processes together"
    yield Measured(job, used, "The bound", _MOST_MEGABYTES, "MB", 1)


def _copied(source: Path, copies: int, target: Path) -> Path:
    """Each object that has a name gets one of its own."""
    numbers = itertools.count()
    for file in sorted(source.rglob("*.yaml")):
        written = file.read_text(encoding="utf-8")
        for number in range(copies):
            copy = target / str(number) / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            renamed = _NAME.sub(lambda found: f"{found[1]}-{next(numbers)}", written)
            copy.write_text(renamed, encoding="utf-8")
    return target


def _peak_megabytes(arguments: list[str | Path], variables: dict[str, str]) -> float:
    """From Linux's proportional set sizes, which count a page that processes share only once."""
    peak, nowhere = 0, subprocess.DEVNULL
    with subprocess.Popen(arguments, env=variables, stdout=nowhere, stderr=nowhere) as process:
        while process.poll() is None:
            with suppress(OSError):
                forks = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                peak = max(peak, sum(map(_kibibytes, (str(process.pid), *forks))))
            time.sleep(0.01)
    assert peak and process.returncode == 1
    return peak * 1024 / 1e6


def _kibibytes(pid: str) -> int:
    """0 for a worker that has ended, which is listed until it is waited for."""
    with suppress(ProcessLookupError, FileNotFoundError):
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        return sum(map(int, re.findall(r"^Pss: +(\d+)", rollup, re.M)))
    return 0
