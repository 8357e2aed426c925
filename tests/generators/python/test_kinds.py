"""Which class is which kind, by kopf's decorators, kr8s, lightkube or the user's word."""

import pytest

from schemas.findings import InputError
from schemas.generators.options import PreviewOptions
from tests.generators.previews import only, preview, schema

SIZE = "import kopf\nfrom pydantic import BaseModel\nclass Sizing(BaseModel):\n    size: int\n"
WIDGET = "from pydantic import BaseModel\nclass WidgetSpec(BaseModel):\n    size: int\n"


def identities(result):
    return [
        (
            crd["metadata"]["name"],
            *(each["name"] for each in crd["spec"]["versions"]),
            crd["spec"]["names"]["kind"],
            crd["spec"]["scope"],
        )
        for crd in result.crds
    ]


def handler(selector, body="Sizing(**spec)"):
    return f"@kopf.on.create({selector})\nasync def made(spec, body, **kwargs):\n    {body}\n"


@pytest.mark.parametrize(
    "selector",
    [
        "'toys.io', 'v2', 'kites'",
        "'toys.io/v2', 'kites'",
        "'kites.v2.toys.io'",
        "'toys.io', 'v2', 'Kite', field='spec'",
        "group='toys.io', version='v2', kind='Kite'",
        "group='toys.io', version='v2', plural='kites'",
        "*KITES",
    ],
)
def test_kopf_names_the_kind(selector):
    result = preview({"a.py": f"{SIZE}KITES = ('toys.io', 'v2', 'kites')\n{handler(selector)}"})
    assert identities(result) == [("kites.toys.io", "v2", "Kite", "Namespaced")]
    assert list(schema(result, "spec")["properties"]) == ["size"]


@pytest.mark.parametrize(
    "use",
    [
        "Sizing.model_validate(spec)",
        "Sizing.parse_obj(dict(spec))",
        "Sizing(**body['spec'])",
        "given = body.get('spec', {})\n    Sizing(**given)",
        "Sizing(**kwargs['spec'])",
        "from pydantic import TypeAdapter\n    TypeAdapter(Sizing).validate_python(spec)",
        "await reconcile('name', spec)",
        "from b import Sizing as Local\n    Local(**spec)",
    ],
)
def test_the_class_is_the_one_that_is_given_the_spec(use):
    helper = "async def reconcile(name, wanted):\n    return Sizing(**wanted)\n"
    other = "class Reply(BaseModel):\n    size: int\n"
    source = f"import kopf\nfrom b import *\n{helper}{handler(repr('kites.toys.io'), use)}"
    result = preview({"a.py": source, "b.py": SIZE + other})
    assert identities(result) == [("kites.toys.io", "v1", "Kite", "Namespaced")]
    assert result.origins["kites.toys.io"]["v1"]["spec.size"].line == 4


def test_two_kinds_that_share_a_spec_are_two_crds():
    source = SIZE + handler("'toys.io', 'v1', 'kites'") + handler("'toys.io', 'v1', 'policies'")
    result = preview({"a.py": source})
    assert [each[2] for each in identities(result)] == ["Kite", "Policy"]
    assert schema(result, "spec", 0) == schema(result, "spec", 1)


def test_a_suffix_is_no_part_of_the_kind_and_the_client_gives_group_and_scope():
    source = f"""{SIZE}
class ToyKiteCRD(BaseModel):
    metadata: dict
    spec: Sizing
{handler("'toykite'")}
api.get_cluster_custom_object("toys.io", "v1beta1", "toykites", "name")
"""
    assert identities(preview({"a.py": source})) == [
        ("toykites.toys.io", "v1beta1", "ToyKite", "Cluster")
    ]


def test_listing_across_the_cluster_says_nothing_of_scope():
    source = WIDGET + "api.list_cluster_custom_object('toys.io', 'v1', 'widgets')"
    assert identities(preview({"a.py": source}))[0][3] == "Namespaced"


@pytest.mark.parametrize("selector", ["'pods'", "'apps', 'v1', 'deployments'", "'', 'v1', 'svc'"])
def test_a_handler_of_a_built_in_kind_names_no_crd(selector):
    assert identities(preview({"a.py": SIZE + handler(selector)}))[0][0] == "sizings.example.com"


@pytest.mark.parametrize(
    "definition",
    [
        "from kr8s.objects import new_class\n"
        "Widget = new_class('Widget', 'toys.io/v2', namespaced=False, plural='widgetry')",
        "import kr8s\nclass W(kr8s.asyncio.objects.new_class('Widget.toys.io/v2', "
        "namespaced=False, plural='widgetry')): ...",
        "from kr8s.objects import APIObject\nclass W(APIObject):\n"
        "    version = 'toys.io/v2'\n    kind = 'Widget'\n    endpoint = 'widgetry'",
        "from lightkube.generic_resource import create_global_resource\n"
        "W = create_global_resource('toys.io', 'v2', 'Widget', 'widgetry')",
    ],
)
@pytest.mark.parametrize("model", [WIDGET, ""])
def test_kr8s_and_lightkube_define_a_kind(definition, model):
    result = preview({"a.py": f"{model}{definition}\n"})
    assert identities(result) == [("widgetry.toys.io", "v2", "Widget", "Cluster")]
    assert ("properties" in schema(result, "spec")) == bool(model)


def test_a_class_of_kr8s_has_its_scale_and_the_model_that_it_uses():
    source = f"""{SIZE}from kr8s.objects import APIObject
class Pool(APIObject):
    version, kind, namespaced = "toys.io/v1", "Pool", True
    scalable, scalable_spec = True, "size"
    def sizing(self):
        return Sizing(**self.raw["spec"])
"""
    result = preview({"a.py": source})
    assert identities(result) == [("pools.toys.io", "v1", "Pool", "Namespaced")]
    scale = result.crds[0]["spec"]["versions"][0]["subresources"]["scale"]
    assert scale["specReplicasPath"] == ".spec.size"


def test_a_typed_resource_of_lightkube():
    source = """
from lightkube.codecs import resource_registry
from lightkube.core import resource as res
from lightkube.core.schema import DictMixin, dataclass, field
from lightkube.models import meta_v1

@dataclass
class Breed(DictMixin):
    from_: str = field(metadata={"json": "from"})

@dataclass
class Model(DictMixin):
    spec: Breed
    metadata: meta_v1.ObjectMeta = None

class DogStatus(res.NamespacedSubResource, Model): ...

@resource_registry.register
class Dog(res.NamespacedResourceG, Model):
    _api_info = res.ApiInfo(res.ResourceDef("pets.io", "v1", "Dog"), plural="hounds", verbs=[])
    Status = DogStatus
"""
    result = preview({"a.py": source})
    assert identities(result) == [("hounds.pets.io", "v1", "Dog", "Namespaced")]
    assert result.crds[0]["spec"]["versions"][0]["subresources"] == {"status": {}}
    assert schema(result, "spec")["required"] == ["from"]
    assert [each.message for each in result.findings if each.severity != "info"] == []


def mapped(*mappings, **files):
    files = {"app/sizes.py": SIZE + WIDGET, **{f"{x}.py": text for x, text in files.items()}}
    return preview(files, options=PreviewOptions(model_kinds=mappings))


def test_the_user_maps_a_class_to_kinds():
    result = mapped("app.sizes.Sizing=toys.io/v2/Kite", "Sizing=toys.io/Yoyo")
    assert [each[:3] for each in identities(result)] == [
        ("widgets.example.com", "v1", "Widget"),
        ("kites.toys.io", "v2", "Kite"),
        ("yoyoes.toys.io", "v1", "Yoyo"),
    ]


def test_the_latest_of_the_mapped_versions_is_stored():
    result = mapped("Sizing=toys.io/v1beta1/Kite", "WidgetSpec=toys.io/v1/Kite")
    versions = result.crds[0]["spec"]["versions"]
    assert {each["name"]: each["storage"] for each in versions} == {"v1": True, "v1beta1": False}


@pytest.mark.parametrize(
    ("mapping", "words"),
    [
        ("Sizing", "must look like"),
        ("Sizing=toys.io/v1/kites", "must look like"),
        ("WidgetSpec=Kite", "both have a class WidgetSpec"),
    ],
)
def test_a_mapping_that_cannot_hold_is_refused(mapping, words):
    with pytest.raises(InputError, match=words):
        mapped(mapping, other=WIDGET)


def test_a_mapping_of_no_class_is_a_warning():
    """A project's file also serves for an earlier commit, and for a part of its files."""
    assert "Did you mean Sizing?" in only(mapped("Sizng=Kite"), "python-class-not-found").message


def test_a_guessed_kind_is_a_finding():
    result = preview(
        {"a.py": WIDGET + "import kopf\n" + handler("'acmewidgets'", "WidgetSpec(**spec)")}
    )
    assert "taken to be AcmeWidget" in only(result, "assumed-root").message


def test_a_handler_may_be_registered_by_a_call():
    source = f"{SIZE}def made(spec, **_):\n    Sizing(**spec)\n"
    result = preview({"a.py": f"{source}kopf.on.create('toys.io', 'v2', 'kites')(made)\n"})
    assert identities(result) == [("kites.toys.io", "v2", "Kite", "Namespaced")]


def test_a_handled_kind_with_no_model_is_named():
    others = handler("'yoyos.toys.io'", "pass") + handler("'issuers.cert-manager.io'", "pass")
    result = preview({"a.py": SIZE + handler("'kites.toys.io'") + others})
    said = [x.message for x in result.findings if x.code.name == "python-kind-without-model"]
    assert said == ["No class was found to model yoyos in toys.io."]


@pytest.mark.parametrize(
    ("metadata", "use"), [("Meta", "pass"), ("dict", "Kite.model_validate(body)")]
)
def test_a_kind_need_have_no_spec(metadata, use):
    source = f"""{SIZE}class Meta(BaseModel):
    uid: str
class KiteSpec(BaseModel):
    rules: list[str]
class Template(BaseModel):
    spec: KiteSpec
class Kite(BaseModel):
    metadata: {metadata}
    template: Template
{handler("'kites.toys.io'", use)}"""
    (version,) = preview({"a.py": source}).crds[0]["spec"]["versions"]
    fields = version["schema"]["openAPIV3Schema"]["properties"]
    assert fields.keys() == {"apiVersion", "kind", "metadata", "template"}
