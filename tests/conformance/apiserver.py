"""A real kube-apiserver on loopback, with its own etcd."""

import json
import secrets
import ssl
import subprocess
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPSConnection
from pathlib import Path

from schemas.apiserver.release import Release
from tests.environment import free_port, tool, wait_for

# That of the kube-apiserver on PATH.
LIVE_RELEASE = Release(34)
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_DISABLED_PLUGINS = "ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook"


@dataclass
class Reply:
    status: int
    body: dict
    warnings: list[str]
    data: bytes


@dataclass
class ApiServer:
    port: int
    token: str
    folder: Path
    open_connection: HTTPSConnection | None = None

    @property
    def kubeconfig(self):
        return self.folder / "kubeconfig"

    @property
    def certificate(self):
        return self.folder / "apiserver.crt"

    def _connect(self):
        context = ssl.create_default_context(cafile=self.certificate)
        return HTTPSConnection("127.0.0.1", self.port, context=context, timeout=60)

    @contextmanager
    def kept_open(self):
        """Requests share one connection, so that their time holds no TLS handshake."""
        with closing(self._connect()) as self.open_connection:
            yield
        self.open_connection = None

    def request(self, method, path, body=None, content_type="application/json", accept="*/*"):
        connection = self.open_connection or self._connect()
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": content_type,
            "Accept": accept,
        }
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            data = response.read()
        finally:
            if not self.open_connection:
                connection.close()
        is_json = "json" in response.headers.get("Content-Type", "")
        warnings = response.headers.get_all("Warning", [])
        return Reply(response.status, json.loads(data) if is_json else {}, warnings, data)

    def check(self, crd):
        """The server's verdict on a CRD, which is not installed."""
        return self.request("POST", f"{CRDS}?dryRun=All", crd)

    def dry_run(self, crd, manifest):
        """What the server would store of a manifest of an installed CRD."""
        version = manifest["apiVersion"].split("/")[1]
        return self.request("POST", f"{_collection(crd, version)}?dryRun=All", manifest)

    @contextmanager
    def installed(self, crd):
        reply = self.request("POST", CRDS, crd)
        assert reply.status == 201, reply.body.get("message")
        version = next(each["name"] for each in crd["spec"]["versions"] if each["served"])
        url, name = _collection(crd, version), crd["metadata"]["name"]
        try:
            wait_for(lambda: self.request("GET", url).status == 200, f"{name} to be served")
            yield
        finally:
            self.request("DELETE", f"{CRDS}/{name}")
            wait_for(lambda: self.request("GET", f"{CRDS}/{name}").status == 404, f"{name} to go")


def _collection(crd, version):
    spec = crd["spec"]
    namespace = "/namespaces/default" if spec["scope"] == "Namespaced" else ""
    return f"/apis/{spec['group']}/{version}{namespace}/{spec['names']['plural']}"


@contextmanager
def _process(command, log):
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as child:
        try:
            yield
        finally:
            child.kill()


@contextmanager
def running(folder, *extra_flags, binary=None):
    """`binary` is the kube-apiserver to run, by default the one on PATH."""
    etcd, apiserver, openssl = tool("etcd"), binary or tool("kube-apiserver"), tool("openssl")
    # Given twice, this flag would add up.
    if not any(flag.startswith("--disable-admission-plugins") for flag in extra_flags):
        extra_flags = (f"--disable-admission-plugins={_DISABLED_PLUGINS}", *extra_flags)
    server = ApiServer(free_port(), secrets.token_hex(16), folder)
    client_url, peer_url = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    key = folder / "accounts.key"
    subprocess.run([openssl, "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    (folder / "tokens.csv").write_text(f"{server.token},tester,1,system:masters\n")
    _write_kubeconfig(server)
    etcd_command = [
        etcd,
        f"--data-dir={folder / 'etcd'}",
        "--unsafe-no-fsync",
        f"--listen-client-urls={client_url}",
        f"--advertise-client-urls={client_url}",
        f"--listen-peer-urls={peer_url}",
        f"--initial-advertise-peer-urls={peer_url}",
        f"--initial-cluster=default={peer_url}",
    ]
    apiserver_command = [
        apiserver,
        f"--etcd-servers={client_url}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={server.port}",
        f"--cert-dir={folder}",
        f"--token-auth-file={folder / 'tokens.csv'}",
        "--authorization-mode=AlwaysAllow",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        f"--service-account-issuer=https://127.0.0.1:{server.port}",
        *extra_flags,
    ]
    with ExitStack() as processes:
        processes.enter_context(_process(etcd_command, folder / "etcd.log"))
        processes.enter_context(_process(apiserver_command, folder / "apiserver.log"))
        wait_for(lambda: server.request("GET", "/readyz").status == 200, "the server")
        # The server makes it too, but 1.29 may take minutes to.
        default = ("POST", "/api/v1/namespaces", {"metadata": {"name": "default"}})
        wait_for(lambda: server.request(*default).status in (201, 409), "the namespace default")
        yield server


def _write_kubeconfig(server):
    cluster = {
        "server": f"https://127.0.0.1:{server.port}",
        "certificate-authority": str(server.certificate),
    }
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "loopback", "cluster": cluster}],
        "users": [{"name": "tester", "user": {"token": server.token}}],
        "contexts": [{"name": "loopback", "context": {"cluster": "loopback", "user": "tester"}}],
        "current-context": "loopback",
    }
    server.kubeconfig.write_text(json.dumps(config))
