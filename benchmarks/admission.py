import json
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.comparison import Comparison
from schemas.documents import read_documents
from schemas.dry_run.lookup import Schemas
from schemas.json_types import JsonValue, mapping
from schemas.loaders import InputFile, Loaded, files_at, load
from schemas.repository.job import dry_run_files
from tests.conformance.apiserver import running
from tests.environment import shared, tool
from tests.product import command, serving

_CRD = "corpus/crds/gateway-api/standard/gateway.networking.k8s.io_httproutes.yaml"
_DEPLOYMENT = Path(__file__).with_name("fixtures") / "deployment.yaml"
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
        with cluster.kept_open():
            yield from _deployment(cluster.request)


def _deployment(request: Callable[[str, str, JsonValue], object]) -> Iterator[Comparison]:
    """The server is sent JSON, so ours is timed both from the same JSON and from the YAML file."""
    written = _DEPLOYMENT.read_text(encoding="utf-8")
    value = read_documents(written, _DEPLOYMENT.name)[0].value
    url = "/apis/apps/v1/namespaces/default/deployments?dryRun=All"
    for name, text in (("JSON", json.dumps(value)), ("YAML", written)):
        files = [InputFile.of(f"deployment.{name.lower()}", text.encode())]
        yield Comparison(
            f"Dry-run a Deployment in a warm process, from {name}",
            partial(dry_run_files, files, Schemas()),
            "The API server, on an open connection",
            partial(request, "POST", url, value),
            target=0.5,
            rounds=301,
        )
