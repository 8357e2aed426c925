"""Namespaces and PriorityClasses.

Upstream: k8s.io/kubernetes/pkg/registry/{core/namespace,scheduling/priorityclass}
"""

from collections.abc import Iterator

from schemas import formats
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    at_most,
    check,
    default,
    defaults,
    either,
    immutable,
    label_key,
    must,
    one_of,
    prepare,
    rules,
    warning,
)
from schemas.problems import Problem

_NAMESPACE, _PRIORITY_CLASS = "core.v1.Namespace", "scheduling.v1.PriorityClass"
_NAME_LABEL = "kubernetes.io/metadata.name"
_OWN_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")
_SYSTEM_PRIORITIES = {
    "system-cluster-critical": 2_000_000_000,
    "system-node-critical": 2_000_001_000,
}
_IS_SYSTEM = Condition(
    "the name starts with system-",
    lambda priority_class: priority_class.object_name.startswith("system-"),
    "the name does not start with system-",
)

_has_a_domain = must(
    "start with a domain and '/', unless it is one of Kubernetes' own",
    lambda finalizer: "/" in finalizer.text or finalizer.text in _OWN_FINALIZERS,
)

rules(_NAMESPACE, {"spec.finalizers[]": (label_key.at("^"), _has_a_domain.at("^"))})
rules(
    _PRIORITY_CLASS,
    {
        "value": (at_most(1_000_000_000).on("create").when(~_IS_SYSTEM), immutable),
        "preemptionPolicy": (
            default("PreemptLowerPriority"),
            one_of("PreemptLowerPriority", "Never").on("create"),
            immutable,
        ),
    },
)


@defaults(_NAMESPACE, "metadata.labels")
def name_label(namespace: Value) -> None:
    """The label kubernetes.io/metadata.name is always set to the name."""
    name = namespace.object_name
    # A generated name becomes the label only once it is known to be valid.
    if namespace["metadata.name"] or (name and not formats.dns_label_problems(name)):
        namespace["metadata.labels"][_NAME_LABEL].set(name)


@prepare(_NAMESPACE, "spec.finalizers")
def own_finalizer(namespace: Value) -> None:
    """A create adds `kubernetes`. An update keeps the old list, which only a subresource writes."""
    finalizers = namespace["spec.finalizers"]
    if namespace.is_update:
        finalizers.set(finalizers.old.json)
    elif "kubernetes" not in finalizers:
        finalizers.set([*finalizers.texts, "kubernetes"])


@prepare(_NAMESPACE, "status.phase")
def starts_active(namespace: Value) -> None:
    """A new namespace is Active."""
    namespace["status.phase"].default("Active")


@check(_PRIORITY_CLASS, "metadata.name", on="create", when=_IS_SYSTEM)
def system_names_are_reserved(priority_class: Value) -> Iterator[Problem]:
    """Must be one of Kubernetes' own two classes, with its value, and no global default."""
    name = priority_class["metadata.name"]
    if (value := _SYSTEM_PRIORITIES.get(name.text)) is None:
        yield name.refuse(f"must not start with system-, unless it is {either(_SYSTEM_PRIORITIES)}")
    elif priority_class["value"].number != value or priority_class["globalDefault"]:
        yield name.refuse(f"is reserved for a class with the value {value} and no globalDefault")


@warning(_PRIORITY_CLASS, "globalDefault")
def one_global_default(priority_class: Value) -> Iterator[Problem]:
    """A cluster takes only one class that is the global default."""
    phrase = "is refused if the cluster has another class that is the global default"
    yield priority_class["globalDefault"].left_to_cluster(phrase)
