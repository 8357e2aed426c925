"""Where two jobs or faces meet the same question, they give the same answer."""

import json

import pytest

from schemas.spelling import nearest
from tests.limits.faces import HEAD, Command, Given, Route
from tests.samples import codes, crd, crd_yaml, obj, zipped


def answer(line, given):
    reply = Command(f"{line} --json")(given)
    return reply.status, json.loads(reply.text)


@pytest.mark.parametrize(
    ("metadata", "status"),
    [("{name: Bad_Name}", 1), ("{name: a, labels: {a: 'b c'}}", 1), ("{name: a}", 0)],
)
@pytest.mark.parametrize(
    "line", ["dry-run OBJECT", "merge --step a=OBJECT", "merge --step a:update=OBJECT"]
)
def test_a_built_in_kinds_metadata(line, metadata, status):
    spec = "{containers: [{name: a, image: a}]}"
    pod = f"apiVersion: v1\nkind: Pod\nmetadata: {metadata}\nspec: {spec}\n"
    got, result = answer(line, Given(object=pod))
    assert (got, "metadata-invalid" in codes(result["results"][0]["findings"])) == (status, status)


@pytest.mark.parametrize(
    ("name", "default", "is_taken"),
    [("duration", "1 day", True), ("duration", "soon", False), ("mac", "a", False)],
)
def test_a_default_with_a_format(name, default, is_taken):
    schema = crd(spec=obj(a={"type": "string", "format": name, "default": default}))
    assert answer("check SCHEMA", Given(schema))[1]["passed"] == is_taken
    model = (
        "from pydantic import BaseModel, Field\nclass GadgetSpec(BaseModel):\n"
        f"    a: str = Field({default!r}, json_schema_extra={{'format': {name!r}}})\n"
    )
    status, result = answer("preview SOURCE", Given(source=model, source_name="a.py"))
    assert (status, f'"default": "{default}"' in json.dumps(result["crds"])) == (0, is_taken)


def test_a_minimum_above_its_maximum():
    markers = "// +kubebuilder:validation:Minimum=5\n// +kubebuilder:validation:Maximum=1\n"
    source = f'type GadgetSpec struct {{\n{markers}A int32 `json:"a"`\n}}\n'
    previewed = answer("preview SOURCE", Given(source=source))[1]
    assert codes(previewed["findings"]).count("no-valid-value") == 1
    status, checked = answer("check SCHEMA", Given(previewed["crds"][0]))
    assert (status, codes(checked["results"][0]["findings"])) == (0, ["no-valid-value"])


def test_schema_files_come_before_a_source_that_is_named_with_them(store):
    store({"a.yaml": crd_yaml("Gadget") + "---\n" + crd_yaml("Gizmo")})
    given = Given(object=f"{HEAD}---\n{HEAD.replace('Gadget', 'Gizmo')}")
    api = Route("/api/v1/dry-run/", "files=OBJECT&schema=SCHEMA&source=demo")(given)
    for result in (
        json.loads(api.text),
        answer("dry-run OBJECT --schema SCHEMA --source demo", given)[1],
    ):
        assert [each["schema"] for each in result["results"]] == ["schema.yaml", "demo@default"]


def test_an_archive_of_go_as_a_side_of_a_comparison(db):
    def archive(field):
        return zipped(
            {"v1/a.go": f'package v1\ntype GadgetSpec struct {{ A string `json:"{field}"` }}'}
        )

    given = Given(archive("a"), source=archive("b"), schema_name="a.zip", source_name="b.zip")
    api = json.loads(Route("/api/v1/diff/", "old=SCHEMA&new=SOURCE")(given).text)
    for result in (api, answer("diff SCHEMA SOURCE", given)[1]):
        assert {each["path"] for each in result["changes"]} == {"spec.a", "spec.b"}


@pytest.mark.parametrize(
    ("written", "meant"),
    [("nmae", "name"), ("max_retries", "maxRetries"), ("NAME", "name"), ("colour", None)],
)
def test_the_nearest_name(written, meant):
    assert nearest(written, ["name", "maxRetries", "namespace"]) == meant
