"""The built-in transformers that set namespaces, names, labels, replicas and images.

Upstream: sigs.k8s.io/kustomize/api/internal/builtins and sigs.k8s.io/kustomize/api/filters
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from schemas.formats import compile_pattern
from schemas.kustomization.aliases import added_aliases
from schemas.kustomization.resources import Resource, require_distinct
from schemas.kustomization.state import Build, united
from schemas.kustomization.trees import changed_at, children, empty_map, new_tree, string, with_node
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.kustomizations.entries import Entry, InvalidEntry
from schemas.loaders.kustomizations.steps import Transform
from schemas.merge.kustomize.field_specs import FieldSpec, KindSelector, split_path
from schemas.merge.kustomize.nodes import List, Scalar, YamlNode, child, is_null, text_at
from schemas.merge.kustomize.openapi import OpenApi

_NAME, _NAMESPACE = ("metadata", "name"), ("metadata", "namespace")
_NEVER_RENAMED = (
    KindSelector(kind=CRD_KIND),
    KindSelector("apiregistration.k8s.io", kind="APIService"),
    KindSelector(kind="Namespace"),
)
_SUBJECTS = {
    "": ("name", "default"),
    "defaultOnly": ("name", "default"),
    "allServiceAccounts": ("kind", "ServiceAccount"),
}
_TAG_AND_DIGEST = r"(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$"


def _kind_in(entry: Entry) -> KindSelector:
    return KindSelector(*(entry[part].text() for part in KindSelector._fields))


def _specs_in(entry: Entry) -> Iterator[FieldSpec]:
    for each in entry.items():
        yield FieldSpec(
            _kind_in(each), split_path(each["path"].text()), each["create"].value is True
        )


def _specs(build: Build, step: Transform) -> tuple[FieldSpec, ...]:
    """A transformer that is given as a plugin knows only the fields that its settings name."""
    return (
        tuple(_specs_in(step.settings["fieldSpecs"])) if step.settings else build.specs[step.name]
    )


def _scalar(node: YamlNode) -> Scalar:
    if not isinstance(node, Scalar):
        raise InvalidEntry(f"{node.path} is {node.type_name}, where kustomize writes a scalar.")
    return node


def _configurations(build: Build, step: Transform, _schema: OpenApi) -> None:
    for name in build.specs:
        if name != "nameReference":
            build.add_specs(name, _specs_in(step.entry[name]))
    for each in step.entry["nameReference"].items():
        specs = (spec._replace(referent=_kind_in(each)) for spec in _specs_in(each["fieldSpecs"]))
        build.add_specs("nameReference", specs)


def _namespace(build: Build, step: Transform, schema: OpenApi) -> None:
    namespace, written, settings = step.entry.text(), step.entry.written, step.settings
    if not namespace:
        return
    keeps_others = bool(settings and settings["unsetOnly"].value)
    subjects = _SUBJECTS.get(settings["setRoleBindingSubjects"].text() if settings else "")
    specs, blank = [x for x in _specs(build, step) if x.steps != _NAMESPACE], string("", written)

    def set_field(node: YamlNode) -> YamlNode:
        return node if text_at(_scalar(node)) and keeps_others else string(namespace, written, node)

    def set_subjects(node: YamlNode) -> YamlNode:
        for index, each in children(node).items():
            if subjects and text_at(each, subjects[0]) == subjects[1]:
                node = with_node(node, (index,), changed_at(each, ["namespace"], set_field, blank))
        return node

    def moved(resource: Resource) -> Resource:
        own, known = (
            [x for x in specs if x.steps != _NAME or resource.id.api_version == "v1"],
            resource.id,
        )
        if not schema.is_cluster_scoped(known.api_version, known.kind):
            own.insert(0, FieldSpec(KindSelector(), _NAMESPACE, True))
        resource = resource.remembered(schema)
        if known.kind in ("RoleBinding", "ClusterRoleBinding"):
            own = [x for x in own if not (x.holder.kind and x.steps == ("subjects", "namespace"))]
            resource = resource.changed([FieldSpec(KindSelector(), ("subjects",))], set_subjects)
        return resource.changed(own, set_field, blank)

    build.resources = list(map(moved, build.resources))
    require_distinct(build.resources, schema)


def _affix(build: Build, step: Transform, schema: OpenApi) -> None:
    affix, written, specs = step.entry.text(), step.entry.written, _specs(build, step)
    is_prefix = step.name == "namePrefix"

    def extended(node: YamlNode) -> YamlNode:
        old = _scalar(node).text
        return string(affix + old if is_prefix else old + affix, node.written, node)

    def renamed(resource: Resource) -> Resource:
        first = resource.ids(schema)[0]
        for spec in () if any(map(first.is_a, _NEVER_RENAMED)) else specs:
            if not first.is_a(spec.holder):
                continue
            if spec.steps == _NAME and is_prefix:
                resource = replace(
                    resource.remembered(schema), prefixes=(*resource.prefixes, affix)
                )
            elif spec.steps == _NAME:
                resource = replace(
                    resource.remembered(schema), suffixes=(*resource.suffixes, affix)
                )
            resource = resource.changed([spec], extended, string("", written))
        return resource

    build.resources = list(map(renamed, build.resources))


def _set_pairs(build: Build, entry: Entry, specs: tuple[FieldSpec, ...]) -> None:
    pairs, written = sorted(entry.pairs().items()), entry.written

    def with_pairs(node: YamlNode) -> YamlNode:
        for key, value in () if is_null(node) else pairs:
            node = with_node(node, (key,), string(value, entry[key].written, child(node, key)))
        return node

    def labelled(old: Resource) -> Resource:
        new = old.changed(specs, with_pairs, empty_map(written))
        return replace(new, aliases=(*new.aliases, *added_aliases(old.tree, new.tree)))

    if pairs:
        build.resources = list(map(labelled, build.resources))


def _common_pairs(build: Build, step: Transform, _schema: OpenApi) -> None:
    _set_pairs(build, step.entry, _specs(build, step))


def _labels(build: Build, step: Transform, _schema: OpenApi) -> None:
    entry = step.entry
    specs = united(_specs_in(entry["fields"]), build.specs["labels"])
    if entry["includeSelectors"].value:
        specs = united(specs, build.specs["commonLabels"])
    else:
        specs = united(
            specs, build.specs["templateLabels"] if entry["includeTemplates"].value else ()
        )
        specs = united(specs, [FieldSpec(KindSelector(), ("metadata", "labels"), True)])
    _set_pairs(build, entry["pairs"], specs)


def _replicas(build: Build, step: Transform, schema: OpenApi) -> None:
    name, count = step.entry["name"].text(), step.entry["count"]
    if type(count.value or 0) is not int:
        raise InvalidEntry("`count` must be a whole number.")
    new, is_found, specs = new_tree(count.value or 0, count.written), False, _specs(build, step)
    for index, each in enumerate(build.resources):
        known = [one for one in each.ids(schema) if one.name == name]
        if own := [spec for spec in specs if any(one.is_a(spec.holder) for one in known)]:
            is_found = True
            build.resources[index] = each.changed(own, lambda node: _scalar(node) and new, new)
    if not is_found:
        raise InvalidEntry(f"`replicas` names {name}, and no workload has that name.")


def _images(build: Build, step: Transform, _schema: OpenApi) -> None:
    entry, specs = step.entry, _specs(build, step)
    name, new_name, new_tag, new_digest, tag_suffix = (
        entry[part].text() for part in ("name", "newName", "newTag", "digest", "tagSuffix")
    )
    pattern = compile_pattern(f"^{name}{_TAG_AND_DIGEST}")
    if pattern is None:
        raise InvalidEntry(f"The image's name `{name}` is no regular expression.")

    def updated(node: YamlNode) -> YamlNode:
        if not pattern.search(_scalar(node).text):
            return node
        repository, tag, digest = _image_parts(node.text)
        if new_tag or new_digest:
            tag, digest = new_tag, new_digest
        elif tag_suffix:
            tag, digest = tag + tag_suffix, ""
        image = (new_name or repository) + f":{tag}" * bool(tag) + f"@{digest}" * bool(digest)
        return string(image, entry.written, node)

    def in_containers(node: YamlNode) -> YamlNode:
        """Lists of these two names are searched at any depth, whatever the kind."""
        for key, old in children(node).items():
            new = old if isinstance(old, Scalar) else in_containers(old)
            if key in ("containers", "initContainers") and isinstance(new, List):
                new = changed_at(new, ["image"], updated)
            node = node if new is old else with_node(node, (key,), new)
        return node

    build.resources = [
        x if x.id.kind == CRD_KIND else x.with_tree(in_containers(x.tree)).changed(specs, updated)
        for x in build.resources
    ]


def _image_parts(image: str) -> tuple[str, str, str]:
    """The name, tag and digest. A colon before the first slash is a registry's port."""
    start = max(image.find("/"), 0)
    rest, _, digest = image[start:].partition("@")
    name, _, tag = rest.partition(":")
    return image[:start] + name, tag, digest


TRANSFORMERS: dict[str, Callable[[Build, Transform, OpenApi], None]] = {
    "configurations": _configurations,
    "namespace": _namespace,
    "namePrefix": _affix,
    "nameSuffix": _affix,
    "labels": _labels,
    "commonLabels": _common_pairs,
    "commonAnnotations": _common_pairs,
    "replicas": _replicas,
    "images": _images,
}
