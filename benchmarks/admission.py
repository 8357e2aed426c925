import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.comparison import Comparison
from schemas.admission.trial import among, try_files
from schemas.documents import read_documents
from schemas.loaders import InputFile, files_at, load
from tests.conformance.apiserver import running
from tests.environment import shared, tool
from tests.product import serving

_CRD = "corpus/crds/gateway-api/standard/gateway.networking.k8s.io_httproutes.yaml"
_MANIFESTS = "corpus/manifests/gateway-api/standard/http-routing/bar-httproute.yaml"


def admitting(folder: Path) -> Iterator[Comparison]:
    path = shared(_CRD)
    kinds = load(files_at([path])).kinds
    documents = read_documents(shared(_MANIFESTS).read_text(encoding="utf-8"), _MANIFESTS)
    (route,) = (each for each in documents if each.value["kind"] == "HTTPRoute")
    with running(folder) as cluster, serving(folder / "home") as site:
        kubectl = [tool("kubectl"), f"--kubeconfig={cluster.kubeconfig}", f"--cache-dir={folder}"]
        yield Comparison(
            "Check the HTTPRoute CRD over HTTP",
            partial(site.fetch, "/api/v1/check/", {"text": path.read_text(encoding="utf-8")}),
            "`kubectl create --dry-run=server`",
            partial(subprocess.check_output, [*kubectl, "create", "--dry-run=server", "-f", path]),
            target=1,
            rounds=15,
        )
        with cluster.installed(kinds[0].document), cluster.kept_open():
            yield Comparison(
                "Dry-run an HTTPRoute in a warm process",
                partial(try_files, [InputFile.of("route.yaml", route.text.encode())], among(kinds)),
                "The API server, on an open connection",
                partial(cluster.dry_run, kinds[0].document, route.value),
                target=1,
                rounds=101,
            )
