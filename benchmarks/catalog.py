import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import orjson
import yaml

from benchmarks.comparison import Comparison
from schemas.index.declared import declarations
from schemas.loaders import InputFile, load
from tests.conformance.apiserver import running
from tests.environment import shared, tool
from tests.product import command, serving

_FIELD = "deployment.spec.template.spec.containers.ports"


def loading(folder: Path) -> Iterator[Comparison]:
    data = shared("corpus/openapi/kubernetes-v1.34.json").read_bytes()
    yield Comparison(
        "Load v1.34 and index its declarations",
        lambda: declarations(load([InputFile.of("v1.34.json", data)]).kinds),
        "`orjson.loads`",
        lambda: orjson.loads(data),
        target=3,
        rounds=41,
    )


def importing(folder: Path) -> Iterator[Comparison]:
    crds, homes = shared("corpus/crds"), count()
    contents = [file.read_bytes() for file in crds.rglob("*.yaml")]

    def parse() -> None:
        for content in contents:
            list(yaml.load_all(content, yaml.CBaseLoader))

    yield Comparison(
        "Import corpus/crds into a new catalog, whole process",
        lambda: command(folder / str(next(homes)), "import", crds, "--name", "crds", check=True),
        "`CBaseLoader`, parsing only",
        parse,
        target=1.5,
        rounds=7,
    )


def looking_up(folder: Path) -> Iterator[Comparison]:
    command(folder / "home", "import", shared("corpus/crds"), "--name", "crds", check=True)
    with running(folder) as cluster, serving(folder / "home") as site:
        kubectl = [tool("kubectl"), f"--kubeconfig={cluster.kubeconfig}", f"--cache-dir={folder}"]
        peer = partial(subprocess.check_output, [*kubectl, "explain", _FIELD])
        for route in (
            f"explain/?target={_FIELD}",
            "fields/?kind=deployment&path=spec.template.spec.containers[].ports",
        ):
            yield Comparison(
                f"Look up a field over HTTP, `{route.partition('?')[0]}`",
                partial(site.fetch, f"/api/v1/{route}"),
                "`kubectl explain`",
                peer,
                target=0.1,
                rounds=41,
            )
