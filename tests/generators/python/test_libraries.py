"""The libraries that make CRDs. `record_python_libraries.py` recorded what the real ones give."""

import json
from pathlib import Path

import pytest

from tests.generators.previews import only, preview, schema
from tests.generators.python.reading import Read

LIBRARIES = Path(__file__).parent / "libraries"
OF_KCR = """from kube_custom_resource import CustomResource, CustomResourceRegistry
from kube_custom_resource import schema
"""
OF_KUBECRD = "from dataclasses import dataclass\nfrom kubecrd import KubeResourceBase\n"


def as_stored(value):
    """The server drops a null default as it reads a CRD."""
    if isinstance(value, dict):
        return {key: as_stored(each) for key, each in value.items() if each is not None}
    return list(map(as_stored, value)) if isinstance(value, list) else value


def by_name(crds):
    return {crd["metadata"]["name"]: crd for crd in crds}


def recorded_and_previewed(library):
    files = {x.as_posix(): x.read_text() for x in (LIBRARIES / f"{library}_app").rglob("*.py")}
    return json.loads((LIBRARIES / f"{library}.json").read_text())["crds"], preview(files)


@pytest.mark.parametrize("library", ["kopf", "kr8s", "lightkube"])
def test_the_kinds_are_those_that_the_library_asks_the_server_for(library):
    recorded, result = recorded_and_previewed(library)
    specs = (crd["spec"] for crd in result.crds)
    found = [x | x["names"] | {"version": x["versions"][0]["name"]} for x in specs]
    wanted = as_stored(recorded)
    assert [x for x in wanted if not any(x.items() <= each.items() for each in found)] == []
    assert len(found) == len(wanted)


@pytest.mark.parametrize("library", ["kube_custom_resource", "kubecrd", "kubecrds", "cloudcoil"])
def test_the_preview_is_the_crd_that_the_library_makes(library):
    recorded, result = recorded_and_previewed(library)
    assert by_name(result.crds) == by_name(as_stored(recorded))
    own = [x for x in result.findings if x.code.name.startswith(("python-", "assumed-"))]
    assert [each.message for each in own if each.severity != "info"] == []


@pytest.mark.parametrize(
    ("imports", "base"),
    [
        (OF_KUBECRD, "KubeResourceBase"),
        ("from kubecrd import schemabase", "schemabase.KubeResourceBase"),
        ("from kubecrd import OpenAPISchemaBase", "OpenAPISchemaBase"),
        ("", "KubeResourceBase"),
        ("", ""),
    ],
)
def test_a_kubecrd_dataclass_has_its_fields_under_spec(imports, base):
    source = f"""{imports}
@dataclass
class Resource({base}):
    __group__ = "example.com"
    __version__ = "v1alpha1"
    name: str
"""
    result = preview({"resource.py": source})
    assert result.crds[0]["metadata"] == {"name": "resources.example.com"}
    assert result.crds[0]["spec"]["versions"][0]["name"] == "v1alpha1"
    spec = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
    assert schema(result) == {"type": "object", "properties": {"spec": spec}}
    assert result.findings == []


def of_kcr(body, rest=""):
    spec = f"class Spec(schema.BaseModel):\n    {body}\n"
    return Read({"v1.py": f"{OF_KCR}{spec}class Foo(CustomResource):\n    spec: Spec\n{rest}"})


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ("a: str | None = None", "null as a type, which the server refuses. Use schema.Optional."),
        ("a: list[Optional[str]]", "null as a type"),
        ("a: int | str", "Use schema.IntOrString."),
        ("a: Any", "Use schema.Any."),
        ("a: list", "a schema with no type"),
        ("a: set[str]", "uniqueItems"),
        ("a: int = Field(gt=0)", "Use schema.conint"),
        ("a: PositiveInt", "an exclusive bound"),
        ("a: conint(lt=3)", "an exclusive bound"),
        ("model_config = ConfigDict(extra='forbid')", "additionalProperties: false"),
    ],
)
def test_what_the_server_would_refuse_of_the_library_is_a_finding(field, words):
    read = of_kcr(field)
    assert read.lines == [("library-schema-refused", 3 if "config" in field else 4)]
    assert words in read.findings[0].message


def test_kubecrd_cannot_write_an_optional_field_or_a_class_twice():
    read = Read(f"""{OF_KUBECRD}
@dataclass
class Port:
    number: int
@dataclass
class Foo(KubeResourceBase):
    __group__, __version__ = "example.org", "v1"
    one: Port
    two: Port
    name: str | None = None
""")
    assert read.lines == [("library-schema-refused", 8), ("library-schema-refused", 12)]


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ("dict", "needs `str` for a map's keys"),
        ("list[dict[Any, str]]", "needs `str` for a map's keys"),
        ("timedelta", "no schema for a timedelta"),
        ("bytes", "writes contentEncoding"),
        ("str = field(metadata=apischema.schema(examples=['a']))", "writes examples"),
    ],
)
def test_what_kubecrd_fails_on_is_a_finding(field, words):
    read = Read(f"""{OF_KUBECRD}import apischema
@dataclass
class Foo(KubeResourceBase):
    __group__, __version__ = "example.org", "v1"
    a: {field}
""")
    assert read.lines == [("library-schema-refused", 7)]
    assert words in read.findings[0].message


def test_defaults_are_written_only_where_the_program_asks():
    assert "default" not in of_kcr("a: int = 3").fields["a"]
    asked = "crd.kubernetes_resource(include_defaults=True)"
    assert of_kcr("a: int = 3", asked).fields["a"]["default"] == 3


def test_each_registry_gives_its_own_models_their_group():
    files = {f"app/{x}/v1.py": f"{OF_KCR}class {x.title()}(CustomResource): a: int" for x in "ab"}
    files["app/main.py"] = f"""{OF_KCR}import os
from app import a, b
one = CustomResourceRegistry("one.example.org")
two = CustomResourceRegistry(os.environ.get("GROUP", "two.example.org"))
one.discover_models(b)
two.discover_models(a)
"""
    result = preview(files)
    assert sorted(by_name(result.crds)) == ["as.two.example.org", "bs.one.example.org"]
    assert only(result, "python-assumed-setting").line == 6


def test_without_a_registry_the_group_is_said_to_be_assumed():
    result = preview({"v1beta1.py": f"{OF_KCR}class Foo(CustomResource): a: int"})
    assert "example.com/v1beta1" in only(result, "assumed-group").message


def test_kube_custom_resource_on_pydantic_1_writes_no_null():
    source = f"""{OF_KCR}import pydantic, typing
class KiteSpec(schema.BaseModel):
    name: typing.Optional[pydantic.constr(regex="^a$")] = None
    more: schema.Dict[str, typing.Any]
class Kite(CustomResource, version="v1"):
    spec: KiteSpec
CustomResourceRegistry("toys.io").register_model(Kite)
"""
    result, kept = preview({"a.py": source}), {"x-kubernetes-preserve-unknown-fields": True}
    assert schema(result, "spec")["properties"] == {
        "name": {"type": "string", "pattern": "^a$"},
        "more": {"type": "object", **kept},
    }
    (version,) = result.crds[0]["spec"]["versions"]
    assert kept.items() <= version["schema"]["openAPIV3Schema"].items()
    assert "python-library-schema-refused" not in {each.code.name for each in result.findings}
