"""Seccomp and AppArmor profiles: the fields, and the annotations that came before them.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation, pkg/registry/core/pod
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.pod_annotations import (
    POD_OR_TEMPLATE,
    annotated,
    frozen_annotations,
    unbracketed,
)
from schemas.apiserver.strategies.builtin.pod_containers import containers_of, trimmed
from schemas.apiserver.strategies.builtin.pod_os import WINDOWS
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    equals,
    forbidden,
    max_length,
    no_backsteps,
    not_empty,
    one_of,
    prepare,
    relative_path,
    required,
    rules,
    update,
    warning,
)
from schemas.json_types import JsonObject
from schemas.problems import Problem, shown

_POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"
_APPARMOR = "container.apparmor.security.beta.kubernetes.io/"
_LOCAL = "localhost/"
_TYPES = {"runtime/default": "RuntimeDefault", "unconfined": "Unconfined"}
_LONGEST_NAME = 4095
_SUPERSEDED = "is deprecated since 1.30"
_USE_FIELD = "Use securityContext.appArmorProfile"

_IS_LOCAL = equals("type", "Localhost")
_ANNOTATED = annotated("a security annotation", ".security.")

rules(
    "core.v1.SeccompProfile core.v1.AppArmorProfile",
    {"type": (required, one_of("RuntimeDefault", "Localhost", "Unconfined"))},
)
rules(
    "core.v1.SeccompProfile",
    {
        "localhostProfile": (
            required.when(_IS_LOCAL),
            forbidden.when(~_IS_LOCAL),
            relative_path,
            no_backsteps,
        )
    },
)
rules(
    "core.v1.AppArmorProfile",
    {
        "localhostProfile": (
            not_empty.when(_IS_LOCAL),
            forbidden.when(equals("type", *_TYPES.values())),
            trimmed.when(_IS_LOCAL),
            max_length(_LONGEST_NAME).when(_IS_LOCAL),
        )
    },
)


def _as_field(annotation: str) -> JsonObject | None:
    """The profile that an annotation's value stands for."""
    if annotation.startswith(_LOCAL):
        return {"type": "Localhost", "localhostProfile": annotation.removeprefix(_LOCAL)}
    return {"type": _TYPES[annotation]} if annotation in _TYPES else None


def _as_seccomp_field(annotation: str) -> JsonObject | None:
    return _as_field("runtime/default" if annotation == "docker/default" else annotation)


def _seccomp_pairs(pod: Value) -> Iterator[tuple[Value, Value]]:
    """Each seccomp annotation of a pod or of one of its containers, with the field in its place."""
    annotations, spec = pod["metadata.annotations"], pod["spec"]
    owners = [(_SECCOMP + each["name"].text, each) for each in containers_of(spec)]
    for key, owner in [(_POD_SECCOMP, spec), *owners]:
        if key in annotations:
            yield annotations[key], owner["securityContext.seccompProfile"]


def _apparmor_triples(pod: Value) -> Iterator[tuple[Value, Value, Value]]:
    """For each container: its annotation, its own profile, and the pod's. Any may be absent."""
    annotations, of_pod = pod["metadata.annotations"], pod["spec.securityContext.appArmorProfile"]
    for container in containers_of(pod["spec"]):
        annotation = annotations[_APPARMOR + container["name"].text]
        yield annotation, container["securityContext.appArmorProfile"], of_pod


def _mismatch(
    annotation: Value, meant: JsonObject | None, profile: Value, place: Value
) -> Iterator[Problem]:
    """The error at `place` if the profile in effect is not the one that the annotation means."""
    kind = profile["type"].text
    for name in ("type", "localhostProfile") if kind == "Localhost" else ("type",):
        if kind in ("Localhost", *_TYPES.values()) and profile[name].json != (meant or {}).get(
            name
        ):
            phrase = f"must agree with the annotation {annotation.name}, {shown(annotation.text)}"
            yield place[name].refuse(phrase, fix="Remove the annotation")
            return


@check(POD_OR_TEMPLATE, "metadata.annotations", when=_ANNOTATED)
def profile_annotations(pod: Value) -> Iterator[Problem]:
    """A seccomp or AppArmor annotation is runtime/default, unconfined or localhost/ and a name.
    One for AppArmor names a container.
    """
    phrase = "must be runtime/default, unconfined, or localhost/ and a profile's name"
    names = {each["name"].text for each in containers_of(pod["spec"])}
    for entry in pod["metadata.annotations"]:
        if entry.name == _POD_SECCOMP or entry.name.startswith(_SECCOMP):
            place = unbracketed(entry)
            path = entry.text.removeprefix(_LOCAL)
            if not _as_seccomp_field(entry.text):
                yield place.invalid(phrase)
            elif path.startswith("/") or ".." in path.split("/"):
                yield place.invalid("must have a relative path, with no '..' as a step")
        elif entry.name.startswith(_APPARMOR):
            if entry.name.removeprefix(_APPARMOR) not in names:
                yield entry.refuse("must end in the name of one of the pod's containers")
            if entry.text and not _as_field(entry.text):
                yield entry.invalid(phrase)


@check("core.v1.Pod", "metadata.annotations", when=_ANNOTATED, on="create")
@check("core.v1.PodTemplateSpec", "metadata.annotations", when=_ANNOTATED, not_in=("StatefulSet",))
@check(
    "core.v1.PodTemplateSpec",
    "metadata.annotations",
    when=_ANNOTATED,
    only_in=("StatefulSet",),
    since=34,
)
def annotations_agree_with_profiles(pod: Value) -> Iterator[Problem]:
    """A seccomp or AppArmor annotation names the same profile as the security context."""
    for annotation, profile in _seccomp_pairs(pod):
        yield from _mismatch(annotation, _as_seccomp_field(annotation.text), profile, profile)
    for annotation, own, of_pod in () if WINDOWS.holds(pod["spec"]) else _apparmor_triples(pod):
        if annotation.is_set:
            yield from _mismatch(annotation, _as_field(annotation.text), own or of_pod, own)


@prepare("core.v1.Pod", "metadata.annotations", on="create", since=30)
def apparmor_annotations_become_fields(pod: Value) -> Iterator[Problem]:
    """An AppArmor annotation is copied to a container that has no profile, with a warning.
    Up to 1.33 a profile is also copied to an annotation.
    """
    for annotation, own, of_pod in () if WINDOWS.holds(pod["spec"]) else _apparmor_triples(pod):
        if not annotation.is_set:
            if pod.minor <= 33 and (text := _as_annotation(own or of_pod)):
                annotation.set(text)
        elif not own and (not of_pod or of_pod.json != _as_field(annotation.text)):
            name = annotation.text.removeprefix(_LOCAL)
            if name and name == name.strip() and len(name) <= _LONGEST_NAME:
                own.set(_as_field(annotation.text))
            yield annotation.warn(_SUPERSEDED, fix=_USE_FIELD)


def _as_annotation(profile: Value) -> str:
    kind, name = profile["type"].text, profile["localhostProfile"]
    if kind == "Localhost" and name.is_set:
        return _LOCAL + name.text
    return next((text for text, each in _TYPES.items() if each == kind), "")


@update("core.v1.Pod", "metadata.annotations")
def apparmor_annotations_stay(pod: Value) -> Iterator[Problem]:
    """An update cannot add, change or remove an AppArmor annotation."""
    return frozen_annotations(pod, lambda key: key.startswith(_APPARMOR))


@warning("core.v1.Pod", "metadata.annotations", when=_ANNOTATED, on="create")
@warning("core.v1.PodTemplateSpec", "metadata.annotations", when=_ANNOTATED)
def idle_seccomp_annotations(pod: Value) -> Iterator[Problem]:
    """The server warns of a seccomp annotation that has no field beside it."""
    for annotation, profile in _seccomp_pairs(pod):
        if not profile:
            fix = "Use securityContext.seccompProfile"
            yield annotation.warn("has had no effect since 1.27", fix=fix)


@warning("core.v1.PodTemplateSpec", "metadata.annotations", when=_ANNOTATED, since=30)
def deprecated_apparmor_annotations(template: Value) -> Iterator[Problem]:
    """The server warns of an AppArmor annotation that has no field beside it."""
    for annotation, own, of_pod in _apparmor_triples(template):
        is_covered = of_pod and (template.minor <= 33 or of_pod.json == _as_field(annotation.text))
        if annotation.is_set and not own and not is_covered:
            yield annotation.warn(_SUPERSEDED, fix=_USE_FIELD)
