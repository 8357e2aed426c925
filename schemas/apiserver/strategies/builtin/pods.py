"""The kinds Pod and PodTemplate, and what the server adds to a new Pod.

Upstream: k8s.io/kubernetes/pkg/registry/core/{pod,podtemplate}
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.pod_resources import default_pod_resources, qos_class
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    prepare,
    rules,
    unchanged,
    unwarned,
    warning,
)
from schemas.formats import dns_label_problems
from schemas.problems import Problem

rules("core.v1.Pod", {"spec": unwarned.on("update")})
rules("core.v1.PodTemplate", {"template": unwarned.when(unchanged("template"))})


@prepare("core.v1.Pod", "spec.resources", on="create", since=37)
def pod_resources_from_containers(pod: Value) -> None:
    """With any amount set, requests default to the containers' total, or else to the limits.
    A limit defaults to the containers' total if each of them has one.
    """
    default_pod_resources(pod["spec"])


@prepare("core.v1.Pod", "status", on="create")
def pending_status(pod: Value) -> None:
    """A new Pod is Pending, has its qosClass, and says so if scheduling gates hold it back."""
    pod["status.phase"].set("Pending")
    pod["status.qosClass"].set(qos_class(pod["spec"]))
    if pod["spec.schedulingGates"]:
        pod["status.conditions"].set(
            [
                {
                    "type": "PodScheduled",
                    "status": "False",
                    "reason": "SchedulingGated",
                    "message": "Scheduling is blocked due to non-empty scheduling gates",
                }
            ]
        )


@warning("core.v1.Pod", "metadata.name", on="create")
def name_suits_a_host(pod: Value) -> Iterator[Problem]:
    """The server warns of a name that is not a DNS label, as it is the Pod's host name too."""
    for phrase in dns_label_problems(pod.object_name)[:1]:
        yield pod["metadata.name"].warn(f"is also the Pod's host name, which {phrase}")
