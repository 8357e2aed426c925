"""What pruning leaves of a field, as far as its schema tells. Several rules ask."""

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import EMBEDDED, PRESERVE


def keeps_unknown_fields(field: WrittenSchema) -> bool:
    """Whether undeclared fields are stored. A list that preserves does so for its items too."""
    while not field.keywords.get(PRESERVE):
        if field.parent is None or field.steps != ("items",):
            return False
        field = field.parent
    return True


def is_emptied(field: WrittenSchema) -> bool:
    """Whether an object is always stored as {}, and `maxProperties: 0` does not say it is meant."""
    schema = field.keywords
    if schema.get("properties") or "additionalProperties" in schema or EMBEDDED in schema:
        return False
    is_open = schema.get("type") == "object" and schema.get("maxProperties") != 0
    return is_open and not keeps_unknown_fields(field)
