"""A model against a CRD that was written by hand. The real pydantic confirms each example."""

import sys
import types
from textwrap import dedent, indent

import pydantic
import pytest
import yaml

from schemas.generators.options import PreviewOptions, WrittenKind
from schemas.generators.python.reader import read_python
from schemas.generators.python.shapes import refusals
from schemas.reports import findings_in
from schemas.review.layout import Layout
from tests.generators.previews import preview
from tests.review.projects import reviewed

PRELUDE = """
import enum, kopf
from datetime import datetime, timedelta
from decimal import Decimal
from ipaddress import IPv4Address
from typing import *
from uuid import UUID
from annotated_types import Le, Len
from pydantic import *
from pydantic.alias_generators import to_camel
class Colour(str, enum.Enum):
    RED = "red"
    BLUE = "blue"
class Level(enum.IntEnum):
    LOW = 1
class Open(str, enum.Enum):
    A = "a"
    @classmethod
    def _missing_(cls, value): return cls.A
class Port(BaseModel):
    number: int = Field(ge=1)
    name: str = ""
class Closed(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    name: str = ""
class Tree(BaseModel):
    size: int = 0
    below: list["Tree"] = []
class Names(RootModel[list[str]]): ...
"""
PRESERVE = "x-kubernetes-preserve-unknown-fields"
REFUSES, PRUNED = "model-refuses-stored", "model-field-pruned"


def source(body, rest=""):
    return f"{PRELUDE}class WidgetSpec(BaseModel):\n{indent(dedent(body), '    ')}\n{dedent(rest)}"


def executed(text):
    module = sys.modules["agreement_models"] = types.ModuleType("agreement_models")
    exec(text.replace(", kopf", "").split("@kopf")[0], vars(module))
    return module


def crd(properties, root=None, **spec):
    spec = {"type": "object", "properties": yaml.safe_load(properties), **spec}
    schema = {"type": "object", "properties": {"spec": spec, **(root or {})}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"kind": "Widget", "plural": "widgets"}
    return yaml.safe_dump(
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "widgets.toys.io"},
            "spec": {
                "group": "toys.io",
                "scope": "Namespaced",
                "names": names,
                "versions": [version],
            },
        }
    )


def review(models, written, file="deploy/crd.yaml", **options):
    files = {"pyproject.toml": "", "app/models.py": models, file: written}
    return findings_in(reviewed(files, **options))


def disagreements(findings):
    return [x for x in findings if x["code"].startswith("model-") and x["severity"] != "info"]


def confirmed(models, written):
    """The code and path of each disagreement, once pydantic has shown the same."""
    found = disagreements(review(models, written))
    model = executed(models).WidgetSpec
    for each in found:
        proof = each["proof"]
        assert (proof["outcome"], each["file"]) == ("accepted", "app/models.py")
        stored = proof["stored"].get("spec", {})
        if each["code"] == REFUSES:
            with pytest.raises(pydantic.ValidationError):
                model.model_validate(stored)
        else:
            given = model.model_validate(proof["object"]["spec"])
            assert given.model_dump(mode="json", by_alias=True, exclude_unset=True) != stored
    return sorted((each["code"], each["path"]) for each in found)


@pytest.mark.parametrize(
    ("field", "schema", "path"),
    [
        ("a: int", "{type: integer}", "a"),
        ("a: int = 1", "{type: string}", "a"),
        ("a: int = 1", "{type: number}", "a"),
        ("a: str = ''", "{x-kubernetes-int-or-string: true}", "a"),
        ("a: str = ''", "{type: string, nullable: true}", "a"),
        ("a: bool = True", "{type: string}", "a"),
        ("a: int = Field(1, le=10)", "{type: integer, maximum: 11}", "a"),
        ("a: Optional[PositiveInt] = None", "{type: integer, minimum: 0}", "a"),
        ("a: Colour = Colour.RED", "{type: string, enum: [red, blue, green]}", "a"),
        ("a: Literal['x'] = 'x'", "{type: string}", "a"),
        ("a: constr(max_length=3) = ''", "{type: string, maxLength: 4}", "a"),
        ("a: str = Field('a', pattern='^[a-z]+$')", "{type: string, pattern: '^[a-z0-9]+$'}", "a"),
        ("a: datetime | None = None", "{type: string}", "a"),
        ("a: timedelta | None = None", "{type: string, format: duration}", "a"),
        ("a: list[str] = Field([], min_length=1)", "{type: array, items: {type: string}}", "a"),
        ("a: Annotated[list[int], Len(0, 2)] = []", "{type: array, items: {type: integer}}", "a"),
        ("a: list[int] = []", "{type: array, items: {type: string}}", "a[]"),
        ("a: Names | None = None", "{type: array, items: {type: integer}}", "a[]"),
        ("a: dict[str, int] = {}", "{type: object, additionalProperties: {type: string}}", "a{}"),
        ("a: dict[int, str] = {}", "{type: object, additionalProperties: {type: string}}", "a"),
        ("a: Port | None = None", f"{{type: object, {PRESERVE}: true}}", "a.number"),
        ("a: Tree | None = None", f"{{type: object, {PRESERVE}: true}}", "a.size"),
        ("a: Closed | None = None", f"{{type: object, {PRESERVE}: true}}", "a.unknown"),
        (
            "a: Closed | None = None",
            "{type: object, properties: {name: {type: string}, b: {type: string}}}",
            "a.b",
        ),
        ("b: int = Field(1, alias='a', ge=0)", "{type: integer}", "a"),
    ],
)
def test_the_server_stores_what_the_model_refuses(field, schema, path):
    assert confirmed(source(field), crd(f"a: {schema}")) == [(REFUSES, f"spec.{path}")]


@pytest.mark.parametrize(
    ("field", "schema"),
    [
        ("a: int = 1", "{type: string, pattern: '^[0-9]+$'}"),
        ("a: int = 1", "{type: boolean}"),
        ("a: float = 1", "{type: integer}"),
        ("a: bool = True", "{type: string, enum: ['true', 'no']}"),
        ("a: Level = 1", "{type: string, enum: ['1']}"),
        ("a: Open = 'a'", "{type: string}"),
        ("a: int = Field(1, gt=0)", "{type: integer, minimum: 1}"),
        ("a: int = Field(1, json_schema_extra={'maximum': 3})", "{type: integer}"),
        ("a: Colour = 'red'", "{type: string, enum: [red], description: Other words.}"),
        ("a: datetime | None = None", "{type: string, format: date-time, nullable: true}"),
        ("a: int | str = 1", "{x-kubernetes-int-or-string: true}"),
        ("a: set[str] = set()", "{type: array, items: {type: string}}"),
        ("a: Annotated[int, BeforeValidator(len)] = 1", "{type: string}"),
        ("a: Any = None", f"{{{PRESERVE}: true}}"),
        ("a: dict = {}", "{type: object, properties: {b: {type: string}}}"),
        ("a: Closed | None = None", "{type: object, properties: {name: {type: integer}}}"),
        ("b: str = Field('', validation_alias=AliasChoices('c', 'a'))", "{type: string}"),
        ("a: str = ''\nb: str = Field('', exclude=True)", "{type: string}"),
        ("a: str = ''\n_b: str = ''\nc: ClassVar[int] = 1", "{type: string}"),
        (
            "a: int = Field(1, le=10)",
            "{type: integer, x-kubernetes-validations: [{rule: self <= 10}]}",
        ),
    ],
)
def test_what_agrees_raises_no_alarm(field, schema):
    findings = review(source(field), crd(f"a: {schema}"))
    assert [x["message"] for x in findings if x["severity"] != "info"] == []


@pytest.mark.parametrize(
    ("field", "schema", "path"),
    [
        ("b: Colour = Colour.RED", "{type: string}", "b"),
        ("b: list[Port] = []", "{type: string}", "b"),
        ("a: dict[str, Any] = {}", "{type: object}", "a"),
        ("a: dict[str, Any] = {}", "{type: object, additionalProperties: true}", "a"),
        ("a: str = Field('', alias='A')", "{type: string}", "A"),
        ("a: list[Closed] = []", "{type: array, items: {type: object}}", "a[].name"),
    ],
)
def test_the_server_prunes_what_the_model_writes(field, schema, path):
    assert confirmed(source(field), crd(f"a: {schema}")) == [(PRUNED, f"spec.{path}")]


def test_a_default_of_the_crd_supplies_a_required_field():
    assert confirmed(source("a: int"), crd("a: {type: integer, default: 1}")) == []


def test_a_model_without_aliases_misses_camel_case():
    models, written = source("max_size: int"), crd("maxSize: {type: integer}", required=["maxSize"])
    assert confirmed(models, written) == [(PRUNED, "spec.max_size"), (REFUSES, "spec.max_size")]
    assert any("Did you mean maxSize" in x["message"] for x in review(models, written))
    aliased = source("model_config = ConfigDict(alias_generator=to_camel)\nmax_size: int")
    assert confirmed(aliased, written) == []
    renamed = models + "def load(spec):\n    return WidgetSpec(**decamelize(spec))\n"
    assert disagreements(review(renamed, written)) == []


def test_validators_are_said_to_be_unread():
    body = """
    a: int = 1
    b: int = 1
    @field_validator("a", mode="before")
    def parse(cls, value): return len(value)
    @field_validator("b")
    def check(cls, value): return value
    """
    written = crd("{a: {type: string}, b: {type: string}}")
    assert confirmed(source(body), written) == [(REFUSES, "spec.b")]
    unread = [x for x in review(source(body), written) if x["code"] == "model-not-compared"]
    assert sorted(each["message"] for each in unread) == [
        "`check` may refuse more.",
        "`parse` may change what is read.",
    ]
    assert {each["gap"] for each in unread} == {"unchecked"}


def test_a_validator_of_the_whole_model_may_mend_anything():
    body = "a: int\n@model_validator(mode='before')\ndef fill(cls, data): return {'a': 1}"
    assert confirmed(source(body), crd("a: {type: string}")) == []


def test_a_handler_is_given_an_empty_spec_where_there_is_none():
    handler = "@kopf.on.create('widgets')\ndef made(spec, **_):\n    WidgetSpec(**spec)\n"
    written = crd("a: {type: integer}", required=["a"])
    assert confirmed(source("a: int", handler), written) == [(REFUSES, "spec")]
    assert confirmed(source("a: int"), written) == []


def test_a_whole_object_and_its_status():
    rest = """
    class Status(BaseModel):
        ready: bool = False
        reason: str = ""
    class Widget(BaseModel):
        metadata: dict
        spec: WidgetSpec | None = None
        status: Status | None = None
    """
    status = {"type": "object", "properties": {"ready": {"type": "string"}}}
    written = crd("a: {type: integer}", {"status": status})
    written = written.replace("served: true", "served: true\n    subresources: {status: {}}")
    found = disagreements(review(source("a: int = 1", rest), written))
    assert sorted((x["code"], x["path"], x["proof"]["via"]) for x in found) == [
        (PRUNED, "status.reason", "status"),
        (REFUSES, "status.ready", "status"),
    ]


def test_a_dataclass_is_held_only_to_its_names():
    models = "@dataclass\nclass WidgetSpec:\n    a: int\n    b: Optional[int]\n    c: int = 1\n"
    found = disagreements(review(models, crd("{a: {type: string}, b: {type: string}}")))
    assert sorted((x["code"], x["path"]) for x in found) == [
        (PRUNED, "spec.c"),
        (REFUSES, "spec.a"),
    ]


def test_pydantic_1_is_more_lenient():
    models = "from pydantic.v1 import BaseModel\nclass WidgetSpec(BaseModel):\n    a: Optional[str]"
    assert disagreements(review(models, crd("a: {type: integer}"))) == []
    assert len(disagreements(review(models.replace(".v1", ""), crd("a: {type: integer}")))) == 2


def test_a_type_of_kubernetes_is_one_finding():
    models = source("a: client.V1Toleration = None").replace(
        "import enum", "from kubernetes import client\nimport enum"
    )
    (found,) = disagreements(
        review(models, crd("a: {type: object, properties: {key: {type: string}}}"))
    )
    assert (found["code"], "operator" in found["message"]) == (PRUNED, True)


def test_a_crd_in_a_chart_is_compared():
    labels = '  labels:\n    {{- include "app.labels" . | nindent 4 }}\n  name: widgets'
    template = crd("a: {type: string}").replace("  name: widgets", labels)
    template = f"{{{{- if .Values.crds.install }}}}\n{template}{{{{- end }}}}\n"
    (found,) = disagreements(review(source("a: int = 1"), template, "chart/templates/crd.yaml"))
    assert "chart/templates/crd.yaml:" in found["proof"]["summary"]


def test_a_class_is_found_by_its_fields_or_by_the_users_word():
    written = crd("{a: {type: string}, b: {type: string}}")
    models = "class ThingSpec(BaseModel):\n    a: int = 1\n    b: str = ''\n"
    assert len(disagreements(review(models, written))) == 1
    models = "import kopf\nclass Params(BaseModel):\n    a: int = 1\n"
    assert disagreements(review(models, written)) == []
    assert len(disagreements(review(models, written, model_kind=["Params=Widget"]))) == 1


def test_a_crd_of_no_class_and_a_class_of_no_crd_are_named():
    gadget = crd("z: {type: string}").replace("idget", "aldo")
    models = source("a: str = ''", "class OtherSpec(BaseModel):\n    y: int")
    findings = review(models, f"{crd('a: {type: string}')}---\n{gadget}")
    assert {"crd-without-model", "model-without-crd"} <= {each["code"] for each in findings}
    assert [x["message"] for x in findings if x["severity"] != "info"] == []


def test_a_version_or_a_scope_that_is_not_served():
    defined = (
        "from kr8s.objects import new_class\nnew_class('Widget', 'toys.io/v2', namespaced=False)"
    )
    found = disagreements(review(source("a: str = ''", defined), crd("a: {type: string}")))
    assert [each["code"] for each in found] == ["model-served-otherwise"] * 2


ANNOTATIONS = """
str; int; float; bool; bytes; None; Any; StrictInt; StrictStr; StrictBool; StrictFloat; PositiveInt
NonPositiveFloat; ByteSize; datetime; timedelta; UUID; Decimal; IPv4Address; AnyUrl; SecretStr
Colour; Level; Open; Literal[1, 2]; Literal[True]; Literal['a', 1, None]; Port; Closed; Tree; Names
list[int]; set[int]; tuple[int, str]; tuple[int, ...]; Sequence[str]; Iterable[str]; dict[int, int]
Mapping[str, Port]; dict[Colour, str]; int | str; Port | Closed; Optional[list[Port]]; Json[int]
conint(ge=1, lt=3); confloat(multiple_of=0.5); conint(multiple_of=2); conset(int, max_length=1)
constr(strip_whitespace=True, max_length=1); constr(to_lower=True, pattern='^[a-z]+$')
Annotated[PositiveInt, Field(ge=-1)]; Annotated[int, Le(1), Le(2)]; Annotated[int, Strict()]
Annotated[StrictInt, Field(strict=False)]
Annotated[str, AfterValidator(lambda x: x[:1]), Len(0, 1)]
Annotated[Optional[int], Le(1)]; SkipValidation[int]; Annotated[int, SkipValidation]
Annotated[int, PlainValidator(str)]; Annotated[float, Field(gt=0, ge=-5)]; list[OnErrorOmit[int]]
"""
VALUES = [
    *(None, True, False, 0, 1, 2, -1, 3, 1.0, 1.5, 1e30, "", "1", " 1 ", "1.0", "1_0", "a", " a "),
    *("A", "yes", "red", "é", "inf", "1h", "1h30m", "1d", "PT1H", "2030-01-02", "::1", "1.2.3.4"),
    *("1KiB", "http://a", "8c4f3d0e6b1a4c7e9a520d3b7e1f2a64", [], [1], [1, 1], [1, "a"], ["1"], {}),
    *({"1": 1}, {"red": "a"}, {"number": 0}, {"number": "1"}, {"name": 1}, [{"number": 1}]),
    *({"below": [{"size": "a"}]}, {"a": {"number": 1}}),
]


def test_no_value_is_said_to_be_refused_that_pydantic_takes():
    annotations = [x.strip() for line in ANNOTATIONS.split("\n") for x in line.split(";") if x]
    text = source("\n".join(f"a{n}: {each} = None" for n, each in enumerate(annotations)))
    written = WrittenKind("toys.io", "Widget", ("widgets",), frozenset())
    (model,) = read_python({"a.py": text}, PreviewOptions(written=(written,))).models
    real, false_alarms, foreseen, refused = executed(text).WidgetSpec, [], 0, 0
    for n, annotation in enumerate(annotations):
        for value in VALUES:
            is_said = any(refusals(model.shape, {"spec": {f"a{n}": value}}))
            try:
                real.model_validate({f"a{n}": value})
                false_alarms += [(annotation, value)] * is_said
            except pydantic.ValidationError:
                foreseen, refused = foreseen + is_said, refused + 1
    assert false_alarms == []
    assert foreseen > 0.75 * refused


@pytest.mark.parametrize(
    "use",
    [
        "WidgetSpec(max_size=spec['maxSize'], name=name)",
        "size = spec.get('maxSize')\n    WidgetSpec(max_size=size, name=name)",
        "WidgetSpec(name=name, max_size=1, **spec)",
        "WidgetSpec.model_validate({**spec, 'name': name, 'max_size': 1})",
    ],
)
def test_fields_that_the_program_supplies_raise_no_alarm(use):
    handler = f"@kopf.on.create('widgets')\ndef made(spec, name, **_):\n    {use}\n"
    models = source("max_size: int\nname: str", handler)
    assert disagreements(review(models, crd("maxSize: {type: integer}"))) == []


def test_a_dataclass_that_converts_itself_raises_no_alarm():
    models = "@dataclass\nclass WidgetSpec:\n    max_size: int\n    def from_spec(cls, spec): ...\n"
    findings = review(models, crd("maxSize: {type: integer}"))
    assert [each["code"] for each in findings] == ["model-not-compared"]


def test_a_model_that_doubles_at_each_level_meets_a_limit():
    level = "class L{0}(BaseModel):\n    a: L{1}\n    b: L{1}\n    c: L{1}\n"
    levels = "".join(level.format(n, n + 1) for n in range(14)) + "L14 = int\n"
    findings = review(
        f"{levels}class WidgetSpec(BaseModel):\n    a: L0\n", crd("b: {type: string}")
    )
    assert any("requires more than 2,000 values" in each["message"] for each in findings)


def test_a_crd_that_a_preview_wrote_is_still_judged_for_staleness():
    models = "# +groupName=toys.io\nclass WidgetSpec(BaseModel):\n    a: int\n"
    written = preview({"a.py": models}).to_yaml()
    changed = review(models.replace("a: int", "a: str"), written)
    assert "crd-stale" in {each["code"] for each in changed}


def test_a_field_that_a_validator_supplies_is_not_pruned():
    body = """
    name: str
    forgotten: int
    @model_validator(mode="before")
    @classmethod
    def named(cls, values, info): return {"name": info.context["name"]} | values
    """
    found = disagreements(review(source(body), crd("size: {type: integer}")))
    assert [(each["code"], each["path"]) for each in found] == [(PRUNED, "spec.forgotten")]


def test_an_example_takes_from_a_sample_what_a_validator_may_refuse():
    text = f"""{PRELUDE}
class Database(BaseModel):
    type: str
    host: str = ""
    @model_validator(mode="after")
    def has_host(self):
        assert self.host
        return self
class WidgetSpec(BaseModel):
    database: Database
    note: str = ""
    size: int = 1
"""
    both = "{type: {type: string}, host: {type: string}}"
    fields = f"database: {{type: object, required: [type], properties: {both}}}"
    spec = {"database": {"type": "sql", "host": "db"}, "note": "long"}
    head = {"apiVersion": "toys.io/v1", "kind": "Widget", "metadata": {"name": "a"}}
    files = {
        "pyproject.toml": "",
        "app/models.py": text,
        "deploy/crd.yaml": crd(f"{fields}\nnote: {{type: string}}", required=["database"]),
        "examples/widget.yaml": yaml.safe_dump(head | {"spec": spec}),
    }
    (found,) = disagreements(findings_in(reviewed(files)))
    example = found["proof"]["object"]["spec"]
    assert example.keys() == {"database", "size"}
    assert executed(text).WidgetSpec.model_validate(example).database.host == "db"


@pytest.mark.parametrize(("name", "mappings"), [("Widget", ()), ("Sizing", ("Sizing=Widget",))])
def test_a_model_that_looks_like_no_kind_is_still_read(name, mappings):
    text = f"import pydantic\nclass {name}(pydantic.BaseModel):\n    size: int\n"
    found = review(text, crd("size: {type: integer}"), model_kind=mappings)
    assert [(each["code"], each["path"]) for each in disagreements(found)] == [
        (REFUSES, "spec.size")
    ]


def test_a_project_file_that_names_kinds_has_its_python_read():
    files = {"pyproject.toml": b"", "app.py": b"", "crd-explorer.toml": b"[kinds]\nA = 'Kite'"}
    assert Layout(files, files.get).python_files() == ["app.py"]
    files["crd-explorer.toml"] = b""
    assert Layout(files, files.get).python_files() == []


def test_a_pruned_field_of_a_union_is_shown_on_its_own_member():
    members = (
        "class Disk(BaseModel):\n    type: Literal['disk']\n"
        "class Cloud(BaseModel):\n    type: Literal['cloud']\n    project: str\n"
    )
    text = source("store: Disk | Cloud | None = None").replace(
        "class WidgetS", f"{members}class WidgetS"
    )
    kinds = "{type: {type: string, enum: [disk, cloud]}}"
    written = crd(f"store: {{type: object, required: [type], properties: {kinds}}}")
    (pruned,) = [each for each in disagreements(review(text, written)) if each["code"] == PRUNED]
    assert executed(text).WidgetSpec.model_validate(pruned["proof"]["object"]["spec"]).store.project
