"""Probes and lifecycle hooks.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation
"""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.pod_containers import ANY_CONTAINER, containers_of
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    at_least,
    check,
    default,
    exactly_one_of,
    forbidden,
    gated,
    has,
    matches,
    non_negative,
    one_of,
    port_number,
    port_number_or_name,
    positive,
    prepare,
    required,
    rules,
    unchecked,
)
from schemas.problems import Problem

_READINESS = Condition(
    "it is a readiness probe",
    lambda probe: probe.key == "readinessProbe",
    "it is a liveness or startup probe",
)
_LINUX_SIGNALS = (
    "SIG(ABRT|ALRM|BUS|CHLD|CLD|CONT|FPE|HUP|ILL|INT|IOT?|KILL|PIPE|POLL|PROF|PWR|QUIT|SEGV|STKFLT"
    "|STOP|SYS|TERM|TRAP|TSTP|TTIN|TTOU|URG|USR[12]|VTALRM|WINCH|XCPU|XFSZ"
    r"|RTMIN(\+([1-9]|1[0-5]))?|RTMAX(-([1-9]|1[0-4]))?)"
)
_SIGNALS = {
    "linux": matches(_LINUX_SIGNALS, "be a Linux signal, such as SIGTERM"),
    "windows": one_of("SIGKILL", "SIGTERM"),
}

for _type, _last in (("core.v1.Probe", "grpc"), ("core.v1.LifecycleHandler", "sleep")):
    # The server looks only into the first action that it finds.
    rules(
        _type,
        {
            "": exactly_one_of("exec", "httpGet", "tcpSocket", _last),
            "httpGet": unchecked.when(has("exec")),
            "tcpSocket": unchecked.when(has("exec") | has("httpGet")),
            _last: unchecked.when(has("exec") | has("httpGet") | has("tcpSocket")),
        },
    )

rules(
    "core.v1.Probe",
    {
        "initialDelaySeconds": non_negative,
        "timeoutSeconds": (default(1), non_negative),
        "periodSeconds": (default(10), non_negative),
        "successThreshold": (default(1), non_negative, one_of(1).when(~_READINESS)),
        "failureThreshold": (default(3), non_negative),
        "terminationGracePeriodSeconds": (positive, forbidden.when(_READINESS)),
    },
)
rules("core.v1.LifecycleHandler", {"sleep": gated.until(29)})
rules("core.v1.ExecAction", {"command": required})
rules(
    "core.v1.HTTPGetAction",
    {
        "path": default("/"),
        "port": port_number_or_name,
        "scheme": (default("HTTP"), one_of("HTTP", "HTTPS")),
        "httpHeaders[].name": (
            matches("[-A-Za-z0-9]+", "hold only letters, digits and '-'").even_if_absent().at("^^")
        ),
        "protocol": gated.since(37),
    },
)
rules("core.v1.TCPSocketAction", {"port": port_number_or_name})
rules(
    "core.v1.GRPCAction",
    {"port": (required, port_number), "service": default(""), "mode": gated.since(37)},
)
rules(
    "core.v1.SleepAction",
    {
        "seconds": (
            at_least(1).even_if_absent().at("^").until(32).lenient(),
            non_negative.at("^"),
        )
    },
)


@check("core.v1.SleepAction", "seconds", always=True)
def sleep_fits_grace_period(sleep: Value) -> Iterator[Problem]:
    """Must be at most the pod's terminationGracePeriodSeconds."""
    seconds, most = sleep["seconds"], sleep.up("PodSpec")["terminationGracePeriodSeconds"].number
    if seconds.number > most:
        phrase = f"must be at most the pod's terminationGracePeriodSeconds, {most}"
        yield seconds.invalid(phrase, at="^", code=codes.OUT_OF_RANGE)


@prepare(ANY_CONTAINER, "lifecycle.stopSignal", since=33, always=False)
def gated_stop_signal(container: Value) -> Iterator[Problem]:
    """Dropped, as its feature gate is off by default."""
    lifecycle = container["lifecycle"]
    if "stopSignal" not in lifecycle:
        return
    if not any("stopSignal" in old["lifecycle"] for old in containers_of(container.up().old)):
        yield from gated.action(lifecycle["stopSignal"]) or ()
        if len(lifecycle) == 0:
            lifecycle.drop()


@check("core.v1.Lifecycle", "stopSignal", since=33)
def stop_signal_of_os(lifecycle: Value) -> Iterator[Problem]:
    """Needs the pod's os.name, and must be one of that system's signals."""
    signal, system = lifecycle["stopSignal"], lifecycle.up("PodSpec")["os"]
    if not system.is_set:
        yield signal.forbid("unless the pod's os.name is")
    elif rule := _SIGNALS.get(system["name"].text):
        yield from rule.action(signal) or ()
