"""Finds the class that models each resource which a program names or a written CRD defines."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError
from schemas.generators.builder.plurals import plural
from schemas.generators.builder.roots import VERSION_NAME
from schemas.generators.codes import ASSUMED_GROUP, ASSUMED_ROOT
from schemas.generators.declarations import Stated
from schemas.generators.options import WrittenKind
from schemas.generators.python import names
from schemas.generators.python.attributes import attributes_of, unquoted
from schemas.generators.python.codes import CLASS_NOT_FOUND, KIND_WITHOUT_MODEL
from schemas.generators.python.kind_classes import (
    KindClass,
    by_name,
    field_names,
    has_shape_of_kind,
    is_model,
    status_of,
)
from schemas.generators.python.mentions import Load, Mention
from schemas.generators.python.scopes import Class, Project
from schemas.json_types import JsonObject
from schemas.spelling import did_you_mean

_MAPPING = re.compile(
    r"([\w.]+)\s*=\s*(?:([a-z0-9.-]+)/(?:([a-z][a-z0-9]*)/)?)?([A-Z][A-Za-z0-9]*)"
)
# Of the fields of a class and of a CRD's spec, where only those tell that they belong together.
_LIKELY_SHARE = 0.6
_NAMING = ("kind", "plural", "any_name", "singular")
_SET_BY_SERVER = frozenset(("uid", "generation", "resource_version", "resourceVersion"))
# What people add to a kind's name to name its class.
_SUFFIX = re.compile(r"(?<=.)(CustomResource|CRD|Crd|CR|Resource|Object|Model|Manifest|Schema)$")


@lru_cache(maxsize=4096)
def _forms(name: str) -> frozenset[str]:
    """A kind or a singular, and the plurals that it may have."""
    return frozenset((name.lower(), plural(name), f"{name.lower()}s") if name else ())


@dataclass(eq=False)
class Resource:
    """All that is said of one resource."""

    group: str
    names: set[str]
    written: WrittenKind | None = None
    mentions: list[Mention] = field(default_factory=list)

    def said(self, part: str) -> str:
        return next(filter(None, (getattr(each, part) for each in self.mentions)), "")

    @property
    def loads(self) -> list[Load]:
        return list(dict.fromkeys(load for each in self.mentions for load in each.loads))

    def is_named(self, group: str, names: Iterable[str]) -> bool:
        return group in ("", self.group or group) and not self.names.isdisjoint(names)


class Matcher:
    """Pairs resources with classes."""

    def __init__(
        self, classes: list[Class], mentions: list[Mention], written: Sequence[WrittenKind]
    ) -> None:
        self._classes, self._by_name = classes, by_name(classes)
        self.resources = [Resource(x.group, {*x.names, x.kind.lower()}, x) for x in written]
        self._groups = {(each.group, each.version) for each in mentions if each.group}
        for each in sorted(mentions, key=lambda each: (not each.kind, not each.group)):
            own = _forms(each.kind) | _forms(each.singular) | _forms(each.any_name)
            own |= {each.plural} - {""}
            if own and not (resource := self.resource(each.group, own)):
                self.resources.append(resource := Resource(each.group, set(own)))
            if own and resource:
                resource.mentions.append(each)
                resource.group = resource.group or each.group

    def resource(self, group: str, names: Collection[str]) -> Resource | None:
        return next((each for each in self.resources if each.is_named(group, names)), None)

    def resource_of(self, kind: KindClass) -> Resource | None:
        same = (x for x in self.resources if x.written and x.written.kind == kind.kind)
        exact = next((x for x in same if kind.group in ("", x.group)), None)
        found = exact or self.resource(kind.group, _forms(kind.kind))
        return found if exact or (found and not found.written) else None

    def mapped(self, mappings: Sequence[str], project: Project) -> list[KindClass]:
        """The kinds that the user gave classes. Raises `InputError`."""
        found: list[KindClass] = []
        for mapping in mappings:
            if not (parts := _MAPPING.fullmatch(mapping.strip())):
                example = "app.models.WidgetSpec=example.com/v1/Widget"
                raise InputError(BAD_ARGUMENT.at(f"`{mapping}` must look like {example}."))
            name, group, version, kind = (each or "" for each in parts.groups())
            if cls := self._class_named(name):
                found.append(self._around(cls, kind, group, version))
            else:
                hint = did_you_mean(name.rpartition(".")[2], self._by_name)
                project.report(CLASS_NOT_FOUND.at(f"No class {name} was found for {kind}.{hint}"))
        statuses = [x for x in found if x.is_spec and x.cls.node.name.endswith("Status")]
        found = [replace(each, stated=Stated({})) for each in found if each not in statuses]
        for status in statuses:
            specs = [each for each in found if each.is_spec and each.kind == status.kind]
            for each in specs:
                each.status = status.cls
            found += [] if specs else [status]
        return found

    def _class_named(self, dotted: str) -> Class | None:
        *module, name = dotted.split(".")

        def is_in_module(cls: Class) -> bool:
            shared = min(len(module), len(own := cls.scope.source.module))
            return list(own[len(own) - shared :]) == module[len(module) - shared :]

        named = self._by_name.get(name, [])
        # A package may hand on a class of one of its modules.
        below = [x for x in named if module and module[-1] in x.scope.source.folder]
        if len(found := list(filter(is_in_module, named)) or below) > 1:
            files = " and ".join(cls.scope.source.file for cls in found[:2])
            message = f"{files} both have a class {name}. Give it with its module."
            raise InputError(BAD_ARGUMENT.at(message))
        return next(iter(found), None)

    def _around(self, cls: Class, kind: str, group: str, version: str) -> KindClass:
        is_spec = not _is_whole(cls)
        status = status_of(cls, self._by_name) if is_spec else None
        return KindClass(cls, kind, group, version, is_spec, status)

    def matched(self, known: list[KindClass], free: list[Class]) -> Iterator[KindClass]:
        """Kinds for the resources that are none of those `known`, from the classes in `free`."""
        taken = {self.resource_of(each) for each in known}
        if not (left := [each for each in self.resources if each not in taken]):
            return
        models = [cls for cls in free if field_names(cls) and (is_model(cls) or _is_whole(cls))]
        chosen = {each: self._classes_for(each, models) for each in left}
        used = {cls for classes in chosen.values() for cls in classes} | {x.cls for x in known}
        for resource, classes in chosen.items():
            classes = classes or _by_fields(resource, [x for x in models if x not in used])
            by_version = {self._version(resource, cls): cls for cls in reversed(classes)}
            for version, cls in sorted(by_version.items()):
                kind = self._around(cls, self._kind(resource, cls), resource.group, version)
                kind.is_spec &= Load("body", cls) not in resource.loads
                statuses = (each.cls for each in resource.loads if each.part == "status")
                kind.status = next(statuses, kind.status) if kind.is_spec else None
                yield kind

    def _classes_for(self, resource: Resource, models: list[Class]) -> list[Class]:
        """The first of these that there is. Several classes may be its versions."""
        loaded = {
            part: [x.cls for x in resource.loads if x.part == part] for part in ("body", "spec")
        }
        named = [cls for cls in models if resource.names & _names_of(cls)]
        named += (x.named_by for x in resource.mentions if x.named_by and x.named_by in models)
        holders = [
            cls
            for cls in models
            if _is_whole(cls) and _spec_of(cls) in loaded["spec"]
            if cls in named or not self.resource("", _names_of(cls))
        ]
        specs = [cls for cls in named if cls.node.name.endswith("Spec")]
        return (
            [cls for cls in loaded["body"] if _is_whole(cls) or "metadata" in field_names(cls)]
            or [cls for cls in holders if cls in named or len(holders) == 1]
            or sorted(loaded["spec"], key=lambda cls: (cls not in named, -len(field_names(cls))))
            or [cls for cls in named if _is_whole(cls)]
            or specs
            or [cls for cls in named if not resource.written or _overlap(resource, cls) >= 0.5]
        )

    @staticmethod
    def _version(resource: Resource, cls: Class) -> str:
        own = [x for x in resource.mentions if any(load.cls == cls for load in x.loads)]
        in_module = (x for x in reversed(cls.scope.source.module) if VERSION_NAME.fullmatch(x))
        versions = (*(x.version for x in own), *in_module, resource.said("version"))
        return next(filter(None, versions), "")

    def _kind(self, resource: Resource, cls: Class) -> str:
        if kind := resource.written.kind if resource.written else resource.said("kind"):
            return kind
        name = resource.said("any_name") or resource.said("plural") or resource.said("singular")
        if name[0].isupper():
            return name
        for stem in _stems(cls):
            if resource.names & _forms(stem):
                return stem
        endings = ((stem, form) for stem in _stems(cls) for form in sorted(_forms(stem)))
        spelt = (name.removesuffix(x).title() + stem for stem, x in endings if name.endswith(x))
        singular = re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<!s)s$", "", re.sub("ies$", "y", name))
        kind = next(spelt, singular.title()).replace("-", "")
        message = f"Only `{name}` names it, so the kind of {cls.node.name} was taken to be {kind}."
        resource.mentions[0].place.report(ASSUMED_ROOT, message)
        resource.names |= _forms(kind)
        return kind

    def completed(self, kind: KindClass) -> KindClass:
        """With what the program says of its resource, where its library does not say it all."""
        resource = None if kind.serialiser.generator else self.resource_of(kind)
        if not (resource and resource.mentions):
            return kind
        group, version = kind.group or resource.group, kind.version or resource.said("version")
        if not (group or resource.written) and len(self._groups) == 1:
            ((group, only),) = self._groups
            version = version or only
            if not kind.cls.scope.comments.package_markers():
                message = f"{kind.kind} was taken to be in {group}, the one group that is named."
                kind.cls.place.report(ASSUMED_GROUP, message)
        # A name that is longer than the kind's is its plural, and no short name.
        given = (each.any_name for each in resource.mentions)
        longer = (x for x in given if x.islower() and len(x) > len(kind.kind))
        spelt = {
            "plural": resource.said("plural") or next(longer, ""),
            "singular": resource.said("singular"),
        }
        crd_names: JsonObject = {key: name for key, name in spelt.items() if name}
        subresources = {k: v for each in resource.mentions for k, v in each.subresources.items()}
        entry: JsonObject = {"subresources": subresources} if subresources else {}
        definitions = (each.scope for each in resource.mentions if each.is_definition)
        stated = Stated(crd_names, next(definitions, resource.said("scope")), entry)
        return replace(kind, group=group, version=version, stated=stated)

    def report_left_out(self, kinds: list[KindClass]) -> None:
        """Those in the groups of `kinds`. A program also watches the kinds of others."""
        found, groups = set(map(self.resource_of, kinds)), {each.group for each in kinds}
        for resource in self.resources:
            if resource not in found and not resource.written and resource.group in groups - {""}:
                name = next(filter(None, map(resource.said, _NAMING)))
                message = f"No class was found to model {name} in {resource.group}."
                resource.mentions[0].place.report(KIND_WITHOUT_MODEL, message)

    def free_form(self) -> Iterator[KindClass]:
        """The kinds that kr8s or lightkube define, for a program that has no model at all."""
        for resource in self.resources:
            for each in resource.mentions:
                if each.is_definition and each.kind and each.group and not resource.written:
                    cls = each.place.as_class(each.kind)
                    yield KindClass(cls, each.kind, each.group, each.version, is_free_form=True)
                    break


def _is_whole(cls: Class) -> bool:
    fields = field_names(cls)
    if has_shape_of_kind(cls) or fields == {"spec"} or fields >= {"kind", "metadata"}:
        return True
    # A kind need have no spec. The metadata that a spec holds is a template's, and has no identity.
    metadata = _class_of(cls, "metadata") if "metadata" in fields else None
    is_of_object = metadata and not _SET_BY_SERVER.isdisjoint(field_names(metadata))
    return bool(is_of_object) and not cls.node.name.endswith(("Spec", "Template"))


def _class_of(cls: Class, field: str) -> Class | None:
    annotations = (x.annotation for x in attributes_of(cls) if x.name == field and x.annotation)
    for annotation in annotations:
        inner = names.subscripted(unquoted(annotation))[1][:1] or names.operands(annotation)
        if isinstance(found := names.resolve(unquoted(inner[0]), as_type=True), Class):
            return found
    return None


def _spec_of(cls: Class) -> Class | None:
    return _class_of(cls, "spec")


def _stems(cls: Class) -> list[str]:
    """The kinds that a class's name may stand for."""
    name = cls.node.name.strip("_") or cls.node.name
    bare = name.removesuffix("Spec") or name
    return list(dict.fromkeys([bare, _SUFFIX.sub("", bare)]))


def _names_of(cls: Class) -> set[str]:
    return set().union(*map(_forms, _stems(cls)))


def _overlap(resource: Resource, cls: Class) -> float:
    """The share of the fields of a CRD's spec and of a class's that both have."""
    spec = (_spec_of(cls) if _is_whole(cls) else cls) or cls
    theirs = resource.written.spec_fields if resource.written else ()
    one, other = (
        {x.replace("_", "").lower() for x in each} for each in (field_names(spec), theirs)
    )
    return len(one & other) / (len(one | other) or 1)


def _by_fields(resource: Resource, models: list[Class]) -> list[Class]:
    """The one class that has most of a written CRD's fields, and is named as a spec or a kind."""
    likely = [cls for cls in models if cls.node.name.endswith("Spec") or _is_whole(cls)]
    held = {_spec_of(cls) for cls in likely if _is_whole(cls)}
    shares = {cls: _overlap(resource, cls) for cls in likely if cls not in held}
    most = max(shares.values(), default=0)
    best = [cls for cls, share in shares.items() if share == most >= _LIKELY_SHARE]
    if len(best) != 1 or not resource.written:
        return []
    message = (
        f"{best[0].node.name} was taken to model {resource.written.kind}, as it has its fields."
    )
    best[0].place.report(ASSUMED_ROOT, message)
    return best
