"""Each fix for free-form data, from the Preview page's Download to a real API server."""

import pytest
from playwright.sync_api import expect

from schemas.documents import read_documents
from schemas.generators.advice.free_form import FREE_FORM_OPTIONS
from tests.browser.editing import downloaded, settle, write

SOURCE = """package v1

{imports}

type {kind}Spec struct {{
	Config {type} `json:"config,omitempty"`
}}
"""
NESTED = {"a": {"b": [1, None, {"c": None}], "unset": None, "empty": {}}, "z": None}
EMBEDDED = {"apiVersion": "v1", "kind": "Thing", "metadata": {"name": "x"}} | NESTED
ENTRIES = [{"name": name, "value": value} for name, value in NESTED.items()]
# For each way: what is sent and what is then stored, where None is a refusal.
CASES = {
    "any-json": [(NESTED, NESTED), ([None, 1], [None, 1])],
    "object": [(NESTED, NESTED), ([1], None)],
    "embedded-object": [
        (EMBEDDED | {"metadata": {"name": "x", "unknown": 1}}, EMBEDDED),
        (NESTED, None),
    ],
    "number-or-string": [({"a": 1, "b": "2", "z": None}, {"a": 1, "b": "2"}), (NESTED, None)],
    "keyed-list": [([ENTRIES[0] | {"other": 1}], ENTRIES[:1]), (ENTRIES, ENTRIES)],
    "schemaless-map": [(NESTED, NESTED), ([1], None)],
}
TYPES = {
    "Mapped": ("map[string]interface{}", "", set(CASES)),
    "Raw": ("json.RawMessage", 'import "encoding/json"', {"any-json", "object", "embedded-object"}),
    "Listed": ("[]map[string]any", "", set(CASES) - {"keyed-list", "schemaless-map"}),
    "Loose": (
        "unstructured.Unstructured",
        'import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"',
        {"object", "embedded-object"},
    ),
}


def stored_spec(server, crd, config):
    """What the server stores, or None if it refuses."""
    kind = crd["spec"]["names"]["kind"]
    manifest = {"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "tried"}}
    reply = server.dry_run(crd, manifest | {"spec": {"config": config}})
    assert reply.status in (201, 422), reply.body
    return reply.body["spec"] if reply.status == 201 else None


@pytest.mark.parametrize("kind", TYPES)
def test_the_server_keeps_what_the_page_says(page, apiserver, kind):
    go_type, imports, offered = TYPES[kind]
    page.goto("/preview/")
    settle(page)
    write(page, SOURCE.format(imports=imports, kind=kind, type=go_type))
    settle(page)
    fixes = page.locator("#findings [data-fix]")
    ways = {
        title: way
        for title in fixes.all_inner_texts()
        for way in FREE_FORM_OPTIONS
        if title.startswith(f"{way.title}:")
    }
    assert {way.name for way in ways.values()} == offered

    for title, way in ways.items():
        expect(page.locator(f"#way-{way.name}")).to_contain_text(way.nulls.replace("`", ""))
        page.get_by_role("button", name=title, exact=True).click()
        expect(page.locator("#notice")).to_contain_text("Edited")
        crd = read_documents(downloaded(page, page.locator("#download")), "")[0].value
        expect(page.locator("#draft")).to_be_hidden()
        with apiserver.installed(crd):
            for sent, stored in CASES[way.name]:
                if go_type.startswith("[]"):
                    sent, stored = [sent], stored and [stored]
                spec = stored_spec(apiserver, crd, sent)
                assert spec == (stored and {"config": stored}), title
            assert stored_spec(apiserver, crd, None) == {}, title
        page.get_by_role("button", name="Undo").click()
        settle(page)
