"""Adds to the OpenAPI document what the middleware does, which no view knows of."""

from django.conf import settings

from explorer.access import policy
from explorer.api.replies import REFUSAL
from schemas.json_types import JsonObject, mapping

_TOKEN = {
    "type": "http",
    "scheme": "bearer",
    "description": "From the account page or `crd-explorer token create`.",
}


def describe_access(result: JsonObject, **_: object) -> JsonObject:
    """A drf-spectacular hook that adds the token scheme and the middleware's refusals."""
    components = mapping(result.setdefault("components", {}))
    mapping(components.setdefault("schemas", {}))["Refusal"] = REFUSAL
    if settings.LOGIN:
        components["securitySchemes"] = {"token": _TOKEN}
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for path, operations in mapping(result["paths"]).items():
        for method, written in mapping(operations).items():
            operation = mapping(written)
            refusals = {
                "422": "Past the limit on a request's time.",
                "429": "Past the limit on requests. See Retry-After.",
                "503": "The server is busy, or the catalog is not available.",
            }
            if method.upper() not in policy.SAFE_METHODS:
                refusals |= {"403": "Sent by another site.", "413": "Past the limit on uploads."}
            if settings.LOGIN:
                refusals["401"] = "The token is missing, unknown or revoked."
                is_open = not policy.needs_user(method.upper(), path)
                operation["security"] = [{"token": []}, {}] if is_open else [{"token": []}]
            for status, meaning in refusals.items():
                reply: JsonObject = {"description": meaning, "content": content}
                mapping(operation["responses"]).setdefault(status, reply)
    return result
