"""What a pod's operating system rules out, and the options of Windows containers.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation
"""

import re
from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.pod_containers import containers_of
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    check,
    dns_subdomain,
    equals,
    forbidden,
    max_length,
    must,
    one_of,
    required,
    rules,
    text_rule,
)
from schemas.formats.names import byte_length
from schemas.problems import Problem

WINDOWS = equals("os.name", "windows")

_HOST_PROCESS = "securityContext.windowsOptions.hostProcess"

_HOST_LABEL = "[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?"
_DOMAIN = re.compile(rf'(?!\.)[^\\/:*?"<>|]{{1,15}}|{_HOST_LABEL}(?:\.{_HOST_LABEL})*')
_USER = re.compile(r'(?![. ]+\Z)[^"/\\:;|=,+*?<>@\[\]]+')


def _runs_on(system: str) -> Condition:
    return Condition(
        f"the pod's os.name is {system}", lambda part: part.up("PodSpec")["os.name"].text == system
    )


_not_on_windows = forbidden.when(_runs_on("windows"))


def _user_name_problems(text: str) -> Iterator[str]:
    domain, has_domain, user = text.rpartition("\\")
    if re.search(r"[\x00-\x1f\x7f]", text):
        yield "must not hold control characters"
    if has_domain and (byte_length(domain) > 255 or not _DOMAIN.fullmatch(domain)):
        yield "must have a NetBIOS or DNS name before its one backslash"
    if byte_length(user) > 104 or not _USER.fullmatch(user):
        yield (
            "must have a user of 1 to 104 bytes, with more than dots and spaces, "
            'and none of "/:;|=,+*?<>@[]'
        )


rules(
    "core.v1.PodOS",
    {"name": (required, one_of("linux", "windows").at("^"))},
)
rules(
    "core.v1.PodSpec",
    {"hostIPC hostPID hostUsers resources shareProcessNamespace": forbidden.when(WINDOWS)},
)
rules(
    "core.v1.PodSecurityContext core.v1.SecurityContext",
    {
        "windowsOptions": forbidden.when(_runs_on("linux")),
        "appArmorProfile runAsGroup runAsUser seLinuxOptions seccompProfile": _not_on_windows,
    },
)
rules(
    "core.v1.PodSecurityContext",
    {
        "fsGroup fsGroupChangePolicy seLinuxChangePolicy": _not_on_windows,
        "supplementalGroupsPolicy sysctls": _not_on_windows,
    },
)
rules(
    "core.v1.SecurityContext",
    {
        "allowPrivilegeEscalation capabilities privileged": _not_on_windows,
        "procMount readOnlyRootFilesystem": _not_on_windows,
    },
)
rules(
    "core.v1.WindowsSecurityContextOptions",
    {
        "gmsaCredentialSpecName": dns_subdomain,
        "gmsaCredentialSpec": (must("not be empty", bool), max_length(64 * 1024)),
        "runAsUserName": text_rule(
            "Must be a Windows user's name, after an optional domain and backslash.",
            _user_name_problems,
        ),
    },
)


@check("core.v1.PodSecurityContext", "supplementalGroups", when=_runs_on("windows"))
def no_groups_on_windows(context: Value) -> Iterator[Problem]:
    """Must not be set, even to an empty list."""
    yield context["supplementalGroups"].forbid("when the pod's os.name is windows")


@check("core.v1.SecurityContext", "windowsOptions.hostProcess")
def host_process_as_the_pod(context: Value) -> Iterator[Problem]:
    """Must equal the pod's hostProcess, if both are set."""
    own, of_pod = context["windowsOptions.hostProcess"], context.up("PodSpec")[_HOST_PROCESS]
    if own.is_set and of_pod.is_set and own.json != of_pod.json:
        yield own.invalid("must equal the pod's hostProcess", write=bool(of_pod))


@check("core.v1.WindowsSecurityContextOptions", "hostProcess")
def host_processes_go_together(options: Value) -> list[Problem]:
    """If one container is a host process, all are, and hostNetwork is true."""
    spec = options.up("PodSpec")
    return spec.write.remembered("host processes", lambda: list(_host_process_problems(spec)))


def _host_process_problems(spec: Value) -> Iterator[Problem]:
    flags = [each[_HOST_PROCESS] for each in containers_of(spec)]
    in_effect = [bool(flag if flag.is_set else spec[_HOST_PROCESS]) for flag in flags]
    if any(in_effect) and not all(in_effect):
        yield spec.refuse("has host processes and other containers, which cannot share a pod")
    if any(in_effect) and not spec["hostNetwork"]:
        yield spec["hostNetwork"].refuse("must be true for host processes", write=True)
