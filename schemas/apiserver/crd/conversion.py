"""How objects pass from one version to another: the strategy and its webhook.

The server's errors name these fields as v1beta1 laid them out.
"""

from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.messages import listed, refusal
from schemas.formats import dns1035_label_problems, dns_subdomain_problems
from schemas.formats.network import is_request_uri
from schemas.json_types import JsonObject, mapping, names, number, text
from schemas.problems import Problem

_AT = ("spec", "conversion")
_SERVER_NAMES = {
    "clientConfig": "spec.conversion.webhookClientConfig",
    "conversionReviewVersions": "spec.conversion.conversionReviewVersions",
}


def conversion_problems(spec: JsonObject) -> Iterator[Problem]:
    conversion = mapping(spec.get("conversion", {"strategy": "None"}))
    strategy, webhook = conversion.get("strategy"), mapping(conversion.get("webhook"))
    if strategy not in ("None", "Webhook"):
        yield refusal(codes.CONVERSION, "Set `strategy` to None or Webhook.", *_AT, "strategy")
    elif strategy == "Webhook" and spec.get("preserveUnknownFields"):
        message = "A conversion webhook needs pruning. Remove `spec.preserveUnknownFields`."
        yield refusal(codes.CONVERSION, message, *_AT, "strategy")
    for key, check in (("clientConfig", _client), ("conversionReviewVersions", _review_versions)):
        at, server = (*_AT, "webhook", key), _SERVER_NAMES[key]
        if strategy == "Webhook":
            yield from (problem.below(at, server) for problem in check(webhook))
        elif webhook.get(key, []) != []:
            message = f"`{key}` needs `strategy: Webhook`. Set that, or remove it."
            yield refusal(codes.CONVERSION, message, *at, server=server)


def _review_versions(webhook: JsonObject) -> Iterator[Problem]:
    versions, seen = names(webhook.get("conversionReviewVersions")), set()
    if "v1" not in versions and "v1beta1" not in versions:
        yield refusal(codes.CONVERSION, "List v1 or v1beta1 in `conversionReviewVersions`.")
    for index, version in enumerate(versions):
        if version in seen:
            yield refusal(codes.CONVERSION, f"`{version}` is listed twice.", index)
        elif faults := dns1035_label_problems(version):
            yield refusal(codes.CONVERSION, f"`{version}` {listed(faults)}.", index)
        seen.add(version)


def _client(webhook: JsonObject) -> Iterator[Problem]:
    client = mapping(webhook.get("clientConfig"))
    if ("url" in client) == ("service" in client):
        yield refusal(codes.CONVERSION, "Give `clientConfig` exactly one of `url` and `service`.")
    elif "service" in client:
        yield from _service(mapping(client["service"]))
    elif not _is_plain_https(text(client["url"])):
        message = "Write the URL as https://host[:port][/path], with no user, query or fragment."
        yield refusal(codes.CONVERSION, message, "url")


def _is_plain_https(url: str) -> bool:
    url, _, fragment = url.partition("#")
    url, _, query = url.partition("?")
    scheme, _, rest = url.partition("://")
    host = rest.partition("/")[0]
    is_plain = bool(host) and "@" not in host and not query and not fragment
    return scheme.lower() == "https" and is_plain and is_request_uri(url)


def _service(service: JsonObject) -> Iterator[Problem]:
    # The server reports each of these two under the other's name.
    for key, reported in (("name", "namespace"), ("namespace", "name")):
        if key not in service:
            message = f"Give the webhook's service a `{key}`."
            yield refusal(codes.CONVERSION, message, "service", key, server=f"service.{reported}")
    if not 0 < (number(service.get("port", 443)) or 0) < 2**16:
        yield refusal(codes.CONVERSION, "The port must be from 1 to 65535.", "service", "port")
    path = text(service.get("path"))
    first, *segments = path.removesuffix("/").split("/")
    if first or any(map(dns_subdomain_problems, segments)):
        message = (
            "The path must start with a slash, and each part of it may hold only lower-case "
            "letters, digits, '-' and '.'."
        )
        yield refusal(codes.CONVERSION, message, "service", "path")
