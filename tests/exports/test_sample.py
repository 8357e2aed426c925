import pytest

from schemas.dry_run.objects import dry_run
from schemas.exports.sample import sample_yaml
from schemas.findings import InputError
from schemas.loaders import default_kinds
from tests import samples
from tests.dry_run.trying import documents, errors
from tests.samples import STRING, obj

INTEGER = {"type": "integer"}


def ruled(schema, *rules):
    return schema | {"x-kubernetes-validations": [{"rule": rule} for rule in rules]}


def sampled(schema, everything=False):
    (kind,) = samples.loaded(samples.crd(spec=schema)).kinds
    text = sample_yaml(kind, everything)
    return text, dry_run(documents(text), lambda *_: [kind], strict=True)[0]


def test_a_json_schemas_sample_has_the_name_it_asks_for_and_no_field_that_it_forbids():
    schema = obj(metadata=obj(name={"enum": ["only"]}), spec=obj(additionalProperties=False))
    (kind,) = samples.loaded(schema, "example.com/gadget_v1.json").kinds
    (sample,) = documents(sample_yaml(kind, everything=True))
    assert (sample.value["metadata"], sample.value["spec"]) == ({"name": "only"}, {})


def test_only_required_fields_are_given():
    text, _ = sampled(obj(a=STRING, b=STRING) | {"required": ["b"]})
    head = "apiVersion: example.com/v1\nkind: Gadget\nmetadata:\n  name: example\n"
    assert text == f"{head}spec:\n  b: example\n"


@pytest.mark.parametrize("everything", [False, True])
@pytest.mark.parametrize(
    "schema",
    [
        STRING | {"pattern": r"^(?i)arn:[[:digit:]]{12}:\p{Lu}+(/[^\s/]+)+\z", "minLength": 24},
        STRING | {"format": "uuid4"},
        STRING | {"enum": ["on", "y"]},
        INTEGER | {"minimum": 10, "exclusiveMinimum": True, "multipleOf": 7},
        {"type": "number", "minimum": 0.1, "maximum": 0.2, "not": {"maximum": 0}},
        {"type": "array", "minItems": 3, "x-kubernetes-list-type": "set", "items": STRING},
        {"type": "object", "minProperties": 2, "additionalProperties": INTEGER},
        {"type": "object", "x-kubernetes-embedded-resource": True} | samples.PRESERVE,
        obj(a=STRING, b=STRING, c=STRING) | {"oneOf": [{"required": [n]} for n in "abc"]},
        ruled(obj(a=STRING, b=STRING), "has(self.a) != has(self.b)"),
        ruled(obj(low=INTEGER, high=INTEGER), "self.low < self.high"),
        ruled(STRING, "self.startsWith('s3://')"),
        ruled(obj(a=obj() | {"additionalProperties": STRING}), "has(self.a.b) && has(self.a.c)"),
        ruled(STRING, r"self.matches('^[a-z]+\\.[a-z]+:\\d+$')"),
        ruled(obj(a=STRING, b=STRING) | {"required": ["a", "b"]}, "self.a == 'A' && self.b == ''"),
    ],
)
def test_the_sample_is_valid(schema, everything):
    text, outcome = sampled(schema, everything)
    assert errors(outcome) == []
    assert "spec" in outcome.object and not text.startswith("# This sample")


def test_everything_has_comments_and_shows_what_had_to_be_left_out():
    fields = {name: STRING | {"description": f"The {name}\x00 field."} for name in ("a", "no")}
    schema = obj(**fields) | {"not": {"required": ["a", "no"]}}
    text, outcome = sampled({"type": "array", "items": schema}, everything=True)
    assert outcome.object["spec"] == [{"a": "example"}]
    assert '  # The a field.\n- a: example\n  # The no field.\n  # "no": example\n' in text


def test_a_sample_that_cannot_be_valid_says_so_first():
    text, outcome = sampled(INTEGER | {"minimum": 2, "maximum": 1})
    assert text.startswith("# This sample is not valid as it stands:\n# - spec is 1")
    assert not outcome.valid


def test_a_schema_that_holds_itself_ends():
    kind = next(each for each in default_kinds() if each.name == "CustomResourceDefinition")
    short, whole = (
        dry_run(documents(sample_yaml(kind, everything)), lambda *_: (), strict=True)[0]
        for everything in (False, True)
    )
    assert short.valid
    assert {code for code, _ in errors(whole)}.isdisjoint(("unknown-field", "value-type"))
    assert "openAPIV3Schema" in whole.object["spec"]["versions"][0]["schema"]


def test_a_sample_that_multiplies_at_each_level_meets_a_limit():
    schema = STRING
    for _ in range(6):
        schema = {"type": "array", "minItems": 50, "items": schema}
    with pytest.raises(InputError, match="values"):
        sampled(schema)
