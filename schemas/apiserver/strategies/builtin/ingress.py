"""Ingress.

Upstream: k8s.io/kubernetes/pkg/apis/networking
"""

from collections.abc import Iterator
from dataclasses import replace

from schemas.apiserver.strategies.builtin.network_addresses import address_of
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    absolute_path,
    at_least_one_of,
    check,
    dns_label,
    dns_subdomain,
    equals,
    exactly_one_of,
    has,
    must,
    one_of,
    path_segment,
    port_name,
    port_number,
    required,
    rules,
    text_rule,
    unchecked,
    warning,
)
from schemas.apiserver.strategies.builtin.rules.walker import walker_for
from schemas.apiserver.strategies.builtin.service_metadata import (
    LETTER_FIRST_UNTIL,
    starts_with_letter,
)
from schemas.formats import dns_subdomain_problems
from schemas.problems import Problem, shown

_CLASS = "kubernetes.io/ingress.class"


def _host_problems(host: str) -> list[str]:
    if "*" not in host:
        return dns_subdomain_problems(host)
    if not host.startswith("*.") or "*" in host[1:]:
        return ["must have '*' only as the whole of its first label, as in *.example.com"]
    return dns_subdomain_problems(f"a{host[1:]}")


def _path_problems(path: str) -> list[str]:
    held = (each for each in ("//", "/./", "/../", "%2f", "%2F") if each in path)
    ends = (each for each in ("/.", "/..") if path.endswith(each))
    return [f"must not hold '{each}'" for each in held] + [f"must not end in '{e}'" for e in ends]


def _has_wildcard(rule: Value) -> bool:
    return "*" in rule["host"].text


def _has_bad_wildcard_rule(ingress: Value) -> bool:
    # The server asks this with the older rule for a Service's name.
    walker = walker_for(ingress.type, min(ingress.minor, LETTER_FIRST_UNTIL))
    wild = filter(_has_wildcard, ingress["spec.rules"])
    return any(walker.run("validate", each["http"]) for each in wild)


def _is_excused(rule: Value) -> bool:
    """Paths under a wildcard host once went unchecked, and still do once one of them is bad."""
    if not (rule.is_update and _has_wildcard(rule)):
        return False
    return rule.write.remembered(_is_excused, lambda: _has_bad_wildcard_rule(rule.root.old))


_host = text_rule("Must be a DNS subdomain, which may start with '*.'.", _host_problems)
_plain_path = text_rule("Must have no empty, '.' or '..' step, and no '%2F'.", _path_problems)
_is_compared = equals("pathType", "Exact", "Prefix")

rules(
    "networking.v1.IngressSpec",
    {"": at_least_one_of("rules", "defaultBackend"), "ingressClassName": dns_subdomain},
)
rules("networking.v1.IngressTLS", {"hosts[]": _host, "secretName": dns_subdomain.lenient()})
rules(
    "networking.v1.IngressRule",
    {
        "host": (_host, must("be a name, not an IP address", lambda v: not address_of(v.text))),
        "http": unchecked.when(Condition("an old wildcard rule is invalid", _is_excused)),
    },
)
rules("networking.v1.HTTPIngressRuleValue", {"paths": required})
rules(
    "networking.v1.HTTPIngressPath",
    {
        "pathType": (required, one_of("Exact", "Prefix", "ImplementationSpecific")),
        "path": (
            required.when(_is_compared),
            absolute_path.when(equals("pathType", "Exact", "Prefix", "ImplementationSpecific")),
            _plain_path.when(_is_compared),
        ),
        "backend": unchecked.when(~has("pathType")),
    },
)
rules(
    "networking.v1.IngressBackend",
    {
        "": (
            exactly_one_of("service", "resource", extra_at="^"),
            unchecked.when(has("service") & has("resource")),
        ),
        "resource.apiGroup": dns_subdomain,
        "resource.kind resource.name": (required, path_segment),
    },
)
rules(
    "networking.v1.IngressServiceBackend",
    {
        "name": (required, dns_label, starts_with_letter.lenient()),
        "port": (
            exactly_one_of("number", "name").at("^.^").even_if_absent(),
            unchecked.when(has("port.number") & has("port.name")),
        ),
    },
)
rules("networking.v1.ServiceBackendPort", {"name": port_name, "number": port_number})


@check("networking.v1.Ingress", "spec.ingressClassName", on="create")
def one_class(ingress: Value) -> Iterator[Problem]:
    """Must equal the annotation kubernetes.io/ingress.class, if a new Ingress has both."""
    annotation, name = ingress["metadata.annotations"][_CLASS], ingress["spec.ingressClassName"]
    if annotation.is_set and name.is_set and annotation.text != name.text:
        phrase = f"when spec.ingressClassName is another class, {shown(name.text)}"
        yield replace(annotation.forbid(phrase), server_path=f"annotations.{_CLASS}")


@warning("networking.v1.Ingress", "metadata.annotations", on="create")
def class_annotation(ingress: Value) -> Iterator[Problem]:
    """The server warns of kubernetes.io/ingress.class without spec.ingressClassName."""
    annotation = ingress["metadata.annotations"][_CLASS]
    if annotation.is_set and not ingress["spec.ingressClassName"].is_set:
        yield annotation.warn("is deprecated", fix="Name the class in spec.ingressClassName")
