"""Deployment, ReplicaSet, ReplicationController and DaemonSet.

Upstream: k8s.io/kubernetes/pkg/{apis,registry}/{apps,core}
"""

from collections.abc import Iterator
from dataclasses import replace

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.batch_schedules import go_integer
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    at_most_100_percent,
    check,
    count_or_percent,
    default,
    defaults,
    equals,
    forbidden,
    immutable,
    non_negative,
    one_of,
    percent_of,
    prepare,
    required,
    rules,
    unchecked,
    unwarned,
    update,
    warning,
)
from schemas.apiserver.strategies.builtin.workload_templates import problems_below, unmatched_label
from schemas.problems import Problem

# Fields of the removed beta versions, which the server still holds and shows as annotations.
_ROLLBACK = "deprecated.deployment.rollback.to"
_TEMPLATE_GENERATION = "deprecated.daemonset.template.generation"
_NON_CONVERTIBLE = "non-convertible.kubernetes.io"

rolls = equals("type", "RollingUpdate")
parent_rolls = Condition(
    "the strategy's type is RollingUpdate",
    lambda own: rolls.holds(own.up()),
    "the strategy's type is not RollingUpdate",
)


def is_zero(amount: Value) -> bool:
    """Whether a count or a percentage comes to nothing. So does a string that is neither."""
    return not (amount.number or percent_of(amount) or go_integer(amount.text))


rules(
    "apps.v1.DeploymentSpec apps.v1.ReplicaSetSpec apps.v1.StatefulSetSpec "
    "core.v1.ReplicationControllerSpec",
    {"replicas": (default(1), non_negative), "minReadySeconds": non_negative},
)
rules(
    "apps.v1.DeploymentSpec apps.v1.ReplicaSetSpec apps.v1.DaemonSetSpec", {"selector": immutable}
)
rules(
    "apps.v1.DeploymentSpec apps.v1.DaemonSetSpec",
    {"revisionHistoryLimit": (default(10), non_negative)},
)
rules(
    "apps.v1.DeploymentStrategy apps.v1.DaemonSetUpdateStrategy",
    {
        "type": default("RollingUpdate"),
        "rollingUpdate": (default({}).when(rolls), unchecked.when(~rolls)),
    },
)

# Deployment

rules("apps.v1.DeploymentSpec", {"progressDeadlineSeconds": (default(600), non_negative)})
rules(
    "apps.v1.DeploymentStrategy",
    {
        "type": one_of("Recreate", "RollingUpdate").at("^"),
        "rollingUpdate": forbidden.when(equals("type", "Recreate")),
    },
)
rules(
    "apps.v1.RollingUpdateDeployment",
    {
        "maxSurge maxUnavailable": (default("25%").when(parent_rolls), count_or_percent),
        "maxUnavailable": at_most_100_percent,
    },
)


@check("apps.v1.DeploymentSpec", "progressDeadlineSeconds minReadySeconds")
def deadline_leaves_time(spec: Value) -> Iterator[Problem]:
    """progressDeadlineSeconds must be more than minReadySeconds."""
    deadline, ready = spec["progressDeadlineSeconds"], spec["minReadySeconds"].number
    if deadline.number <= ready:
        yield deadline.invalid(f"must be more than minReadySeconds, which is {ready}")


@check("apps.v1.RollingUpdateDeployment apps.v1.RollingUpdateDaemonSet", "maxSurge maxUnavailable")
def rollout_can_start(rolling: Value) -> Iterator[Problem]:
    """maxSurge and maxUnavailable cannot both be 0."""
    if is_zero(rolling["maxUnavailable"]) and is_zero(rolling["maxSurge"]):
        yield rolling["maxUnavailable"].invalid("must be more than 0 when maxSurge is 0", write=1)


@defaults("apps.v1.Deployment", "metadata.annotations")
def rewrite_rollback(deployment: Value) -> None:
    """deprecated.deployment.rollback.to is written as a plain number, or dropped if empty."""
    annotation = deployment["metadata.annotations"][_ROLLBACK]
    if annotation.json == "":
        annotation.drop()
    elif (revision := go_integer(annotation.text)) is not None:
        annotation.set(str(revision))


@check("apps.v1.Deployment", "metadata.annotations")
def rollback_is_a_revision(deployment: Value) -> Iterator[Problem]:
    """deprecated.deployment.rollback.to must hold a number that is not negative."""
    annotation = deployment["metadata.annotations"][_ROLLBACK]
    yield from _unreadable_number(annotation)
    if (go_integer(annotation.text) or 0) < 0:
        yield annotation.invalid("must not be negative", at="/spec.rollback.version")


def _unreadable_number(annotation: Value) -> Iterator[Problem]:
    """The server fails to decode such an object, and so names no field."""
    if annotation.is_set and go_integer(annotation.text) is None:
        yield annotation.invalid("must be a whole number", at="/", code=codes.WRONG_FORMAT)


# DaemonSet

rules("apps.v1.DaemonSetSpec", {"minReadySeconds": non_negative})
rules("apps.v1.DaemonSetUpdateStrategy", {"type": one_of("RollingUpdate", "OnDelete").at("^")})
rules(
    "apps.v1.RollingUpdateDaemonSet",
    {
        "maxUnavailable": (default(1).when(parent_rolls), default(0).when(~parent_rolls)),
        "maxSurge": default(0),
        "maxSurge maxUnavailable": (count_or_percent, at_most_100_percent),
    },
)


@check("apps.v1.RollingUpdateDaemonSet", "maxSurge maxUnavailable")
def surges_or_stops(rolling: Value) -> Iterator[Problem]:
    """One of maxSurge and maxUnavailable must be 0."""
    if not is_zero(rolling["maxUnavailable"]) and not is_zero(rolling["maxSurge"]):
        yield rolling["maxSurge"].invalid(
            "must be 0 unless maxUnavailable is, which defaults to 1",
            fix="Set maxUnavailable to 0, or remove maxSurge",
        )


@defaults("apps.v1.DaemonSet", "metadata.annotations")
def show_template_generation(daemon_set: Value) -> None:
    """Always has deprecated.daemonset.template.generation."""
    daemon_set["metadata.annotations"][_TEMPLATE_GENERATION].default("0")


@prepare("apps.v1.DaemonSet", "metadata.annotations")
def count_template_generation(daemon_set: Value) -> Iterator[Problem]:
    """deprecated.daemonset.template.generation counts the changes to the template, from 1."""
    annotation = daemon_set["metadata.annotations"][_TEMPLATE_GENERATION]
    yield from _unreadable_number(annotation)
    if daemon_set.is_update:
        # A field that its feature gate drops is no change.
        yield from problems_below("prepare", daemon_set["spec.template"])
        count = (go_integer(annotation.old.text) or 0) + daemon_set["spec.template"].changed
    else:
        count = max(go_integer(annotation.text) or 0, 1)
    annotation.set(str(count))


# ReplicationController

rules(
    "core.v1.ReplicationControllerSpec",
    {"selector": required, "template": (required, unwarned.on("update"))},
)


@defaults("core.v1.ReplicationController", "spec.selector")
def selector_from_template(controller: Value) -> None:
    """Defaults to the template's labels."""
    if given := controller["spec.template.metadata.labels"]:
        controller["spec.selector"].default(given.json)


@check("core.v1.ReplicationControllerSpec", "template.metadata.labels selector")
def controller_selects_template(spec: Value) -> list[Problem] | None:
    """The selector must match the template's labels."""
    if not spec["template"].is_set:
        return None
    return unmatched_label(spec["selector"], spec["template.metadata.labels"])


@update("core.v1.ReplicationController", "metadata.annotations")
def keeps_non_convertible_fields(controller: Value) -> Iterator[Problem]:
    """An old annotation non-convertible.kubernetes.io/FIELD keeps updates from that field."""
    for annotation in controller.old["metadata.annotations"]:
        prefix, _, field = annotation.name.partition("/")
        if not (prefix.startswith(_NON_CONVERTIBLE) and field):
            continue
        why = f"while the old object has the annotation {annotation.name}"
        if "selector" not in field:
            yield controller.frozen(why, at=f"/{field}")
        elif controller["spec.selector"].changed:
            yield controller["spec.selector"].frozen(why)


@warning("core.v1.ReplicationControllerSpec", "template", on="update")
def warns_of_old_template(spec: Value) -> Iterator[Problem]:
    """On an update the server warns of what is in the old template, and not in the new one."""
    for each in problems_below("warn", spec.old["template"]) if spec.changed else ():
        yield replace(each, message=f"In the old template, {each.message}", remedy=None)
