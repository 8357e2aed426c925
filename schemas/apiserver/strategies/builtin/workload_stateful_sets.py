"""StatefulSet.

Upstream: k8s.io/kubernetes/pkg/{apis/apps,registry/apps/statefulset}
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    at_most_100_percent,
    count_or_percent,
    default,
    defaults,
    dns_label,
    equals,
    forbidden,
    gated,
    immutable,
    must,
    non_negative,
    one_of,
    rules,
    unchecked,
    warning,
)
from schemas.apiserver.strategies.builtin.workload_templates import (
    problems_below,
)
from schemas.apiserver.strategies.builtin.workloads import is_zero, parent_rolls, rolls
from schemas.problems import Problem, refuses

# Pod specs went unchecked until 1.33, and those that were stored then must stay editable.
_had_invalid_template = Condition(
    "the old template is not valid",
    lambda spec: refuses(problems_below("validate", spec.old["template"])),
)

rules(
    "apps.v1.StatefulSetSpec",
    {
        "podManagementPolicy": (default("OrderedReady"), one_of("OrderedReady", "Parallel")),
        "revisionHistoryLimit": (default(10), immutable.at("^").until(32)),
        "persistentVolumeClaimRetentionPolicy": default({}),
        "ordinals.start": non_negative,
        "serviceName": dns_label.since(33).on("create"),
        "selector serviceName podManagementPolicy volumeClaimTemplates": (
            immutable.at("^").until(36),
            immutable.since(37),
        ),
        "template.spec": (
            unchecked.until(33),
            unchecked.since(34).on("update").when(_had_invalid_template),
        ),
        "template.spec.restartPolicy": one_of("Always"),
        "template.spec.activeDeadlineSeconds": forbidden,
        "volumeClaimTemplates": (unchecked.until(33), unchecked.on("update")),
    },
)
rules(
    "apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy",
    {"whenDeleted whenScaled": (default("Retain"), one_of("Retain", "Delete"))},
)
rules(
    "apps.v1.StatefulSetUpdateStrategy",
    {
        # This comes first: a type that is written out gets no rollingUpdate.
        "rollingUpdate": (
            default({}).when(Condition("type is left out", lambda own: not own["type"])),
            forbidden.when(equals("type", "OnDelete")),
            unchecked.when(~rolls),
        ),
        "type": (default("RollingUpdate"), one_of("RollingUpdate", "OnDelete").at("^")),
    },
)
rules(
    "apps.v1.RollingUpdateStatefulSetStrategy",
    {
        "partition": (default(0).when(parent_rolls), non_negative),
        "maxUnavailable": (
            gated.until(36),
            default(1).since(37).when(parent_rolls),
            count_or_percent,
            at_most_100_percent,
            must("be more than 0", lambda amount: not is_zero(amount)),
        ),
    },
)


@defaults("apps.v1.StatefulSetSpec", "volumeClaimTemplates[]")
def claims_name_their_kind(spec: Value) -> None:
    """apiVersion and kind are always those of a PersistentVolumeClaim."""
    for claim in spec["volumeClaimTemplates"]:
        claim["apiVersion"].set("v1")
        claim["kind"].set("PersistentVolumeClaim")


@warning("apps.v1.StatefulSetSpec", "revisionHistoryLimit", since=33)
def history_is_bounded(spec: Value) -> Iterator[Problem]:
    """The server warns of a negative limit, which keeps every revision."""
    if (limit := spec["revisionHistoryLimit"]).number < 0:
        yield limit.warn("is negative, so every revision is kept", write=10)
