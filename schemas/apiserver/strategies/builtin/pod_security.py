"""Security contexts, and the namespaces that a pod shares with its host.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation
"""

import re
from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.pod_containers import containers_of
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    between,
    check,
    equals,
    field_rule,
    forbidden,
    gated,
    matches,
    max_length,
    must,
    one_of,
    prepare,
    required,
    rules,
    unique,
)
from schemas.problems import Problem

_SYSCTL = "[a-z0-9]++(?:(?:[-_]++|[./])[a-z0-9]++)*+"
# The sysctls that belong to each namespace that a pod can share with its host.
_NAMESPACED = {
    "hostNetwork": re.compile(r"net[./].*"),
    "hostIPC": re.compile(
        r"fs([./])mqueue\1.*|kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)"
    ),
}

_OWN_USERS = Condition("hostUsers is false", lambda spec: spec["hostUsers"].json is False)
_NO_ESCALATION = Condition(
    "allowPrivilegeEscalation is false",
    lambda context: context["allowPrivilegeEscalation"].json is False,
)
_id = between(0, 2**31 - 1)
_no_sys_admin = must("not be CAP_SYS_ADMIN", lambda name: name.text != "CAP_SYS_ADMIN").at("^^^")


def _not_the_hosts(name: Value) -> Iterator[Problem]:
    spec = name.up("PodSpec")
    for flag, names in _NAMESPACED.items():
        if spec[flag] and names.fullmatch(name.text.partition("*")[0]):
            yield name.invalid(f"must not be set when {flag} is true, as it would be the host's")


rules(
    "core.v1.PodSpec",
    {
        "hostUsers": gated.until(32),
        "hostNetwork": (
            forbidden.when(_OWN_USERS).until(34),
            forbidden.when(_OWN_USERS).since(35).lenient(),
        ),
        "hostPID": forbidden.when(_OWN_USERS).at("^.HostPID"),
        "hostIPC": forbidden.when(_OWN_USERS).at("^.HostIPC"),
        "containers[].volumeDevices initContainers[].volumeDevices "
        "ephemeralContainers[].volumeDevices": forbidden.when(_OWN_USERS).since(34).lenient(),
        "shareProcessNamespace": (
            one_of(False)
            .when(equals("hostPID", True))
            .at("^.securityContext.shareProcessNamespace")
            .until(36),
            one_of(False).when(equals("hostPID", True)).since(37),
        ),
    },
)
rules(
    "core.v1.PodSecurityContext",
    {
        "runAsUser runAsGroup fsGroup supplementalGroups[]": _id,
        "fsGroupChangePolicy": one_of("OnRootMismatch", "Always"),
        "supplementalGroupsPolicy": (gated.until(32), one_of("Merge", "Strict")),
        "seLinuxChangePolicy": (gated.until(32), one_of("Recursive", "MountOption")),
        "sysctls": unique("name"),
    },
)
rules(
    "core.v1.Sysctl",
    {
        "name": (
            required,
            max_length(253),
            matches(_SYSCTL, "be lower-case words parted by '.' or '/', as net.core.somaxconn"),
            field_rule(
                "Must not belong to a namespace that the pod shares with its host.", _not_the_hosts
            ).lenient(),
        )
    },
)
rules(
    "core.v1.SecurityContext",
    {
        "runAsUser runAsGroup": _id,
        "procMount": one_of("Default", "Unmasked"),
        "privileged": one_of(False).when(_NO_ESCALATION).at("^"),
        "capabilities.add[]": (
            _no_sys_admin.when(_NO_ESCALATION).until(36),
            _no_sys_admin.when(_NO_ESCALATION).since(37).lenient(),
        ),
    },
)


@check("core.v1.PodSecurityContext", "seLinuxChangePolicy", until=36)
def gated_mount_option(context: Value) -> Iterator[Problem]:
    """MountOption needs a feature gate that is off by default, or an old value of this field."""
    policy = context["seLinuxChangePolicy"]
    if policy.text == "MountOption" and not policy.old.is_set:
        phrase = (
            f"must be Recursive, as the SELinuxMount gate is off by default in 1.{policy.minor}"
        )
        yield policy.invalid(phrase, write="Recursive")


@prepare("core.v1.SecurityContext", "procMount", until=32, always=False)
def gated_proc_mount(context: Value) -> Iterator[Problem]:
    """Becomes Default, as its feature gate is off by default."""
    old = (each["securityContext.procMount"] for each in containers_of(context.up("PodSpec").old))
    is_in_use = any(each.is_set and each.text != "Default" for each in old)
    if context["procMount"].text != "Default" and not is_in_use:
        yield from gated.action(context["procMount"]) or ()
        context["procMount"].set("Default")


@check("core.v1.SecurityContext", "procMount", since=30)
def unmasked_needs_own_users(context: Value) -> Iterator[Problem]:
    """Unmasked needs the pod's hostUsers to be false."""
    mount = context["procMount"]
    if mount.text == "Unmasked" and not _OWN_USERS.holds(context.up("PodSpec")):
        yield mount.refuse(
            "is Unmasked, which needs hostUsers: false", fix="Set hostUsers to false"
        )
