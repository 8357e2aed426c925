"""Which of Kubernetes' types cloudcoil has, as pydantic models that take all that a CRD does."""

from schemas.embedded_types.copies import Copy
from schemas.extensions import INT_OR_STRING
from schemas.structural.node import Node

# The release that cloudcoil.models.kubernetes follows. Its models drop later fields.
_MINOR = 32
# By the name that each binds, in isort's order.
IMPORTS = {"apimachinery": "from cloudcoil import apimachinery"} | {
    f"{group}v1": f"from cloudcoil.models.kubernetes.{group} import v1 as {group}v1"
    for group in ("apps", "batch", "core", "networking")
}


def module_of(copy: Copy) -> str:
    group, version, _ = copy.type.full_name.split(".")
    return "apimachinery" if group == "meta" else group + version


def has(copy: Copy) -> bool:
    return bool(copy.exact >> _MINOR & 1) and module_of(copy) in IMPORTS and _fits(copy.node)


def _fits(node: Node) -> bool:
    """Its quantities take no numbers, and its metadata is more than a CRD declares."""
    if (node.keywords.get(INT_OR_STRING) and node.pattern) or "metadata" in node.properties:
        return False
    inner = (*node.properties.values(), node.below("[]"), node.below("{}"))
    return all(_fits(each) for each in inner if each)
