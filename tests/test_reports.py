"""Faults that users of other tools reported in importing and browsing."""

import pytest

from explorer.catalog.kinds import engine_kinds, kinds_in
from schemas.documents import write_yaml
from tests.samples import WIDGET, codes, crd_yaml

KIND = "/kinds/demo/default/example.com/{}/Widget/"


def explained(client, path):
    return client.get("/api/v1/explain/", {"target": f"Widget.{path}"}).json()


def exported():
    return write_yaml(engine_kinds(kinds_in())[0].document).replace("'", '"')


def test_an_unquoted_equals_sign_in_an_enum(store, client):
    store({"a.yaml": WIDGET.replace("[fast, slow]", "[=, '!=']")})
    assert explained(client, "spec.mode")["constraints"]["enum"] == ["=", "!="]
    assert '- "="\n' in exported()


def test_a_property_named_y(store, client):
    (warning,) = store({"a.yaml": WIDGET.replace("mode:", "y:")})["findings"]
    assert (warning["severity"], warning["line"]) == ("warning", 38)
    assert "`true`" in warning["message"]
    assert explained(client, "spec.true")["type"] == "string"
    assert store({"a.yaml": WIDGET.replace("mode:", "'y':")})["findings"] == []
    assert '"y":' in exported()


def test_a_timestamp_stays_a_string(store, client):
    store({"a.yaml": WIDGET.replace("enum: [fast, slow]", "example: 2024-01-02T03:04:05Z")})
    assert explained(client, "spec.mode")["constraints"]["example"] == "2024-01-02T03:04:05Z"
    assert 'example: "2024-01-02T03:04:05Z"' in exported()


def test_three_dashes_inside_a_description(store, client):
    description = "|\n" + "".join(f"{' ' * 18}{line}\n" for line in ("above", "---", "below"))
    text = WIDGET.replace("Passed to the chart.\n", description) + "---\n" + crd_yaml()
    assert store({"a.yaml": text})["kinds"] == 3
    assert explained(client, "spec.values")["description"] == "above\n---\nbelow\n"


@pytest.mark.parametrize("in_one_file", [False, True])
def test_a_crd_under_a_condition_beside_a_plain_one(store, in_one_file):
    files = {"a.yaml": "{{- if .Values.on }}\n" + WIDGET + "{{- end }}\n", "b.yaml": crd_yaml()}
    result = store({"a.yaml": "---\n".join(files.values())} if in_one_file else files)
    assert (result["kinds"], codes(result["findings"])) == (3, ["template-recovered"])
    assert "Widget" in result["findings"][0]["message"]


def test_two_served_versions_both_open_and_storage_is_marked(widgets, client):
    for version in ("v1", "v1beta1"):
        page = client.get(KIND.format(version)).content.decode()
        assert KIND.format("v1") in page and KIND.format("v1beta1") in page
        assert page.count(">storage<") == 1 and 'v1 <span class="tag">storage' in page


def test_additional_properties_true_is_a_map_of_anything_with_a_warning(widgets, client):
    field = explained(client, "spec.extra")
    assert (field["type_label"], codes(field["findings"])) == (
        "map[string]any",
        ["nested-objects-emptied"],
    )
    page = client.get(KIND.format("v1"), {"path": "spec.extra"}).content.decode()
    assert "map[string]any" in page and "empties nested objects" in page
