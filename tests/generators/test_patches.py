import json
import random

import jsonpatch
import pytest

from schemas.findings import InputError
from schemas.generators.preview import PreviewOptions
from tests.generators.advice.cases import GALLERY
from tests.generators.previews import only, preview, schema, struct

SOURCE = (
    struct("BarSpec", "A Part", "B Part") + struct("FooSpec", "C int") + struct("Part", "N int")
)
SPEC = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties"


def patched(name, text):
    return preview({"types.go": SOURCE}, options=PreviewOptions(patches=((name, text),)))


def scopes(result):
    return [crd["spec"].get("scope") for crd in result.crds]


def test_a_json_patch_changes_one_use_of_a_type_in_the_crd_that_has_it():
    result = patched("p.json", f'[{{"op": "add", "path": "{SPEC}/a/required/-", "value": "x"}}]')
    assert schema(result, "spec.a")["required"] == ["n", "x"]
    assert schema(result, "spec.b")["required"] == ["n"]
    assert not [each for each in result.findings if each.severity == "error"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("p.yaml", "spec: {scope: null}", [None, None]),
        ("p.yaml", "metadata: {name: foos.example.com}\nspec: {scope: X}", ["Namespaced", "X"]),
        ("webhook_in_bars.yaml", "spec: {scope: X}", ["X", "Namespaced"]),
        (
            "p.yaml",
            "\ufeffspec: {scope: X}\r\n---\r\n- {op: remove, path: /spec/scope}",
            [None, None],
        ),
    ],
)
def test_which_crds_a_patch_is_for(name, text, expected):
    assert scopes(patched(name, text)) == expected


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("- {op: remove, path: /spec/scope}\n- {op: remove, path: /absent}", 2),
        ("- {op: remove, path: /spec/scope}\n- {op: move, path: /a}", 2),
        ("- {op: test, path: /kind, value: Other}", 1),
        ("- {op: replace, path: '', value: 1}", 1),
        ("metadata: {name: other}", 1),
        ("- {op: replace, path: /spec, value: 3}", 1),
        (f"- {{op: add, path: {SPEC}/c/enum, value: 3}}", 1),
    ],
)
def test_a_patch_that_applies_to_nothing_changes_nothing(text, line):
    result = patched("p.yaml", text)
    assert only(result, "crd-patch-failed").line == line
    assert scopes(result) == ["Namespaced", "Namespaced"]


@pytest.mark.parametrize("text", ["", "words", "[1]", "- {op: paint, path: /a}", "- {op: add}"])
def test_what_is_not_a_patch(text):
    with pytest.raises(InputError) as raised:
        patched("p.yaml", text)
    assert raised.value.findings[0].code.name == "crd-patch-invalid"


def test_a_patch_that_copies_itself_meets_a_limit():
    doubling = "".join(f"- {{op: copy, from: /spec, path: /spec/c{n}}}\n" for n in range(60))
    assert "copies" in only(patched("p.yaml", doubling), "crd-patch-failed").message


def pointers(value, above=""):
    steps = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for step in steps:
        yield f"{above}/{step}"
        yield from pointers(value[step], f"{above}/{step}")


@pytest.mark.parametrize("case", GALLERY, ids=str)
def test_any_value_in_any_place_is_applied_or_reported(case):
    before, chance = preview(case.files).crds, random.Random(case.name)
    places = list(pointers(before[0]))
    for _ in range(25):
        value = chance.choice([None, 3, "x", True, [], {}, [{}], [None], {"a": None}])
        patch = [{"op": "replace", "path": chance.choice(places), "value": value}]
        result = preview(
            case.files, options=PreviewOptions(patches=(("p.json", json.dumps(patch)),))
        )
        if any(each.code.name == "crd-patch-failed" for each in result.findings):
            assert result.crds == before
        else:
            assert result.crds == [jsonpatch.apply_patch(before[0], patch)]
