"""What the base classes of operators' libraries add to a model, as Python that the reader reads.

These stand in for the libraries, installed or not. A name is looked up by its package and its last
part, as `canonical` does.
"""

STAND_INS = {
    "kube_custom_resource": """
import enum, typing, pydantic

def camel(name):
    head, *tail = name.split("_")
    return head + "".join(map(str.capitalize, tail))

class Enum(enum.Enum): ...

class Scope(str, Enum):
    CLUSTER = "Cluster"
    NAMESPACED = "Namespaced"

class BaseModel(pydantic.BaseModel, alias_generator=camel, populate_by_name=True): ...

class CustomResource(BaseModel):
    api_version: str
    kind: str
    metadata: dict
""",
    "kubecrd": "class KubeResourceBase: ...\nclass OpenAPISchemaBase(KubeResourceBase): ...",
    "kubecrds": """
import enum

class KubeResourceBase: ...

class Scope(str, enum.Enum):
    CLUSTER = "Cluster"
    NAMESPACE = "Namespaced"
""",
    "cloudcoil": """
import typing, pydantic
from cloudcoil.apimachinery import Condition, ObjectMeta
from cloudcoil.crd import ListType

class BaseModel(pydantic.BaseModel, populate_by_name=True): ...

class Resource(BaseModel):
    api_version: typing.Any = pydantic.Field(alias="apiVersion")
    kind: typing.Any
    metadata: ObjectMeta | None = None

class Unstructured(Resource, extra="allow"): ...

class ReconcileStatus(BaseModel):
    conditions: typing.Annotated[
        list[Condition], ListType("map", keys=["type"])
    ] = pydantic.Field(default_factory=list)
    observed_generation: int | None = pydantic.Field(None, alias="observedGeneration")
""",
}
# The reader knows these by name, so their source is never read, even where it is installed.
KNOWN_BY_NAME = frozenset(
    {*STAND_INS, "apischema", "dataclasses_json", "humps", "kopf", "kr8s", "lightkube"}
    | {"kubernetes", "kubernetes_asyncio"}
)


def is_known_by_name(parts: tuple[str, ...]) -> bool:
    """Other projects' models are installed below cloudcoil's package, and are read as source."""
    is_foreign = parts[:2] == ("cloudcoil", "models") and parts[2:3] != ("kubernetes",)
    return parts[0] in KNOWN_BY_NAME and not is_foreign
