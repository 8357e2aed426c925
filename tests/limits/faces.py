"""Every command and route that takes a schema, an object or source code, as one kind of call."""

import io
import json
import shlex
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from explorer.cli.main import run
from tests.samples import PRESERVE, as_bytes, crd_yaml

SCHEMA = crd_yaml(spec={"type": "object"} | PRESERVE)
HEAD = "apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: a}\n"
OBJECT = HEAD + "spec: {a: 1}\n"


@dataclass
class Given:
    """`schema`, `object` and `source` are the text or bytes of one file each."""

    schema: object = SCHEMA
    object: object = OBJECT
    source: object = ""
    source_name: str = "types.go"
    schema_name: str = "schema.yaml"
    other_schema: str = SCHEMA
    other_object: str = OBJECT
    kind: str = "Gadget"
    files: dict = field(init=False)

    def __post_init__(self):
        self.files = {
            "SCHEMA": (self.schema_name, self.schema),
            "OBJECT": ("object.yaml", self.object),
            "SOURCE": (self.source_name, self.source),
            "OTHER_SCHEMA": ("other-schema.yaml", self.other_schema),
            "OTHER_OBJECT": ("other-object.yaml", self.other_object),
        }


@dataclass
class Answer:
    status: int
    text: str
    errors: str = ""
    content_type: str = ""


@dataclass
class Command:
    line: str

    def __str__(self):
        return self.line

    def __call__(self, given):
        names = {role: name for role, (name, _) in given.files.items()} | {"KIND": given.kind}
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="") for _ in range(2))
        # As a terminal gets it: click takes escape sequences out of what goes to a pipe.
        out.isatty = lambda: True
        with TemporaryDirectory() as folder, chdir(folder):
            for name, content in given.files.values():
                Path(name).write_bytes(as_bytes(content))
            words = [names.get(word, word) for word in shlex.split(self.line)]
            with redirect_stdout(out), redirect_stderr(err):
                status = run([word.replace("=OBJECT", "=object.yaml") for word in words])
        return Answer(status, *(each.detach().getvalue().decode() for each in (out, err)))


@dataclass
class Route:
    """`parameters` are written as a query string, with a role for each file."""

    path: str
    parameters: str

    def __str__(self):
        return f"{self.path}?{self.parameters}"

    def __call__(self, given):
        pairs = dict(pair.split("=") for pair in self.parameters.split("&"))
        if self.path.endswith("/result/"):
            data = {"state": json.dumps(self.state(given))}
        else:
            data = {name: _upload(given, value) for name, value in pairs.items()}
        return answer(Client().post(self.path, data))

    def state(self, given):
        """The parameters as JSON."""
        pairs = dict(pair.split("=") for pair in self.parameters.split("&"))
        state = {name: _text(given, value) for name, value in pairs.items()}
        if "steps" in state:
            state["steps"] = [{"manager": name, "object": state["steps"]} for name in "ab"]
        return state


def answer(reply):
    content = b"".join(reply.streaming_content) if reply.streaming else reply.content
    return Answer(reply.status_code, content.decode(errors="replace"), "", reply["Content-Type"])


def _upload(given, value):
    if value not in given.files:
        return value
    name, content = given.files[value]
    return SimpleUploadedFile(name, as_bytes(content))


def _text(given, value):
    if value not in given.files:
        return value
    name, content = given.files[value]
    return {name: as_bytes(content).decode()}


COMMANDS = [
    Command(line)
    for line in (
        "import SCHEMA --name given",
        "fields --schema SCHEMA",
        "fields --schema SCHEMA --declared",
        "explain KIND --schema SCHEMA",
        "check SCHEMA",
        "dry-run OBJECT --schema SCHEMA",
        "dry-run OTHER_OBJECT --old OBJECT --schema OTHER_SCHEMA",
        "merge OBJECT OBJECT --schema SCHEMA",
        "merge --step a=OBJECT --step b=OBJECT --schema SCHEMA",
        "merge OTHER_OBJECT OTHER_OBJECT --engine kustomize --openapi SCHEMA",
        "diff OTHER_SCHEMA SCHEMA --examples",
        "diff SCHEMA SCHEMA --manifests OBJECT",
        "export sample --all --schema SCHEMA",
        "export jsonschema --schema SCHEMA -o out",
        "export patch-table --schema SCHEMA --verify",
        "export kustomize --schema SCHEMA",
        "preview SOURCE",
        "diff OTHER_SCHEMA SOURCE",
        "review SCHEMA OBJECT",
        "review SOURCE",
    )
]
API = [
    Route(f"/api/v1/{path}", parameters)
    for path, parameters in (
        ("sources/", "files=SCHEMA&name=given"),
        ("fields/", "schema=SCHEMA"),
        ("check/", "files=SCHEMA"),
        ("dry-run/", "files=OBJECT&schema=SCHEMA"),
        ("merge/", "base=OBJECT&patch=OBJECT&schema=SCHEMA"),
        ("diff/", "old=OTHER_SCHEMA&new=SCHEMA&manifests=OBJECT&examples=true"),
        ("exports/sample/", "schema=SCHEMA&all=true"),
        ("exports/jsonschema/", "schema=SCHEMA"),
        ("exports/patch-table/", "schema=SCHEMA&verify=true"),
        ("exports/kustomize/", "schema=SCHEMA"),
        ("preview/", "files=SOURCE"),
        ("diff/", "old=OTHER_SCHEMA&new=SOURCE"),
        ("review/", "files=SCHEMA"),
        ("review/", "files=SOURCE"),
    )
]
PAGES = [
    Route(f"/{path}/result/", parameters)
    for path, parameters in (
        ("fields/files", "schema=SCHEMA"),
        ("check", "text=SCHEMA"),
        ("dry-run", "text=OBJECT&schema=SCHEMA"),
        ("merge", "base=OBJECT&patch=OTHER_OBJECT&schema=SCHEMA"),
        ("merge", "steps=OBJECT&schema=SCHEMA"),
        ("compare", "old=OTHER_SCHEMA&new=SCHEMA&manifests=OBJECT"),
        ("exports/kustomize", "schema=SCHEMA"),
        ("preview", "files=SOURCE"),
        ("review", "files=SOURCE"),
    )
]


def taking(role, faces=(*COMMANDS, *API, *PAGES)):
    return [face for face in faces if role in str(face).replace(f"OTHER_{role}", "")]
