"""The fields in which kustomize looks for the names of other resources after every build.

With one resource there is nothing to rename, but a field of the wrong shape still ends the build.

Upstream: sigs.k8s.io/kustomize/api/filters/nameref
"""

from typing import NoReturn

from schemas.merge.kustomize import codes
from schemas.merge.kustomize.field_specs import default_specs
from schemas.merge.kustomize.nodes import List, Map, Scalar, YamlNode, child, is_null, text_at


def check_references(result: Map) -> None:
    api_version, kind = text_at(result, "apiVersion"), text_at(result, "kind")
    group, _, version = api_version.rpartition("/")
    for spec in default_specs()["nameReference"]:
        if spec.holder.selects(group, version, kind):
            _follow(result, list(spec.steps))
    check_subjects(result)


def check_subjects(resource: YamlNode) -> None:
    subjects = child(resource, "subjects")
    if text_at(resource, "kind") == "RoleBinding" and isinstance(subjects, List):
        for subject in subjects.items:
            _check_subject(subject)


def _follow(node: YamlNode | None, names: list[str], is_item: bool = False) -> None:
    if node is None or is_null(node):
        return
    if isinstance(node, List):
        if is_item and not names:
            _refuse(node, "a name, or a map with a `name`")
        for item in node.items:
            _follow(item, names, is_item=True)
    elif names and isinstance(node, Scalar):
        _refuse(node, f"a map, in which it looks for `{'.'.join(names)}`")
    elif names:
        _follow(child(node, names[0]), names[1:])
    elif isinstance(node, Map) and "name" not in node.fields:
        _refuse(node, "a name, or a map with a `name`")


def _check_subject(subject: YamlNode) -> None:
    if not isinstance(subject, Map):
        _refuse(subject, "a map")
    kind, namespace = child(subject, "kind"), child(subject, "namespace")
    if kind and namespace:
        for field in (kind, namespace) if kind.text == "ServiceAccount" else (kind,):
            if not isinstance(field, Scalar) or not isinstance(field.value, str):
                _refuse(field, "a string")


def _refuse(node: YamlNode, expected: str) -> NoReturn:
    found = "null" if is_null(node) else node.type_name
    message = f"{node.path} is {found} where kustomize expects {expected}."
    raise node.refusal(codes.BAD_REFERENCE, message)
