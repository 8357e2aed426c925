import json
import random

import pytest

from schemas.exports.patch_table import Options, Source, patch_table, read_table, verify
from schemas.findings import InputError
from tests.exports.tables import SET, corpus, keyed, merged_by, source
from tests.samples import WIDGET, codes, loaded, obj, of_kind, ref

DOCUMENTS = [
    "v1.21.2.pb",
    "v1.21.2.kustomize-bundle.json",
    "v1.24.definitions.json",
    "v1.28.json",
    "v1.32.json",
    "v1.34.json",
    "v1.34.pb",
    "v1.34-v3",
    "v1.34-v3-apps.pb",
    "v1.36.json",
]


def entries(table):
    """(holder, key) for each path, definition, field and marker."""
    yield from ((table["paths"], path) for path in table["paths"])
    pending = [table["definitions"]]
    for holder in pending:
        for name, schema in holder.items():
            yield holder, name
            schemas = [schema]
            for each in schemas:
                for key in each.keys() - {"$ref", "type"}:
                    yield each, key
                pending += [each["properties"]] if "properties" in each else []
                schemas += [each[key] for key in ("items", "additionalProperties") if key in each]


def survivors(sources, choose=list):
    """The entries whose removal goes unnoticed."""
    table = json.loads(patch_table(sources).text())
    found = sorted(entries(table), key=lambda entry: entry[1])
    assert len(found) > 20
    unnoticed = []
    for holder, key in choose(found):
        removed = holder.pop(key)
        unnoticed += [key] if verify(table, sources).passed else []
        holder[key] = removed
    return unnoticed


@pytest.mark.parametrize("name", DOCUMENTS)
def test_each_kubernetes_document_verifies(name):
    sources = [corpus(f"openapi/kubernetes-{name}")]
    for options in (Options(), Options(list_kinds=True, all_markers=True)):
        result = verify(patch_table(sources, options).document, sources, options)
        assert result.findings == []
        assert result.kinds == sum(map(options.covers, sources[0].kinds))


def test_a_table_with_any_one_entry_removed_fails():
    spec = obj(plain=obj(), tree=ref("Tree")) | {"additionalProperties": keyed("name", tags=SET)}
    beside = ref("Empty") | {"x-kubernetes-patch-strategy": "replace"}
    tree = obj(children=merged_by("name", ref("Tree")), selector=beside)
    mine = source(Thing=of_kind("Thing", spec), Tree=tree, Empty=obj())
    assert survivors([mine, Source("widget", loaded(WIDGET).kinds)]) == []


def test_a_kubernetes_table_with_one_entry_removed_fails():
    sources = [corpus("openapi/kubernetes-v1.34.json")]
    assert survivors(sources, lambda found: random.Random(5).sample(found, 30)) == []


def test_a_changed_and_an_invented_marker_are_named_by_kind_and_path():
    sources = [Source("widget", loaded(WIDGET).kinds)]
    table = patch_table(sources).document
    fields = table["definitions"]["com.example.v1.Widget"]["properties"]["spec"]["properties"]
    fields["ports"]["x-kubernetes-list-map-keys"] = ["port"]
    fields["invented"] = SET
    invented, changed = verify(table, sources, file="t.json").findings
    assert (invented.path, changed.path, changed.file) == ("spec.invented", "spec.ports", "t.json")
    assert changed.message.startswith(
        "Widget (example.com/v1) has list-type=map list-map-keys=port,"
    )


def test_a_table_is_read_as_editors_save_it():
    table = patch_table([Source("widget", loaded(WIDGET).kinds)])
    saved = table.text().replace("\n", "\r\n").rstrip()
    for encoding in ("utf-8-sig", "utf-16"):
        assert read_table(saved.encode(encoding), "t.json") == table.document


@pytest.mark.parametrize("content", [b"", b"package x", b"{}", b'{"definitions": []}', b"[]"])
def test_other_files_are_refused(content):
    with pytest.raises(InputError) as refusal:
        read_table(content, "t")
    assert codes(refusal.value.findings) == ["table-unreadable"]
