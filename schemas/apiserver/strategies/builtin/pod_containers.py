"""A pod's three lists of containers, and their restart and resize policies.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.container_images import pull_policy
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    check,
    default,
    defaults,
    dns_label,
    field_rule,
    forbidden,
    gated,
    has,
    max_items,
    must,
    not_empty,
    one_of,
    prepare,
    required,
    rules,
    unchecked,
)
from schemas.problems import Problem, shown

ANY_CONTAINER = "core.v1.Container core.v1.EphemeralContainer"

_HANDLERS = "lifecycle livenessProbe readinessProbe startupProbe"


def containers_of(spec: Value) -> list[Value]:
    """A PodSpec's init, ordinary and ephemeral containers."""
    return [*spec["initContainers"], *spec["containers"], *spec["ephemeralContainers"]]


def _is_init(container: Value) -> bool:
    return container.parent is not None and container.parent.key == "initContainers"


def is_sidecar(container: Value) -> bool:
    """Whether this is an init container that keeps running."""
    return _is_init(container) and container["restartPolicy"].text == "Always"


_INIT = Condition("it is an init container", _is_init, "it is not an init container")
_SIDECAR = Condition("it is an init container with restartPolicy Always", is_sidecar)
_RUNS_ONCE = Condition(
    "it is an init container without restartPolicy Always",
    lambda container: _is_init(container) and not is_sidecar(container),
)
trimmed = must("not start or end with white space", lambda name: name.text == name.text.strip())

rules(
    ANY_CONTAINER,
    {
        "name": (required, dns_label),
        "image": (required, trimmed.only_in("Pod")),
        "imagePullPolicy": one_of("Always", "IfNotPresent", "Never"),
        "terminationMessagePath": default("/dev/termination-log"),
        "terminationMessagePolicy": (default("File"), one_of("File", "FallbackToLogsOnError")),
        "resizePolicy": gated.until(32),
        "restartPolicyRules": gated.until(34),
    },
)
rules(
    "core.v1.Container",
    {
        _HANDLERS: (forbidden.when(_RUNS_ONCE), unchecked.when(_RUNS_ONCE)),
        "restartPolicy": (
            forbidden.when(~_INIT).until(33),
            one_of("Always").when(_INIT).until(33),
            one_of("Always", "OnFailure", "Never").since(34),
            required.when(has("restartPolicyRules")).since(34),
        ),
        "restartPolicyRules": (
            max_items(20),
            forbidden.when(_SIDECAR).until(35).lenient(),
            unchecked.when(_SIDECAR).until(35),
            unchecked.when(_INIT & ~has("restartPolicy")),
        ),
        "resizePolicy[].restartPolicy": (
            must("not be RestartContainer", lambda policy: policy.text != "RestartContainer")
            .when(_RUNS_ONCE)
            .since(36)
            .lenient()
        ),
    },
)
rules(
    "core.v1.EphemeralContainer",
    {
        f"{_HANDLERS} resources restartPolicy": forbidden,
        "ports resizePolicy restartPolicyRules": field_rule(
            "Must not be set, even to an empty list.",
            lambda items: None if items.json is None else [items.forbid()],
        ).even_if_absent(),
        f"{_HANDLERS} restartPolicyRules": unchecked,
        "volumeMounts[].subPath volumeMounts[].subPathExpr": forbidden,
    },
)
rules(
    "core.v1.ContainerRestartRule",
    {
        "action": (
            required,
            one_of("Restart").until(35).lenient(),
            one_of("Restart", "RestartAllContainers").since(36),
        ),
        "exitCodes": required,
        "exitCodes.operator": (not_empty, one_of("In", "NotIn")),
        "exitCodes.values": max_items(255),
    },
)


def _restarts_only_if_allowed(policy: Value) -> Iterator[Problem]:
    if policy.text != "NotRequired" and policy.up("PodSpec")["restartPolicy"].text == "Never":
        phrase = "must be NotRequired when the pod's restartPolicy is Never"
        yield policy.invalid(phrase, write="NotRequired")


rules(
    "core.v1.ContainerResizePolicy",
    {
        "resourceName": (required.at("^^"), one_of("cpu", "memory").at("^^")),
        "restartPolicy": (
            required.at("^^"),
            one_of("NotRequired", "RestartContainer").at("^^"),
            field_rule(
                "Must be NotRequired in a pod that never restarts.", _restarts_only_if_allowed
            ).at("^^"),
        ),
    },
)


@defaults(ANY_CONTAINER, "imagePullPolicy")
def pull_policy_from_tag(container: Value) -> None:
    """Defaults to Always for the tag latest or no tag, and otherwise to IfNotPresent."""
    if "imagePullPolicy" not in container:
        container["imagePullPolicy"].set(pull_policy(container["image"].text))


@prepare(ANY_CONTAINER, "restartPolicy", since=34, until=34, always=False)
def gated_restart_policy(container: Value) -> Iterator[Problem]:
    """Dropped but for a sidecar's, as its feature gate is off by default."""
    old = containers_of(container.up("PodSpec").old)
    if not is_sidecar(container) and all(is_sidecar(c) or "restartPolicy" not in c for c in old):
        yield from gated.action(container["restartPolicy"]) or ()


@check(ANY_CONTAINER, "resizePolicy")
def one_resize_policy_a_resource(container: Value) -> Iterator[Problem]:
    """No two items have the same resourceName."""
    first: dict[str, Value] = {}
    for name in (policy["resourceName"] for policy in container["resizePolicy"]):
        if first.setdefault(name.text, name) is not name:
            yield name.repeated(shown(name.text), at="^")


@check("core.v1.PodSpec", "containers[].name initContainers[].name ephemeralContainers[].name")
def distinct_container_names(spec: Value) -> Iterator[Problem]:
    """No two of a pod's containers have the same name, init and ephemeral ones included."""
    seen = set()
    for name in spec.each(
        "containers[].name", "initContainers[].name", "ephemeralContainers[].name"
    ):
        if name.text in seen:
            yield name.repeated()
        seen.add(name.text)


@check("core.v1.PodSpec", "ephemeralContainers[].targetContainerName")
def targets_exist(spec: Value) -> Iterator[Problem]:
    """Names one of the pod's containers or init containers."""
    names = {name.text for name in spec.each("containers[].name", "initContainers[].name")}
    for target in spec.each("ephemeralContainers[].targetContainerName"):
        if target.text not in names:
            yield target.invalid("must name a container or an init container")
