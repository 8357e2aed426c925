"""Every URL that could be fetched here is that of a server which the test started."""

import pytest

from explorer.catalog import job_runs, jobs
from explorer.catalog.fetching import public_urls
from explorer.catalog.fetching.public_urls import fetched, request_for
from explorer.catalog.importing import import_files
from explorer.models import Job
from schemas import limits
from schemas.findings import InputError
from tests.catalog.servers import git_in, web_server
from tests.environment import tool
from tests.samples import codes, crd_yaml

pytestmark = pytest.mark.django_db


@pytest.fixture
def allowed(settings, tmp_path):
    with web_server(repositories=tmp_path) as server:
        settings.IMPORT_HOSTS = [server.host]
        yield server


@pytest.fixture
def other(tmp_path):
    """A server that works, is not allowed, and must never hear from us."""
    with web_server(repositories=tmp_path) as server:
        yield server
    assert server.asked == []


@pytest.fixture
def git(tmp_path):
    run = git_in(tmp_path / "shop.git")
    (tmp_path / "shop.git/crds").mkdir()
    for tag, name in (("v1", "crds/A.yaml"), ("v2", "B.yaml")):
        (tmp_path / "shop.git" / name).write_text(crd_yaml(name[-6]))
        run("add", ".")
        run("commit", "--quiet", "--message", tag)
        run("tag", tag)
    return run


def imported(url):
    with fetched(request_for(url)) as request:
        result = import_files(request)
    return result["source"], result["release"], result["kinds"]


def refusal(url):
    with pytest.raises(InputError) as refused:
        imported(url)
    return f"{refused.value.findings[0].code.name}: {refused.value}"


@pytest.mark.parametrize(
    ("url", "is_allowed"),
    [
        ("https://a.test/x.yaml", True),
        ("https://A.test:443/é x.yaml?raw=true#L1", True),
        ("https://raw.b.test/x.yaml", True),
        ("https://c.test:8443/x.yaml", True),
        ("git+https://a.test/o/r//crds@release/1", True),
        ("https://a.test:8443/x.yaml", False),
        ("https://a.test:0/x.yaml", False),
        ("https://c.test/x.yaml", False),
        ("https://b.test/x.yaml", False),
        ("https://notb.test/x.yaml", False),
        ("https://sub.a.test/x.yaml", False),
        ("https://a.test.d.test/x.yaml", False),
        ("https://a.test@d.test/x.yaml", False),
        ("https://a.test\\@d.test/r.git", False),
        ("https://d.test\\.b.test/r.git", False),
        ("https://d.test#.b.test/x.yaml", False),
        ("https://d.test%2f.b.test/x.yaml", False),
        ("http://a.test/x.yaml", False),
        ("ssh://a.test/r.git", False),
        ("git://a.test/r.git", False),
        ("git@a.test:o/r.git", False),
        ("file://a.test/r.git", False),
        ("ext::a.test r.git", False),
        ("/srv/r.git", False),
        ("oci://a.test/charts/shop", False),
        ("https://a.test/r.git@--upload-pack=x", False),
        ("https://a.test/r.git#+refs/*:refs/*", False),
    ],
)
def test_which_urls_pass_before_anything_is_fetched(settings, url, is_allowed):
    settings.IMPORT_HOSTS = ["a.test", "*.b.test", "c.test:8443"]
    if is_allowed:
        assert request_for(url).files == []
    else:
        with pytest.raises(InputError) as refused:
            request_for(url)
        assert refused.value.findings[0].code.name == "url-refused"


def test_a_file_through_a_redirect_and_in_a_job(allowed):
    job = jobs.start_import(request_for(f"{allowed.url}/moved").named("shop", None))
    assert (job.state, job.result["kinds"], job.origin) == ("done", 2, f"{allowed.url}/moved")


def test_a_host_that_is_not_listed_is_never_asked(allowed, other, git):
    allowed.redirects["/away"] = f"{other.url}/widget.yaml"
    for url in (f"{other.url}/widget.yaml", f"{other.url}/git/shop.git", f"{allowed.url}/away"):
        assert refusal(url).startswith(f"url-refused: {other.host} is not among")
    assert refusal(f"{allowed.url}/downgraded").startswith("url-refused")


def test_the_workers_own_list_holds_too(allowed, other):
    job = Job.objects.create(source="a", release="1", url=f"{other.url}/widget.yaml")
    job_runs.run(job.pk)
    assert codes(jobs.find_job(job.pk).result["findings"]) == ["url-refused"]


def test_git_follows_no_redirect(allowed, other, git):
    target = f"{other.url}/git/shop.git/info/refs?service=git-upload-pack"
    allowed.redirects["/old.git/info/refs"] = target
    assert "redirects" in refusal(f"{allowed.url}/old.git")


def test_a_repository_at_its_head_and_a_folder_at_a_tag(allowed, git):
    url = f"{allowed.url}/git/shop.git"
    assert imported(url) == ("shop", "default", 2)
    assert imported(f"{url}//crds@v1") == ("shop-2", "v1", 1)
    assert "v9" in refusal(f"{url}@v9")
    for folder in ("..", ".git/config", "/etc", "x" * 300):
        assert "has no" in refusal(f"{url}//{folder}")


def test_submodules_and_links_are_not_followed(allowed, other, git, tmp_path):
    (tmp_path / "outside.yaml").write_text(crd_yaml("Outside"))
    (tmp_path / "shop.git/link.yaml").symlink_to(tmp_path / "outside.yaml")
    module = f'[submodule "m"]\npath = m\nurl = {other.url}/git/shop.git\n'
    (tmp_path / "shop.git/.gitmodules").write_text(module)
    git("add", ".")
    git("update-index", "--add", "--cacheinfo", f"160000,{git('rev-parse', 'v1')},m")
    git("commit", "--quiet", "--message", "more")
    assert imported(f"{allowed.url}/git/shop.git")[2] == 2


def test_the_operators_git_settings_and_logins_are_not_used(allowed, other, tmp_path, monkeypatch):
    tool("git")
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login me password mine\n")
    (tmp_path / ".gitconfig").write_text(
        '[credential]\nhelper = "!f() { echo username=me; echo password=mine; }; f"\n'
        f'[url "{other.url}/"]\ninsteadOf = {allowed.url}/\n'
    )
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'http.extraHeader=Authorization: mine'")
    assert "private" in refusal(f"{allowed.url}/private.git")
    assert {authorization for _, authorization in allowed.asked} == {None}


def test_no_secret_is_stored_or_shown(allowed, client):
    allowed.redirects["/signed"] = "/absent?signature=hush"
    for url in (
        f"http://me:hush@{allowed.host}/widget.yaml",
        f"http://hush@{allowed.host}/git/shop.git",
        f"{allowed.url}/widget.yaml?token=hush",
        f"{allowed.url}/signed#hush",
        f"{allowed.url}/absent.git#token=hush",
    ):
        page = client.post("/import/", {"url": url}, follow=True).content.decode()
        assert "url-refused" in page or "fetch-failed" in page
        assert "hush" not in page + str(list(Job.objects.values()))


def test_sizes_are_bounded(allowed, git, monkeypatch):
    url = f"{allowed.url}/git/shop.git"
    for limit, fetch, said in (
        ("FILE_BYTES", f"{allowed.url}/endless", "file is larger"),
        ("UPLOAD_BYTES", url, "to fetch"),
        ("UNPACKED_BYTES", url, "files hold more"),
        ("ARCHIVE_MEMBERS", url, "more than 2 files"),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, 2)
            assert said in refusal(fetch)


def test_a_small_commit_of_a_billion_files_is_not_checked_out(allowed, git):
    entry = f"100644 blob {git('rev-parse', 'v2:B.yaml')}"
    for _ in range(9):
        tree = git("mktree", stdin="".join(f"{entry}\t{n}.yaml\n" for n in range(10)))
        entry = f"040000 tree {tree}"
    git("tag", "many", git("commit-tree", tree, "-m", "many"))
    assert "files and folders" in refusal(f"{allowed.url}/git/shop.git@many")


@pytest.mark.parametrize("path", ["slow.yaml", "slow.git"])
def test_a_server_that_never_finishes_meets_the_time_limit(allowed, monkeypatch, path):
    if path.endswith(".git"):
        tool("git")
    monkeypatch.setattr(public_urls, "FETCH_SECONDS", 0.3)
    assert "took more than" in refusal(f"{allowed.url}/{path}")
