"""MutatingWebhookConfiguration and ValidatingWebhookConfiguration.

Upstream: k8s.io/kubernetes/pkg/apis/admissionregistration
"""

import re
from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    between,
    check,
    default,
    dns1035_label,
    exactly_one_of,
    field_rule,
    has,
    label_key,
    max_items,
    must,
    not_empty,
    one_of,
    port_number,
    required,
    rules,
    text_rule,
    unchecked,
    unique,
    warning,
)
from schemas.formats import dns_subdomain_problems
from schemas.formats.network import is_request_uri
from schemas.problems import Problem, shown

_GROUP = "admissionregistration.v1"
_CONFIGURATIONS = f"{_GROUP}.MutatingWebhookConfiguration {_GROUP}.ValidatingWebhookConfiguration"
_RULE = f"{_GROUP}.RuleWithOperations"
_URL = re.compile(r"(?s)(?:([^:/?#]*)://([^/?#]*))?([^?#]*)\??([^#]*)#?(.*)")
# The first releases whose Go takes only IPv6 in brackets, and only one port after a host.
_IPV6_ONLY_SINCE, _ONE_PORT_SINCE = 34, 36
# The resources that are answered and not stored, which no webhook is called for from 1.37.
_REVIEWS = {
    "authentication.k8s.io": ("selfsubjectreviews", "tokenreviews"),
    "authorization.k8s.io": (
        "localsubjectaccessreviews",
        "selfsubjectaccessreviews",
        "selfsubjectrulesreviews",
        "subjectaccessreviews",
    ),
}


def _name_problems(name: str) -> list[str]:
    too_short = ["must have three or more parts, as check.example.com has"]
    return dns_subdomain_problems(name) or (too_short if name.count(".") < 2 else [])


def _path_problems(path: str) -> list[str]:
    if path in ("", "/"):
        return []
    if not path.startswith("/"):
        return ["must start with '/'"]
    steps = path[1:].removesuffix("/").split("/")
    bad = (step for step in steps if dns_subdomain_problems(step))
    return [f"must have a DNS subdomain as each step, and {shown(step)} is none" for step in bad][
        :1
    ]


def _is_host(host: str, minor: int) -> bool:
    if minor < _IPV6_ONLY_SINCE:
        host = re.sub(r"^\[[-\w.:%]*\]", "a", host)
    is_one_port = minor < _ONE_PORT_SINCE or "[" in host or host.count(":") < 2
    return is_one_port and is_request_uri(f"https://{host}")


def _url_problems(url: Value) -> Iterator[Problem]:
    # It is not quoted, as it may hold a password or a token.
    found = _URL.fullmatch(url.text)
    scheme, host, path, query, fragment = found.groups("") if found else ("",) * 5
    if scheme.lower() != "https" or not host:
        yield url.refuse("must start with https:// and a host")
    elif "@" in host or query or fragment:
        yield url.refuse("must have no user, query or fragment")
    elif not (_is_host(host, url.minor) and is_request_uri(path or "/")):
        yield url.refuse("is not a valid URL")


def _has_same_conditions(place: Value) -> bool:
    """Whether an update leaves the match conditions of all webhooks as they were."""
    listed = place.root["webhooks"]
    return len(listed) == len(listed.old) and place.write.remembered(
        _has_same_conditions, lambda: not any(each["matchConditions"].changed for each in listed)
    )


_not_static = must("not end in .static.k8s.io", lambda v: not v.text.endswith(".static.k8s.io"))
_star_alone = must("have nothing beside '*'", lambda items: len(items) < 2 or "*" not in items)
_known_version = must("have v1 or v1beta1", lambda items: "v1" in items or "v1beta1" in items)
_has_no_side_effects = one_of("None", "NoneOnDryRun")

rules(
    _CONFIGURATIONS,
    {
        "metadata.name": (_not_static.on("create").since(37), _not_static.as_warning().since(36)),
        # These kinds take a finalizer with no domain.
        "metadata": unchecked,
        "webhooks": unique("name").lenient(),
    },
)
rules(
    f"{_GROUP}.MutatingWebhook {_GROUP}.ValidatingWebhook",
    {
        "name": (
            required,
            text_rule("Must be a DNS subdomain of three or more parts.", _name_problems),
        ),
        "admissionReviewVersions": (required, unique(), _known_version.lenient()),
        "admissionReviewVersions[]": dns1035_label,
        "failurePolicy": (default("Fail"), one_of("Fail", "Ignore")),
        "matchPolicy": (default("Equivalent"), one_of("Equivalent", "Exact")),
        "namespaceSelector objectSelector": default({}),
        "sideEffects": (required, _has_no_side_effects.lenient()),
        "timeoutSeconds": (default(10), between(1, 30)),
        "matchConditions": (
            unchecked.when(Condition("an update changes none", _has_same_conditions)),
            max_items(64),
            unique("name"),
        ),
    },
)
rules(
    f"{_GROUP}.MutatingWebhook",
    {"reinvocationPolicy": (default("Never"), one_of("Never", "IfNeeded"))},
)
rules(f"{_GROUP}.MatchCondition", {"name": (required, label_key), "expression": required})
rules(
    f"{_GROUP}.WebhookClientConfig",
    {
        "": (
            exactly_one_of("service", "url", extra_at="^"),
            unchecked.when(has("service") & has("url")),
        ),
        "url": field_rule("Must be an https URL with no user, query or fragment.", _url_problems),
    },
)
rules(
    f"{_GROUP}.ServiceReference",
    {
        # The server has these two the wrong way round.
        "name": required.at("^.namespace"),
        "namespace": required.at("^.name"),
        "port": (default(443), port_number),
        "path": text_rule("Must start with '/', and each step be a DNS subdomain.", _path_problems),
    },
)
rules(
    _RULE,
    {
        "operations apiGroups apiVersions": (required, _star_alone),
        "operations[]": one_of("CREATE", "UPDATE", "DELETE", "CONNECT", "*"),
        "resources": required,
        "apiVersions[] resources[]": not_empty,
        "scope": (default("*"), one_of("Cluster", "Namespaced", "*")),
    },
)


@check(_RULE, "resources")
def no_overlap(rule: Value) -> Iterator[Problem]:
    """Has nothing that a wildcard such as `*`, `*/*`, `pods/*` or `*/scale` covers already."""
    resources, earlier = rule["resources"], set[str]()
    for each in resources:
        resource, slash, subresource = each.text.partition("/")
        if slash and (covering := sorted(earlier & {f"{resource}/*", f"*/{subresource}"})):
            yield each.forbid(f"after {covering[0]}, which covers it")
        earlier.add(each.text)
    # The server looks only at the last of those with no subresource.
    whole = [each for each in resources.texts if each and "/" not in each]
    if "*/*" in resources and len(resources) > 1:
        yield resources.invalid("must have nothing beside '*/*'")
    elif "*" in whole and whole[-1] != "*":
        yield resources.invalid("must have only subresources beside '*'")


@check(_CONFIGURATIONS, "webhooks[].matchConditions[].expression")
def conditions_compile(configuration: Value) -> Iterator[Problem]:
    """Must be a CEL expression that gives a bool. It can read object, oldObject, request and
    authorizer.
    """
    path = "webhooks[].matchConditions[].expression"
    expressions = configuration.each(path)
    if expressions and not _has_same_conditions(configuration):
        # CEL is slow to load, and few objects need it.
        from schemas.apiserver.strategies.builtin.webhook_conditions.compiler import (
            compile_problems,
        )

        stored = {each.text for each in configuration.old.each(path)}
        for each in expressions:
            yield from compile_problems(each, stored)


@warning(_RULE, "resources", since=37)
def excluded_resources(rule: Value) -> Iterator[Problem]:
    """The server warns of reviews such as tokenreviews, for which it calls no webhook."""
    groups, resources = rule["apiGroups"], rule["resources"]
    excluded = {name for group in groups.texts for name in _REVIEWS.get(group, ())}
    for each in resources if "*" not in resources else ():
        if each.text in excluded:
            yield each.warn(f"has no effect, as no webhook is called for {each.text}")
