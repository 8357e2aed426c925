"""The little that an update may change in a Pod's spec.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation (ValidatePodUpdate)
"""

from collections.abc import Iterator
from dataclasses import replace

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.pod_resources import qos_class
from schemas.apiserver.strategies.builtin.rules import Value, immutable_except, rules
from schemas.problems import Problem

_FREE = (
    "containers[].image",
    "initContainers[].image",
    "activeDeadlineSeconds",
    "tolerations",
    "schedulingGates",
)
_TERMS = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
_WHILE_GATED = "while the Pod has scheduling gates"

_frozen = immutable_except(*_FREE)
_frozen_while_gated = immutable_except(*_FREE, "nodeSelector", "affinity.nodeAffinity")
_frozen_but_for_affinity = immutable_except(*_FREE, "nodeSelector", "affinity")


def _spec_changes(spec: Value) -> Iterator[Problem]:
    # After one of these errors the server looks no further.
    for containers in (spec["containers"], spec["initContainers"]):
        if len(containers) != len(containers.old):
            yield containers.frozen("in length: an update cannot add or remove a container")
            return
    deadline = spec["activeDeadlineSeconds"]
    if deadline.old.is_set and (not deadline.is_set or deadline.number > deadline.old.number):
        phrase = f"can only be lowered from {deadline.old.number}"
        yield deadline.refuse(phrase, write=deadline.old.number, code=codes.IMMUTABLE)
        if deadline.is_set:
            return
    if not 0 <= deadline.number < 2**31:
        return
    yield from _toleration_changes(spec["tolerations"])
    old_gates = {gate["name"].text for gate in spec.old["schedulingGates"]}
    for name, gate in {gate["name"].text: gate for gate in spec["schedulingGates"]}.items():
        if name not in old_gates:
            yield gate["name"].refuse("is new, but gates can only be removed", code=codes.IMMUTABLE)
    if spec.minor <= 31:
        yield from _qos_changes(spec)
    rule = _frozen
    if old_gates:
        yield from _placement_changes(spec)
        rule = (
            _frozen_but_for_affinity if _only_node_affinity_changes(spec) else _frozen_while_gated
        )
    yield from rule.action(spec) or ()


def _toleration_changes(tolerations: Value) -> Iterator[Problem]:
    def identity(toleration: Value) -> tuple[str, ...]:
        return tuple(toleration[name].text for name in ("key", "operator", "value", "effect"))

    if not set(map(identity, tolerations.old)) <= set(map(identity, tolerations)):
        yield tolerations.frozen("but to add one, or to change its tolerationSeconds")


def _qos_changes(spec: Value) -> Iterator[Problem]:
    if (old := qos_class(spec.old)) != (new := qos_class(spec)):
        phrase = f"would change the quality of service from {old} to {new}"
        yield spec.refuse(phrase, at="/metadata", code=codes.IMMUTABLE)


def _only_node_affinity_changes(spec: Value) -> bool:
    affinity = spec["affinity"]
    others = ("podAffinity", "podAntiAffinity")
    return affinity["nodeAffinity"].changed and not any(affinity[name].changed for name in others)


def _placement_changes(spec: Value) -> Iterator[Problem]:
    """A gated Pod's choice of nodes can be narrowed."""
    selector, terms = spec["nodeSelector"], spec[_TERMS]
    if any(selector[entry.name].changed for entry in selector.old):
        yield selector.frozen(f"but to add a label, {_WHILE_GATED}")
    if terms.old and len(terms) != len(terms.old):
        yield terms.frozen("in length")
    elif terms.old:
        for term in terms:
            if not _extends(term, term.old):
                yield term.frozen(f"but to add requirements at the end, {_WHILE_GATED}")


def _extends(term: Value, old: Value) -> bool:
    lists = ("matchExpressions", "matchFields")
    if not any(old[name] for name in lists):
        # An empty term matches no node, so any requirement would widen it.
        return not any(term[name] for name in lists)
    return all(each.equals(term[name][each.key]) for name in lists for each in old[name])


rules(
    "core.v1.Pod",
    {
        "spec": replace(
            _frozen,
            sentence=(
                "An update can change images, lower activeDeadlineSeconds, add tolerations and "
                "remove scheduling gates. While there are gates it can also narrow nodeSelector "
                "and nodeAffinity."
            ),
            action=_spec_changes,
        )
    },
)
