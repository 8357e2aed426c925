import json
import ssl
import subprocess

import pytest

from explorer.catalog.fetching.checkouts import clone
from explorer.catalog.fetching.downloads import download
from explorer.catalog.fetching.remote import (
    Repository,
    guessed_names,
    repository_in,
    without_secrets,
)
from schemas.findings import InputError
from schemas.loaders import load
from tests.catalog.servers import git_in, program, web_server
from tests.environment import tool
from tests.product import command
from tests.samples import codes, crd_yaml, tarred

HUB = "https://github.com/o/r"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://a.test/o/r.git", ("https://a.test/o/r.git", "", "")),
        ("https://a.test/o/r.git@v1", ("https://a.test/o/r.git", "v1", "")),
        (
            "https://u:p@a.test/r.git//crds@release/1",
            ("https://u:p@a.test/r.git", "release/1", "crds"),
        ),
        ("git+https://a.test/r#main", ("https://a.test/r", "main", "")),
        ("git@a.test:o/r.git//a/b?ref=v2", ("git@a.test:o/r.git", "v2", "a/b")),
        ("file:///srv/r@v1", ("file:///srv/r", "v1", "")),
        ("https://github.com/o/r", ("https://github.com/o/r", "", "")),
        (
            "https://github.com/o/r/tree/v1/config/crd",
            ("https://github.com/o/r", "v1", "config/crd"),
        ),
        ("https://gitlab.com/o/r/-/blob/main/a.yaml", ("https://gitlab.com/o/r", "main", "a.yaml")),
        ("https://github.com/o/r/releases/download/v1/crds.yaml", None),
        ("https://a.github.io/crds.yaml", None),
        ("https://github.com/o/r/blob/main/a.yaml#L10", (HUB, "main", "a.yaml")),
        (
            "https://github.com/o/r/blob/v1%2B2/my%20crds/a.yaml?plain=1",
            (HUB, "v1+2", "my crds/a.yaml"),
        ),
        ("https://github.com/o/r/releases/tag/v1", (HUB, "v1", "")),
        ("https://github.com/o/r/#readme", (HUB, "", "")),
        ("https://github.com/o/r@release/1", (HUB, "release/1", "")),
        ("https://github.com/o/r/config/crd?ref=v1", (HUB, "v1", "config/crd")),
        ("github.com/o/r/config/crd?timeout=9&ref=v1", (HUB, "v1", "config/crd")),
        ("https://github.com/o/r//config/crd/?version=v1", (HUB, "v1", "config/crd/")),
        ("git@github.com:o/r/config?ref=v1", ("git@github.com:o/r", "v1", "config")),
        ("git::https://a.test/o/r.git/config?ref=v1", ("https://a.test/o/r.git", "v1", "config")),
        ("https://a.test/g/s/r//config?ref=v1", ("https://a.test/g/s/r", "v1", "config")),
        ("https://a.test/o/r/config?ref=v1", ("https://a.test/o/r", "v1", "config")),
        ("https://a.test/o/p/_git/r/config", ("https://a.test/o/p/_git/r", "", "config")),
        ("https://a.test/r.git@release/1//crds", ("https://a.test/r.git", "release/1", "crds")),
        ("https://a.test/r.git#access_token=hush", ("https://a.test/r.git", "", "")),
        ("https://gitlab.com/g/s/r", ("https://gitlab.com/g/s/r", "", "")),
        (
            "https://a.test/g/s/r/-/tree/v1/crds?ref_type=tags",
            ("https://a.test/g/s/r", "v1", "crds"),
        ),
        ("https://gitlab.com/g/s/r/-/raw/main/a.yaml", None),
        ("https://gitlab.com/api/v4/projects/1/repository/files/a/raw?ref=main", None),
        ("https://github.com/o/r/raw/main/a.yaml", None),
        ("https://a.test/b/c//a.yaml", None),
        ("https://a.test/b/c/a.yaml?ref=v1", None),
        ("oci://a.test/charts/shop:1.0", None),
    ],
)
def test_what_a_url_names(url, expected):
    assert repository_in(url) == (expected and Repository(*expected))


def test_credentials_are_not_kept():
    assert without_secrets("https://u:p@ss@a.test/r.git@v1") == "https://a.test/r.git@v1"
    assert without_secrets("https://u:p@a.test/r?token=t") == "https://a.test/r"
    assert without_secrets("https://a.test/r.git?ref=v1") == "https://a.test/r.git?ref=v1"
    assert without_secrets("https://a.test/a.yaml#hush") == "https://a.test/a.yaml"
    assert without_secrets("https://a.test/r.git?t=1&ref=v1#t=1") == "https://a.test/r.git?ref=v1"
    assert without_secrets("https://a.test/r.git#v1") == "https://a.test/r.git#v1"
    assert guessed_names("https://a.test/my%20shop.git#token=hush") == ("my-shop", "")


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/absent", "404"),
        ("/page", "web page"),
        ("/short", "cut short"),
        ("/downgraded", "not an https"),
    ],
)
def test_a_failed_download_names_its_cause(path, said):
    with web_server() as server, pytest.raises(InputError, match=said):
        download(server.url + path)


def test_https_is_verified_and_redirects_are_followed(tmp_path):
    certificate, key = tmp_path / "server.crt", tmp_path / "server.key"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([tool("openssl"), *request.split(), *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with web_server(context) as server:
        arguments = (tmp_path / "home", "import", f"{server.url}/moved", "--name", "w", "--json")
        untrusted, trusted = command(*arguments), command(*arguments, SSL_CERT_FILE=certificate)
    assert (untrusted.returncode, "CERTIFICATE_VERIFY_FAILED" in untrusted.stdout) == (2, True)
    assert json.loads(trusted.stdout)["kinds"] == 2


def test_a_git_repository_at_a_tag_and_at_its_head(tmp_path):
    repository, home = tmp_path / "operator", tmp_path / "home"
    (repository / "crds").mkdir(parents=True)
    git = git_in(repository)
    (tmp_path / "outside.yaml").write_text(crd_yaml("Outside"))
    (repository / "link.yaml").symlink_to(tmp_path / "outside.yaml")
    for tag, name, kind in (
        ("v1", "crds/a.yaml", "A"),
        ("v2", "crds/b.yaml", "B"),
        ("v3", "c.yaml", "C"),
    ):
        (repository / name).write_text(crd_yaml(kind))
        git("add", ".")
        git("commit", "--quiet", "--message", tag)
        git("tag", tag)

    def imported(*arguments):
        result = json.loads(command(home, "import", *arguments, "--json").stdout)
        return result.get("source"), result.get("release"), result.get("kinds")

    url = repository.as_uri()
    assert imported(f"{url}@v1") == ("operator", "v1", 1)
    assert imported(f"{url}//crds", "--ref", "v3") == ("operator-2", "v3", 2)
    assert imported(url) == ("operator-3", "default", 3)
    assert imported(f"{url}@v9") == imported(f"{url}//..", "--name", "x") == (None, None, None)


def cloned(url, tmp_path):
    (tmp_path / "checkout").mkdir()
    loaded = load(clone(repository_in(url), tmp_path / "checkout"))
    return [kind.name for kind in loaded.kinds], codes(loaded.findings)


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("chart", (["A", "B"], ["file-unreadable", "file-unreadable"])),
        ("chart/a.yaml", (["A"], [])),
        ("chart/more/b.yaml", (["B"], [])),
        ("", (["A", "B", "C"], ["file-unreadable", "file-unreadable"])),
    ],
)
def test_links_are_followed_within_the_repository(tmp_path, folder, expected):
    repository = tmp_path / "shop"
    git = git_in(repository)
    for name in ("bases/a.txt", "more/b.yaml", "c.yaml", "../outside.yaml"):
        (repository / name).parent.mkdir(exist_ok=True)
        (repository / name).write_text(crd_yaml(name.rpartition("/")[2][0].upper()))
    (repository / "chart").mkdir()
    links = {"a.yaml": "../bases/a.txt", "more": "../more", "up": ".."}
    for name, target in (links | {"o.yaml": "../../outside.yaml", "x.yaml": "x.yaml"}).items():
        (repository / "chart" / name).symlink_to(target)
    git("add", ".")
    git("commit", "--quiet", "--message", "one")
    assert cloned(f"{repository.as_uri()}//{folder}", tmp_path) == expected


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_a_pages_ref_may_have_a_slash_in_a_repository_of_either_hash(tmp_path, monkeypatch, hashes):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DEFAULT_HASH", hashes)
        git = git_in(tmp_path / "shop")
    (tmp_path / "shop/my crds").mkdir()
    (tmp_path / "shop/my crds/a.yaml").write_text(crd_yaml("A"))
    git("add", ".")
    git("commit", "--quiet", "--message", "one")
    git("branch", "release/1.2")
    with web_server(repositories=tmp_path) as server:
        page = f"{server.url}/git/shop/-/blob/release/1.2/my%20crds/a.yaml#L10"
        assert cloned(page, tmp_path) == (["A"], [])


def test_a_chart_in_a_registry_is_pulled_with_helm(tmp_path, monkeypatch):
    url = "oci://registry.test/charts/shop:1.0.0"
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="helm is needed"):
        download(url)
    (tmp_path / "chart.tgz").write_bytes(tarred({"shop/crds/a.yaml": crd_yaml("A")}))
    program(
        tmp_path / "helm",
        f"import shutil; assert sys.argv[-1] == {url!r}\n"
        f"shutil.copy({str(tmp_path / 'chart.tgz')!r}, sys.argv[3])",
    )
    assert load([download(url)]).kinds[0].file == f"{url}/shop/crds/a.yaml"
    assert guessed_names(url) == ("shop", "1.0.0")
