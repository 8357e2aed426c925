"""A pod's host name, DNS settings and hosts file.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation
"""

import re
from collections.abc import Iterator

from schemas import formats
from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.network_addresses import (
    WARNS_SINCE,
    ip_problems,
    ip_warnings,
)
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Rule,
    Value,
    check,
    default,
    dns_label,
    dns_subdomain,
    equals,
    field_rule,
    forbidden,
    gated,
    max_items,
    max_length,
    must,
    one_of,
    reported_as,
    required,
    rules,
    text_rule,
    unchecked,
    unique,
)
from schemas.formats.names import byte_length
from schemas.problems import Problem

_LABEL = "_?[a-z0-9]++(?:[-_]++[a-z0-9]++)*+"
_SEARCH_DOMAIN = re.compile(rf"\.|(?=.{{1,253}}\.?\Z){_LABEL}(?:\.{_LABEL})*+\.?")
_LONGEST_SEARCH_LINE = 2048

_OWN_DNS = equals("dnsPolicy", "None")
_NO_SERVERS = Condition("it has no nameservers", lambda spec: not spec["dnsConfig.nameservers"])
_address = (
    field_rule("Must be an IP address.", ip_problems),
    Rule("The server warns unless it is spelled canonically.", "warn", ip_warnings).since(
        WARNS_SINCE
    ),
)

rules(
    "core.v1.PodSpec",
    {
        # A StatefulSet gives its Pods both.
        "hostname subdomain": dns_label.not_in("StatefulSet"),
        "hostnameOverride": (
            gated.until(34),
            dns_subdomain,
            max_length(64),
            forbidden.when(equals("setHostnameAsFQDN", True) | equals("hostNetwork", True)),
        ),
        "dnsPolicy": (
            default("ClusterFirst"),
            one_of("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"),
        ),
        "dnsConfig": (required.when(_OWN_DNS), unchecked.when(_OWN_DNS & _NO_SERVERS)),
        "dnsConfig.nameservers": required.when(_OWN_DNS),
        "hostAliases": unique("ip").as_warning(),
        "hostAliases[] hostAliases[].hostnames[]": reported_as("^").until(29),
    },
)
rules(
    "core.v1.HostAlias",
    {"ip": (required, *_address), "hostnames[]": dns_subdomain},
)
rules(
    "core.v1.PodDNSConfig",
    {
        "nameservers": max_items(3),
        "nameservers[]": _address,
        "searches": max_items(32),
        "searches[]": (
            text_rule(
                "Must be a DNS subdomain, which may end in '.'.",
                lambda domain: formats.dns_subdomain_problems(domain.removesuffix(".")),
            )
            .until(32)
            .lenient(),
            must(
                "be '.' or a lower-case domain, which may hold '_' and end in '.'",
                lambda domain: _SEARCH_DOMAIN.fullmatch(domain.text),
            ).since(33),
        ),
        "options[].name": required.at("^"),
    },
)


@check("core.v1.PodDNSConfig", "searches")
def searches_fit_one_line(config: Value) -> Iterator[Problem]:
    """All of them, with spaces between, fit 2,048 bytes."""
    searches = config["searches"]
    if (size := byte_length(" ".join(searches.texts))) > _LONGEST_SEARCH_LINE:
        phrase = f"takes {size:,} bytes with spaces between, and may take {_LONGEST_SEARCH_LINE:,}"
        yield searches.refuse(phrase, code=codes.TOO_LONG)
