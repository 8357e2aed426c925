"""No import loses or hides a release unless the user asked for that."""

import json
import shlex

import pytest

from explorer.catalog import importing, job_runs, jobs, refused_crds, sources
from explorer.catalog.importing import Request, import_files, rebuild
from explorer.catalog.lookup import stored_kinds_for
from explorer.cli.main import run
from explorer.models import Job
from schemas.loaders import InputFile
from tests.catalog.test_backups import backed_up, restore
from tests.samples import STRING, WIDGET, codes, crd, crd_yaml, inputs

pytestmark = pytest.mark.django_db
A, B = crd_yaml("A", a=STRING), crd_yaml("B", b=STRING)


def held():
    """Each release's kinds. A star marks the current one."""
    return {
        f"{release}{'*' * release.current}": " ".join(sorted({k.name for k in release.kinds.all()}))
        for release in sources.published()
    }


@pytest.fixture
def post(client):
    def send(status=200, **body):
        reply = client.post("/api/v1/sources/", body, content_type="application/json")
        assert reply.status_code == status, reply.content
        return reply.json()

    return send


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(importing, "kubernetes_file", lambda name: InputFile.of(name, B.encode()))
    (tmp_path / "a.yaml").write_text(A)
    (tmp_path / "b.yaml").write_text(B)

    def call(line):
        return run([*shlex.split(line), "--json"]), json.loads(capsys.readouterr().out)

    return call


@pytest.mark.parametrize(
    "broken",
    [
        "a: [",
        "",
        "404: Not Found",
        "kind: Pod",
        B.replace("Definition", "Defintion"),
        B.removesuffix("            type: string\n"),
        f"{B}---\nb: }}",
    ],
)
def test_an_import_that_is_not_whole_replaces_nothing(post, broken):
    post(name="demo", files={"a.yaml": A, "b.yaml": B})
    refused = post(409, name="demo", files={"a.yaml": A, "b.yaml": broken})
    assert (codes(refused["findings"])[-1], held()) == ("release-kept", {"demo@default*": "A B"})
    assert post(name="demo", files={"a.yaml": A})["passed"]
    assert held() == {"demo@default*": "A"}


@pytest.mark.parametrize(
    "line",
    [
        "import b.yaml --name kubernetes --release ''",
        "import b.yaml --name '' --release 1.30",
        "import --kubernetes 1.30",
        "import --kubernetes 1.30 --name kubernetes",
        "import --kubernetes all",
        "import b.yaml --name kubernetes --release 1.30 --if-exists refuse",
    ],
)
def test_a_release_that_was_not_named_is_not_replaced(cli, line):
    for release in ("default", "1.30"):
        cli(f"import a.yaml --name kubernetes --release {release}")
    before = held()
    assert (cli(line)[0], held()) == (2, before)


@pytest.mark.parametrize("broken", ["a: [", "404: Not Found"])
@pytest.mark.parametrize("mending", [{"files": {"a.yaml": A}}, {"if_exists": "add"}])
def test_a_newer_release_becomes_current_only_once_it_is_whole(post, broken, mending):
    post(name="demo", release="v1", files={"a.yaml": A, "b.yaml": B})
    part = post(name="demo", release="v2", files={"a.yaml": A, "b.yaml": broken})
    assert codes(part["findings"])[-1] == "not-current"
    restore(backed_up(), replace=True)
    assert held() == {"demo@v1*": "A B", "demo@v2": "A"}
    post(name="demo", release="v2", **mending | {"files": mending.get("files", {}) | {"b.yaml": B}})
    assert held() == {"demo@v1": "A B", "demo@v2*": "A B"}
    assert "not-current" not in codes(sources.find_release("demo").findings)


def test_a_newer_release_that_hides_nothing_by_mistake_is_current(post):
    post(name="demo", release="v1", files={"a.yaml": A, "b.yaml": B})
    assert post(name="demo", release="v2", files={"ab.yaml": f"{A}---\n{B}", "c": "["})["current"]
    assert post(name="demo", release="v3", files={"a.yaml": A})["current"]


def test_a_bare_name_replaces_another_origins_default_only_while_that_is_current(cli):
    cli("import b.yaml --name demo")
    cli("import a.yaml --name demo")
    cli("import a.yaml --name demo --release v1")
    assert codes(cli("import b.yaml --name demo")[1]["findings"]) == ["release-exists"]
    assert held() == {"demo@default": "A", "demo@v1*": "A"}
    assert cli("import a.yaml --name demo")[0] == 0


def test_the_same_import_replaces_itself_though_a_kind_has_a_refused_crd_and_a_sound_one(post):
    old = f"{A}---\n{B}".replace("k8s.io/v1", "k8s.io/v1beta1").replace("name: v1", "name: v0")
    for _ in range(2):
        again = post(name="demo", files={"old.yaml": old, "a.yaml": A})
        assert codes(again["findings"]).count("crd-refused") == 1
    assert sources.find_release("demo").kinds.count() == 3


def test_a_blank_release_in_the_api_names_none(post):
    post(name="demo", text=A)
    assert codes(post(409, name="demo", release="", text=B)["findings"]) == ["release-exists"]


def test_a_second_cluster_of_the_same_contexts_name_is_a_new_source(cli, tmp_path, monkeypatch):
    kubectl = tmp_path / "kubectl"
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    for kind in "AB":
        reply = json.dumps({"paths": {}, "items": [crd(kind)]})
        kubectl.write_text(f"#!/bin/sh\necho '{reply}'\n")
        kubectl.chmod(0o755)
        cli("import --cluster --context default")
    assert held() == {"default@default*": "A", "default-2@default*": "B"}


def test_a_guessed_name_is_always_a_new_source(post):
    post(name="CRDs", release="v1", text=A)
    for folder in ("crds", "crds", "kubernetes"):
        post(files={f"{folder}/b.yaml": B}, release="v2")
    assert held() == {
        "CRDs@v1*": "A",
        "crds-2@v2*": "B",
        "crds-3@v2*": "B",
        "kubernetes-2@v2*": "B",
    }


def test_a_guessed_name_that_is_taken_meanwhile_gives_way(store):
    request = Request(inputs({"a": A}), "demo", name_is_guess=True).named(None, None)
    import_files(request, lambda *_: store({"b": B}))
    assert held() == {"demo@default*": "B", "demo-2@default*": "A"}


@pytest.mark.parametrize(
    ("choice", "after"),
    [
        ("add", {"demo@default*": "A B"}),
        ("replace", {"demo@default*": "B"}),
        ("keep-both", {"demo@default*": "A", "demo@default-2": "B"}),
    ],
)
@pytest.mark.parametrize("face", ["command", "API", "job"])
def test_add_replace_or_keep_both(cli, post, face, choice, after):
    cli("import a.yaml --name demo")
    if face == "command":
        cli(f"import b.yaml --name demo --if-exists {choice}")
    else:
        is_job = face == "job"
        post(202 if is_job else 200, name="demo", text=B, if_exists=choice, background=is_job)
    assert held() == after
    restore(backed_up(), replace=True)
    assert held() == after


def test_what_is_added_wins_whatever_its_path_and_also_after_a_rebuild(post):
    post(name="demo", release="v1", files={"z.yaml": f"{WIDGET}---\n{A}", "bad.yaml": "a: ["})
    added = post(name="demo", files={"a.json": json.dumps(crd("Widget"))}, if_exists="add")
    assert (added["release"], added["kinds"], added["passed"]) == ("v1", 2, True)
    assert codes(added["findings"]) == ["kind-updated"]
    assert rebuild(sources.find_release("demo"))["kinds"] == 2
    assert sources.find_release("demo").kinds.get(name="Widget").file == "a.json"
    assert codes(sources.find_release("demo").findings) == ["syntax"]
    post(name="demo", files={"bad.yaml": B}, if_exists="add")
    assert (sources.find_release("demo").findings, held()) == ([], {"demo@v1*": "A B Widget"})


def test_two_additions_at_once_are_both_kept(store):
    store({"a": A})
    rivals = [Request(inputs({"c": crd("C")}), "demo", if_exists="add")]
    mine = Request(inputs({"b": B}), "demo", if_exists="add")
    import_files(mine, lambda *_: rivals and import_files(rivals.pop()))
    assert held() == {"demo@default*": "A B C"}


def test_the_page_asks_while_the_first_import_still_waits(client, settings, store):
    def drop(text, **more):
        headers = {"HX-Request": "true", "HX-Trigger": "import"}
        return client.post("/import/", {"name": "demo", "text": text, **more}, headers=headers)

    settings.HAS_WORKER = True
    drop(A)
    assert b"is still being imported" in drop(B).content
    drop(B, if_exists="keep-both")
    store({"c": crd("C")})
    for job in Job.objects.order_by("created_at"):
        job_runs.run(job.pk)
    assert held() == {"demo@default*": "C", "demo@default-2": "A", "demo@default-3": "B"}
    assert [str(job) for job in Job.objects.order_by("created_at")] == [
        "demo@default-2",
        "demo@default-3",
    ]


def test_one_kubernetes_release_is_queued_once(settings):
    settings.HAS_WORKER = True
    request = Request(inputs({"a": A}), "kubernetes", "1.30", importing.BUILT_IN)
    assert jobs.start_import(request) == jobs.start_import(request)


def test_a_draft_displaces_no_release(post):
    post(name="demo", release="v1", text=A)
    draft = post(name="demo", release="preview", text=crd_yaml("A"), draft=True)
    post(name="alone", text=crd_yaml("A"), draft=True)
    assert not draft["current"]
    assert held() == {"demo@v1*": "A", "demo@preview": "A", "alone@default*": "A"}
    assert stored_kinds_for([])("example.com", "A")[0].release == "demo@v1"


@pytest.mark.parametrize("checked_bytes", [10**9, 0], ids=["small", "large"])
def test_a_crd_that_is_cut_off_gets_the_servers_refusal(store, monkeypatch, checked_bytes):
    monkeypatch.setattr(refused_crds, "CHECKED_BYTES", checked_bytes)
    cut = WIDGET[: WIDGET.index("                type: array\n                items:")]
    result = store({"a.yaml": A, "cut.yaml": cut})
    refused = next(each for each in result["findings"] if each["code"] == "crd-refused")
    assert (refused["file"], refused["line"]) == ("cut.yaml", cut.count("\n"))
    assert codes(result["coverage"]["unchecked"]) == ["crds-screened"] * (not checked_bytes)


def test_a_kustomizations_patches_are_applied_and_stay_so(store):
    patch = "- {op: replace, path: /spec/scope, value: Cluster}"
    kustomization = {
        "resources": ["a.yaml"],
        "patches": [{"patch": patch, "target": {"name": "as.example.com"}}],
    }
    store({"crd/a.yaml": A, "crd/kustomization.yaml": kustomization})
    rebuild(sources.find_release("demo"))
    assert sources.find_release("demo").kinds.get().scope == "Cluster"
