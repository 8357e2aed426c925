"""One CRD, with markup and controls in all its names and prose, through every face."""

import ast
import csv
import io
import json
import re
import subprocess
from html.parser import HTMLParser
from urllib.parse import quote, urlsplit

import pytest
from markdown_it import MarkdownIt

from schemas.documents import read_documents, write_yaml
from tests.environment import tool
from tests.limits.blowups import GO_HEAD, GO_KIND
from tests.limits.faces import COMMANDS, PAGES, Command, Given, answer
from tests.samples import STRING, crd, obj, of_kind

# Each piece would make an element, an attribute, a link or a statement named pwn.
MARKUP = "=1+\"'></script></textarea><pwn pwn=1>\" pwn=\"' pwn='`[a](pwn:a)|*/{{7*7}}$a\\"
CONTROLS = "\x1b]0;a\x07\x1b[2J\x9b2J\u202e\u2066\x85\u2028\r"
HOSTILE = f"{MARKUP}{CONTROLS}\n::error pwn\n```\npwn: 1\n# pwn\n"
KIND = "K" + MARKUP.replace("/", "").replace(".", "")
FILE = f"{MARKUP}{CONTROLS}\n::error pwn.yaml".replace("/", "")
# Not the product's own list, so that a gap in that one shows.
UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
OUR_COLOURS = re.compile(r"\x1b\[\d\d?m")


def hostile_crd(old=False):
    choice = STRING | {"description": HOSTILE, "enum": [HOSTILE, *[f"{HOSTILE}b"] * old]}
    keyed = {
        "type": "array",
        "items": obj(**{HOSTILE: STRING}) | {"required": [HOSTILE]},
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": [HOSTILE],
    }
    rule = {"rule": "false", "message": MARKUP + CONTROLS[:-1]}
    spec = obj(**{HOSTILE: choice | {"default": HOSTILE}, f"{HOSTILE}list": keyed})
    spec["properties"] |= {f"{HOSTILE}gone": STRING} if old else {}
    spec |= {"description": HOSTILE, "externalDocs": {"url": "pwn:a"}}
    spec["properties"]["ruled"] = STRING | {"x-kubernetes-validations": [rule]}
    made = crd(KIND, spec=spec, **{HOSTILE: STRING})
    made["metadata"]["name"] = HOSTILE
    made["spec"]["names"] |= {"plural": "gadgets", "shortNames": [HOSTILE]}
    made["spec"]["versions"][0] |= {"deprecated": True, "deprecationWarning": HOSTILE}
    return json.dumps(made)


def hostile_object(**spec):
    head = {"apiVersion": "example.com/v1", "kind": KIND}
    metadata = {"name": "a", "annotations": {"a": HOSTILE}}
    return json.dumps(head | {"metadata": metadata, "spec": spec})


ITEMS = {f"{HOSTILE}list": [{HOSTILE: HOSTILE}], f"{HOSTILE}unknown": 1}
LINE = MARKUP.replace("`", "") + CONTROLS[:-1]
GIVEN = Given(
    hostile_crd(),
    hostile_object(**ITEMS),
    f"{GO_HEAD}{GO_KIND % 'Gadget'}// {LINE}\n// +kubebuilder:validation:{LINE}\ntype T0 string\n",
    source_name=f"{FILE}.go",
    schema_name=FILE,
    other_schema=hostile_crd(old=True),
    other_object=hostile_object(**{HOSTILE: "no", "ruled": HOSTILE, f"{HOSTILE}list": []}),
    kind="gadgets",
)
# No table is made from a CRD that the server refuses, but OpenAPI documents are not judged.
_ROOT = json.loads(hostile_crd())["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
PUBLISHED = Given({"swagger": "2.0", "definitions": {HOSTILE: of_kind(KIND, _ROOT)}})
MORE_COMMANDS = [
    "explain gadgets.spec --schema SCHEMA",
    "explain SCHEMA --schema SCHEMA",
    "explain gadgets SCHEMA --schema SCHEMA",
    "fields --schema SCHEMA --json",
    "fields --schema SCHEMA --csv",
    "check SCHEMA --size",
    "check SCHEMA --format github",
    "check SCHEMA --format sarif",
    "diff OTHER_SCHEMA SCHEMA --format accept",
    "diff OTHER_SCHEMA SCHEMA --format markdown --examples --descriptions",
    "export sample --schema SCHEMA",
    "export jsonschema --schema SCHEMA",
    "export patch-table --schema SCHEMA --format go",
    "export patch-table --schema SCHEMA --format python",
]


@pytest.mark.parametrize("command", [*COMMANDS, *map(Command, MORE_COMMANDS)], ids=str)
def test_the_terminal(command, db):
    reply = command(PUBLISHED if re.search("patch-table|export kustomize", str(command)) else GIVEN)
    shown = OUR_COLOURS.sub("", reply.text + reply.errors).replace("\r\n", "\n")
    assert shown
    assert not UNSAFE.search(shown)
    # GitHub Actions would take the line for a command.
    findings = reply.text if "github" in str(command) else reply.errors
    assert not re.search("^::error pwn", findings, re.MULTILINE)


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.links = "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        assert tag != "pwn"
        for name, value in attributes:
            assert "pwn" not in name
            if name in ("href", "src", "action", "hx-get", "hx-post") and value:
                assert urlsplit(value).scheme in ("", "data") or value.startswith("http://testserv")
            if name in ("href", "hx-get") and value:
                self.links.append(value)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_the_editors_results(page, db):
    reply = page(GIVEN)
    assert reply.status == 200
    assert "pwn" in Markup(reply.text).text


def test_the_catalogs_pages(client, store):
    store({FILE: hostile_crd(old=True), f"{FILE}.json": "{"}, release="1")
    store({FILE: hostile_crd(), f"{FILE}.json": "{"}, release="2")
    word = quote(MARKUP, safe="")
    pending = [
        "/",
        "/?search=pwn",
        "/sources/demo/",
        "/fields/",
        f"/?search={word}",
        f"/fields/?search={word}&key={word}",
    ]
    pending += [f"/compare/?old={word}&kind={word}", f"/sources/{quote(KIND)}/"]
    followed = ("/kinds/", "/sources/demo", "/check/", "/dry-run/", "/exports/patch-table/?source")
    showing = set()
    for address in pending:
        reply = answer(client.get(address))
        assert reply.status == 200 or address.startswith("/sources/K"), address
        page = Markup(reply.text)
        if "<pwn pwn=1>" in page.text.replace("\\u003C", "<").replace("\\u003E", ">"):
            showing.add(urlsplit(address).path.split("/")[1])
        links = (urlsplit(address).path * link.startswith("?") + link for link in page.links)
        new = [link for link in dict.fromkeys(links) if link.startswith(followed)]
        pending += [link for link in new if link not in pending][: 60 - len(pending)]
    assert showing >= {"", "sources", "kinds", "fields", "check", "dry-run"}


def test_csv(client, store):
    store({FILE: hostile_crd()})
    text = answer(client.get("/api/v1/fields/?download=csv")).text
    header, *rows = csv.reader(io.StringIO(text))
    cells = [cell for row in rows for cell in row]
    assert {len(row) for row in rows} == {len(header)}
    assert any(cell.startswith(f"'{MARKUP}") for cell in cells)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@")) or UNSAFE.search(cell)]


def test_markdown():
    line = "diff OTHER_SCHEMA SCHEMA --format markdown --examples --descriptions --manifests OBJECT"
    html = MarkdownIt().enable("table").render(Command(line)(GIVEN).text)
    assert "<pwn pwn=1>" in Markup(html).text
    assert not re.search(r"<h1>pwn|<a ", html)


@pytest.mark.parametrize("options", ["", "--all"])
def test_a_samples_comments(options):
    text = Command(f"export sample --schema SCHEMA {options}")(GIVEN).text
    (sample,) = read_documents(text, "sample")
    assert sample.value["kind"] == KIND
    assert "pwn" not in sample.value
    assert sample.value["spec"].get(HOSTILE, HOSTILE) == HOSTILE
    assert '"pwn"' not in json.dumps(sample.value)


def test_escapes_in_json_and_yaml_keep_the_value():
    rows = json.loads(Command("fields --schema SCHEMA --json")(GIVEN).text)["results"]
    assert HOSTILE in [row["path"] for row in rows]
    assert read_documents(write_yaml([HOSTILE]), "")[0].value == [HOSTILE]


def test_a_python_table():
    tree = ast.parse(Command("export patch-table --schema SCHEMA --format python")(PUBLISHED).text)
    assert HOSTILE in [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    assert "pwn" not in [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]


def test_a_go_table():
    text = Command("export patch-table --schema SCHEMA --format go")(PUBLISHED).text
    assert "pwn" in text
    assert "pwn" not in re.sub(r'"(?:[^"\\\n]|\\.)*"', "", text)
    subprocess.run([tool("gofmt")], input=text.encode(), check=True, capture_output=True)
