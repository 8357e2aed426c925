import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.comparison import Comparison
from schemas.documents import read_documents
from schemas.dry_run.files import dry_run_files
from schemas.dry_run.lookup import Schemas
from schemas.json_types import mapping
from schemas.loaders import InputFile, Loaded, files_at, load
from tests.conformance.apiserver import running
from tests.environment import shared, tool
from tests.product import command, serving

_CRD = "corpus/crds/gateway-api/standard/gateway.networking.k8s.io_httproutes.yaml"
_MANIFESTS = "corpus/manifests/gateway-api/standard/http-routing/bar-httproute.yaml"


def admitting(folder: Path) -> Iterator[Comparison]:
    path = shared(_CRD)
    kinds = load(files_at([path])).kinds
    documents = read_documents(shared(_MANIFESTS).read_text(encoding="utf-8"), _MANIFESTS)
    (route,) = (each for each in documents if mapping(each.value)["kind"] == "HTTPRoute")
    with running(folder) as cluster, serving(folder / "home") as site:
        kubectl = [tool("kubectl"), f"--kubeconfig={cluster.kubeconfig}", f"--cache-dir={folder}"]
        create = [*kubectl, "create", "--dry-run=server", "-f", str(path)]
        yield Comparison(
            "Check the HTTPRoute CRD over HTTP, its CEL rules already compiled",
            partial(site.fetch, "/api/v1/check/", {"text": path.read_text(encoding="utf-8")}),
            "`kubectl create --dry-run=server`",
            partial(subprocess.check_output, create),
            target=1,
            rounds=15,
        )
        yield Comparison(
            "Check the HTTPRoute CRD, cold command",
            partial(command, folder / "home", "check", path, check=True),
            "`kubectl create --dry-run=server`",
            partial(subprocess.check_output, create),
            target=None,
            rounds=15,
        )
        with cluster.installed(kinds[0].document), cluster.kept_open():
            yield Comparison(
                "Dry-run an HTTPRoute in a warm process",
                partial(
                    dry_run_files,
                    [InputFile.of("route.yaml", route.text.encode())],
                    Schemas(Loaded(kinds)),
                ),
                "The API server, on an open connection",
                partial(cluster.dry_run, kinds[0].document, route.value),
                target=1,
                rounds=101,
            )
