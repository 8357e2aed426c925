"""A Service's name, and the annotations that the server reads.

Upstream: k8s.io/kubernetes/pkg/apis/core, pkg/api/service
"""

from collections.abc import Iterator

# For its effect: a failed allocation stops the rules that are declared after it.
from schemas.apiserver.strategies.builtin import service_allocation  # noqa: F401
from schemas.apiserver.strategies.builtin.network_addresses import cidr_fault
from schemas.apiserver.strategies.builtin.rules import Value, check, must, rules, warning
from schemas.apiserver.strategies.builtin.service_types import SERVICE, is_balancer
from schemas.formats.names import as_prefix
from schemas.problems import Problem, shown

# The last release in which a Service's name cannot start with a digit.
LETTER_FIRST_UNTIL = 35

_TOPOLOGY_MODE = "service.kubernetes.io/topology-mode"
_TOPOLOGY_HINTS = "service.kubernetes.io/topology-aware-hints"
_SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"

starts_with_letter = must("start with a letter", lambda name: not name.text[:1].isdigit()).until(
    LETTER_FIRST_UNTIL
)
_prefix_starts_with_letter = must(
    "start with a letter", lambda prefix: not as_prefix(prefix.text)[:1].isdigit()
).until(LETTER_FIRST_UNTIL)

rules(
    SERVICE,
    {
        "metadata.name": starts_with_letter.on("create"),
        "metadata.generateName": _prefix_starts_with_letter.on("create"),
    },
)


@check(SERVICE, "metadata.annotations")
def source_ranges_annotation(service: Value) -> Iterator[Problem]:
    """The annotation load-balancer-source-ranges lists CIDRs, and is for a LoadBalancer."""
    ranges = service["metadata.annotations"][_SOURCE_RANGES]
    if not ranges.is_set or service["spec.loadBalancerSourceRanges"]:
        return
    if not is_balancer.holds(service["spec"]):
        yield ranges.forbid("unless spec.type is LoadBalancer")
    if ranges.text.strip() and ranges.json != ranges.old.json:
        for text in map(str.strip, ranges.text.split(",")):
            if fault := cidr_fault(text, service.minor):
                yield ranges.refuse(f"lists {shown(text)}, which {fault[0]}")


@check(SERVICE, "metadata.annotations")
def one_topology_mode(service: Value) -> Iterator[Problem]:
    """The annotations topology-mode and topology-aware-hints are equal, if both are there."""
    mode, hints = (
        service["metadata.annotations"][key] for key in (_TOPOLOGY_MODE, _TOPOLOGY_HINTS)
    )
    if mode.is_set and hints.is_set and mode.text != hints.text:
        yield mode.invalid(f"must equal {_TOPOLOGY_HINTS}", fix=f"Remove {_TOPOLOGY_HINTS}")


@warning(SERVICE, "metadata.annotations")
def topology_hints(service: Value) -> Iterator[Problem]:
    """The server warns that the annotation topology-aware-hints is deprecated."""
    if (hints := service["metadata.annotations"][_TOPOLOGY_HINTS]).is_set:
        yield hints.warn("is deprecated", fix=f"Use {_TOPOLOGY_MODE}")
