import json
import textwrap

import pytest

from schemas.loaders import load
from schemas.loaders.detect import file_documents
from schemas.loaders.items import items_in
from schemas.loaders.trimming import only_definitions, without_objects, without_secret_keys
from tests.environment import shared
from tests.samples import STRING, WIDGET, as_bytes, crd, crd_yaml, inputs, loaded, obj, of_kind

SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  key: |\n    hunter2\n"
AS_DATA = {"apiVersion": "v1", "kind": "Secret", "stringData": {"key": "hunter2"}}
GADGET = crd_yaml(a=STRING)
OPENAPI = {"swagger": "2.0", "definitions": {"Thing": of_kind("Thing", obj(a=STRING))}}
MIXED = f"{SECRET}---\n{WIDGET}---\n{SECRET}---\n{GADGET}---\n{SECRET}"


def listed(*texts, indent=""):
    items = "".join(f"- {textwrap.indent(text, '  ')[2:]}" for text in texts)
    return f"apiVersion: v1\nitems:\n{textwrap.indent(items, indent)}kind: List\n"


def json_list(*items):
    return {"apiVersion": "v1", "kind": "List", "items": list(items)}


AT_THEIR_LINES = {
    "documents": MIXED,
    "CRLF": MIXED.replace("\n", "\r\n"),
    "CR": MIXED.replace("\n", "\r"),
    "UTF-16": MIXED.encode("utf-16"),
    "no last newline": f"{WIDGET}---\n{SECRET.rstrip()}",
    "kept newlines": f"{GADGET}status:\n  note: |+\n    text\n---\n{SECRET}---\n{WIDGET}",
    "broken Secret": f"{SECRET}  : ]\n---\n{WIDGET}",
    "list": listed(SECRET, WIDGET, f"{SECRET}# was hunter2\n", GADGET, SECRET),
    "indented list": listed(WIDGET, SECRET, GADGET, indent="  "),
    "list after a document": f"{GADGET}---\n{listed(SECRET, WIDGET)}",
    "list in a list": listed(listed(SECRET, WIDGET), GADGET),
    "JSON list": json_list(AS_DATA, crd(), AS_DATA),
    "JSON with tabs": json.dumps(json_list(AS_DATA, crd(), AS_DATA), indent="\t"),
    "JSON on a line": json.dumps(json_list(crd("Café"), AS_DATA, crd()), ensure_ascii=False),
    "JSON array": [AS_DATA, crd()],
    "JSON values": b"\n".join(map(as_bytes, (AS_DATA, crd(), AS_DATA, crd("Other")))),
    "JSON documents": b"\n---\n".join(map(as_bytes, (AS_DATA, crd(), AS_DATA, crd("Other")))),
    "OpenAPI": f"{SECRET}---\n{json.dumps(OPENAPI)}\n",
    "OpenAPI first": f"{json.dumps(OPENAPI)}\n{json.dumps(AS_DATA)}",
    "template": f"{{{{- if .Values.on }}}}\n{SECRET}---\n{WIDGET}---\n{SECRET}{{{{- end }}}}\n",
    "braces in data": f"{SECRET}    {{{{ if .x }}}}a{{{{ end }}}}\n---\n{WIDGET}",
}
REWRITTEN = {
    "anchor": listed(
        f"x: &n example.com\n{SECRET}", WIDGET.replace("group: example.com", "group: *n")
    ),
    "no separator": SECRET + WIDGET,
    "two branches": f"{{{{ if .Values.on }}}}\n{WIDGET}{{{{ else }}}}\n{SECRET}{{{{ end }}}}\n",
}
CASES = AT_THEIR_LINES | REWRITTEN


def text_of(data):
    return data.decode(json.detect_encoding(data))


def definitions(data):
    return [(kind.key, without_secret_keys(kind.document)) for kind in loaded(data).kinds]


def lines(data):
    return [
        document.line_of(*item.pointer, "spec", "versions", 0, "name")
        for document in file_documents("input.yaml", data)[0]
        for item in items_in(document.value)
        if item.kind == "CustomResourceDefinition"
    ]


@pytest.mark.parametrize("case", CASES)
def test_only_the_definitions_stay(case):
    data = as_bytes(CASES[case])
    kept = only_definitions("input.yaml", data, loaded(data).kinds)
    assert "hunter2" not in text_of(kept) and "Secret" not in text_of(kept)
    assert definitions(kept) == definitions(data)
    assert case in REWRITTEN or lines(kept) == lines(data)


@pytest.mark.parametrize("case", CASES)
def test_a_queued_file_loads_as_the_whole_one_would(case):
    data = as_bytes(CASES[case])
    queued = without_objects("input.yaml", data)
    assert "hunter2" not in text_of(queued)
    assert definitions(queued) == definitions(data)
    if case in AT_THEIR_LINES:
        assert lines(queued) == lines(data)
    if case in AT_THEIR_LINES and case != "broken Secret":
        assert loaded(queued).findings == loaded(data).findings


@pytest.mark.parametrize(
    "content", [WIDGET.encode("utf-16"), f"---\n{WIDGET}---\n{GADGET}", OPENAPI]
)
def test_a_file_of_definitions_alone_is_kept_byte_for_byte(content):
    data = as_bytes(content)
    assert only_definitions("input.yaml", data, loaded(data).kinds) == data
    assert without_objects("input.yaml", data) == data


def test_real_charts_and_bundles_give_the_same_kinds_afterwards():
    folder = shared("corpus/crds/legacy-v1beta1")
    for file in (*folder.rglob("*.yaml"), *shared("corpus/crds/istio").glob("*.yaml")):
        data = file.read_bytes() + f"\n---\n{SECRET}".encode()
        kinds = load(inputs({file.name: data})).kinds
        after = load(inputs({file.name: only_definitions(file.name, data, kinds)})).kinds
        assert [(each.line, each.document) for each in after] == [
            (each.line, each.document) for each in kinds
        ]


def test_a_stored_file_that_is_no_longer_read_is_not_emptied():
    data = as_bytes(crd()) + b" trailing"
    assert only_definitions("a.json", data, loaded(crd()).kinds) == data
