"""Nothing that is sent to the server can make it read or write a file of its own."""

import gzip
import io
import json
import os
import sys
import tarfile
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.limits.blowups import GO_HEAD, GO_KIND
from tests.limits.capped import capped
from tests.limits.faces import API, PAGES, Command, Given, answer, taking
from tests.samples import STRING, crd, crd_yaml, obj, of_kind, zipped

CANARY = "Chirrup"
UP = "../" * 20


@pytest.fixture
def nest(tmp_path, monkeypatch, warm):
    """A folder of files that hold the canary. It is the current one, and Go's module cache."""
    go = f'package secret\n\n// {CANARY}\ntype T struct {{\n\tA string `json:"{CANARY}"`\n}}\n'
    files = {
        "secret.yaml": crd_yaml(CANARY, **{CANARY: STRING}),
        "secret.json": json.dumps(obj(**{CANARY: STRING})),
        "secret.py": f"from pydantic import BaseModel\nclass T(BaseModel):\n    {CANARY}: str\n",
        "go.mod": "module example.com/secret\n",
        "secret.go": go,
        "example.com/secret@v1.0.0/secret.go": go,
        "vendor/example.com/secret/secret.go": go,
    }
    folder = tmp_path / "nest"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("GOMODCACHE", str(folder))
    return folder


def watched(nest, function):
    """The answer, and the paths in the nest that were opened, listed or made for it."""

    def watch():
        touched = []

        def hook(event, arguments):
            if event.startswith(("open", "os.", "shutil.")) and event != "os.chdir":
                paths = (each for each in arguments[:2] if isinstance(each, str | os.PathLike))
                # The second argument of `open` is its mode.
                for path in map(str, list(paths)[: 1 if event == "open" else 2]):
                    if str(nest) in path or "secret" in path or "planted" in path:
                        touched.append(path)

        # A hook cannot be removed, so it is added in a child.
        sys.addaudithook(hook)
        return function(), [path for path in touched if not path.startswith(sys.base_prefix)]

    return capped(watch)


def assert_blind(nest, function):
    before = sorted(nest.parent.rglob("*"))
    reply, touched = watched(nest, function)
    assert (touched, sorted(nest.parent.rglob("*"))) == ([], before)
    assert CANARY not in reply.text + reply.errors
    assert reply.status < 500
    return reply


def go_files(nest):
    source = GO_HEAD + 'import "example.com/secret"\n' + GO_KIND % "Gadget" + "type T0 secret.T\n"
    module = "module example.com/mine\nrequire example.com/secret v1.0.0\n"
    replaced = module + "replace example.com/secret => %s\n"
    return {
        "replace": {"a.go": source, "go.mod": replaced % nest},
        "replace upwards": {"a.go": source, "go.mod": replaced % f"{UP}{nest}"},
        "go.work": {"a.go": source, "go.mod": module, "go.work": f"use .\nuse {nest}\n"},
        "module cache": {"a.go": source, "go.mod": module},
        "vendor": {"a.go": source},
        "import by path": {"a.go": source.replace("example.com/secret", str(nest))},
        "beside": {f"{nest}/a.go": GO_HEAD + GO_KIND % "Gadget" + "type T0 T\n"},
    }


def python_files(nest):
    model = (
        "from pydantic import BaseModel\n# +kubebuilder:object:root=true\n"
        "class Gadget(BaseModel):\n    spec: T\n"
    )
    return {
        "import": {"a.py": f"from secret import T\n{model}"},
        "relative import": {f"{nest}/a.py": f"from .secret import *\n{model}"},
        "code": {"a.py": f"T = str\n{model}    a: str = open('{nest}/secret.py').read()\n"},
    }


def test_the_watch_sees_a_read_that_the_command_may_make(nest, tmp_path):
    for name, text in go_files(nest)["replace"].items():
        (tmp_path / name).write_text(text)
    reply, touched = watched(nest, lambda: Command(f"preview {tmp_path}/a.go")(Given()))
    assert CANARY in reply.text
    assert f"{nest}/secret.go" in touched


@pytest.mark.parametrize("files_for", [go_files, python_files])
def test_source_code_reads_no_file(nest, client, files_for):
    for files in files_for(nest).values():
        upload = SimpleUploadedFile("a.zip", zipped(files))
        for path, *body in (
            ("/api/v1/preview/", {"files": files}, "application/json"),
            ("/api/v1/preview/", {"files": upload}),
            ("/api/v1/diff/", {"old": crd(), "new": files}, "application/json"),
            ("/preview/result/", {"state": json.dumps({"files": files})}),
            ("/api/v1/review/", {"files": files, "base": files}, "application/json"),
        ):
            reply = assert_blind(nest, lambda: answer(client.post(path, *body)))  # noqa: B023
            assert "Gadget" in reply.text or "a.go" in reply.text or "a.py" in reply.text


@pytest.mark.parametrize("route", taking("SCHEMA", [*API, *PAGES]), ids=str)
def test_a_reference_or_a_template_reads_no_file(nest, route):
    places = [f"{nest}/secret.json", f"file://{nest}/secret.json#", "secret.json#/properties"]
    fields = {f"f{n}": {"$ref": place} for n, place in enumerate(places)}
    spec = obj(**fields, a={"$ref": "secret.json"}) | {"$id": f"file://{nest}/"}
    included = crd_yaml(spec=obj(a=STRING)).replace(
        "type: string", '{{ .Files.Get "secret.json" }}'
    )
    for name, schema in (
        ("crd.json", crd(spec=spec)),
        ("api.json", {"swagger": "2.0", "definitions": {"G": of_kind("Gadget", obj(spec=spec))}}),
        ("gadget_example.com_v1.json", obj(spec=spec) | {"$schema": places[1]}),
        ("crd.yaml", f'{included}---\n{{{{ .Files.Get "{nest}/secret.yaml" }}}}\n'),
    ):
        assert_blind(nest, lambda: route(Given(schema, schema_name=name)))  # noqa: B023


def test_a_name_is_no_path(nest, client):
    for path in (f"{nest}/secret.yaml", "secret.yaml", "HEAD:secret.yaml"):
        for route, body in (
            ("diff", {"old": path, "new": path}),
            ("check", {"files": path}),
            ("exports/patch-table", {"source": [path]}),
            ("exports/patch-table", {"kubernetes": [f"{UP}{path}"]}),
            ("sources", {"kubernetes": f"{UP}{path}"}),
        ):
            post = f"/api/v1/{route}/", body, "application/json"
            assert assert_blind(nest, lambda: answer(client.post(*post))).status >= 400  # noqa: B023


def test_a_fix_edits_no_file(nest, client):
    place = dict.fromkeys(("line", "column", "end_line", "end_column"), 1)
    edit = place | {"file": f"{nest}/secret.go", "text": "a"}
    post = "/api/v1/preview/fix/", {"files": {"a.go": ""}, "edits": [edit]}, "application/json"
    assert_blind(nest, lambda: answer(client.post(*post)))


def escaping_archives(nest):
    text = crd_yaml().encode()
    names = [
        f"{nest}/planted.yaml",
        f"{UP}{nest}/planted.yaml",
        "..\\planted.yaml",
        "up/planted.go",
    ]
    links = {"a.yaml": nest / "secret.yaml", "a.go": nest / "secret.go", "up": nest}
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as archive:
        for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE):
            for name, target in links.items():
                member = tarfile.TarInfo(name)
                member.type, member.linkname = kind, str(target)
                archive.addfile(member)
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    with zipfile.ZipFile(zip_ := io.BytesIO(), "w") as archive:
        for name, target in links.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o120777 << 16
            archive.writestr(info, str(target))
        for name in names:
            archive.writestr(name, text)
    return {"a.tgz": gzip.compress(tar.getvalue()), "a.zip": zip_.getvalue()}


@pytest.mark.parametrize(
    "face",
    [*API, Command("import SCHEMA"), Command("check SCHEMA"), Command("preview SCHEMA")],
    ids=str,
)
def test_an_archive_stays_inside_itself(nest, face):
    for name, data in escaping_archives(nest).items():
        given = Given(data, source=data, schema_name=name, source_name=name)
        reply = assert_blind(nest, lambda: face(given))  # noqa: B023
        assert "archive-unreadable" not in reply.text + reply.errors
