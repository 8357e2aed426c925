"""A PodSpec's own fields: its defaults, the names that it refers to, and its deadlines.

Upstream: k8s.io/kubernetes/pkg/apis/core/{v1,validation}
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.rules import (
    Value,
    between,
    default,
    defaults,
    dns_subdomain,
    forbidden,
    gated,
    label_key,
    non_negative,
    one_of,
    required,
    rules,
    unique,
    warning,
)
from schemas.problems import Problem

rules(
    "core.v1.PodSpec",
    {
        "containers": required,
        "ephemeralContainers": (forbidden.only_in("Pod").on("create"), forbidden.not_in("Pod")),
        "restartPolicy": (
            default("Always"),
            one_of("Always", "OnFailure", "Never").only_in("Pod", "PodTemplate"),
        ),
        "schedulerName": default("default-scheduler"),
        "securityContext": default({}),
        "enableServiceLinks": default(True).only_in("Pod"),
        "terminationGracePeriodSeconds": (default(30), non_negative.as_warning().not_in("Pod")),
        "activeDeadlineSeconds": between(1, 2**31 - 1),
        "serviceAccountName nodeName priorityClassName runtimeClassName": dns_subdomain,
        "preemptionPolicy": one_of("PreemptLowerPriority", "Never"),
        "readinessGates[].conditionType": label_key.even_if_absent(),
        "imagePullSecrets": unique("name").as_warning(),
        "workloadRef schedulingGroup evictionResponders": gated,
        "schedulingGroup.podGroupName": (required, dns_subdomain),
    },
)


@defaults("core.v1.PodSpec", "serviceAccount serviceAccountName", always=False)
def one_service_account(spec: Value) -> None:
    """Both fields get the value of serviceAccountName, or if that is empty of serviceAccount."""
    name = spec["serviceAccountName"].text or spec["serviceAccount"].text
    spec["serviceAccountName"].set(name)
    spec["serviceAccount"].set(name)


@defaults("core.v1.PodSpec", "terminationGracePeriodSeconds", only_in=("Pod",), always=False)
def grace_period_is_not_negative(spec: Value) -> None:
    """A negative number becomes 1."""
    if (period := spec["terminationGracePeriodSeconds"]).number < 0:
        period.set(1)


@warning("core.v1.PodSpec", "imagePullSecrets")
def nameless_pull_secrets(spec: Value) -> Iterator[Problem]:
    """The server warns of an item with no name."""
    for secret in spec["imagePullSecrets"]:
        if "name" not in secret:
            yield secret["name"].warn("is empty, and so names no Secret")
