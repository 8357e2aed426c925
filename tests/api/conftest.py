import functools

import jsonschema
import pytest
from drf_spectacular.generators import SchemaGenerator


@functools.cache
def documented_paths():
    return SchemaGenerator().get_schema(public=True)["paths"]


def with_null_types(schema):
    """OpenAPI 3.0's `nullable`, as JSON Schema says it."""
    if isinstance(schema, list):
        return [with_null_types(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    converted = {key: with_null_types(value) for key, value in schema.items()}
    return {"anyOf": [converted, {"type": "null"}]} if schema.get("nullable") is True else converted


@pytest.fixture
def api(client, db):
    """Calls the API, and holds the reply to its status and to the OpenAPI document."""

    def call(method, route, data=None, status=200, multipart=False):
        as_json = {} if multipart or method == "get" else {"content_type": "application/json"}
        reply = getattr(client, method)(f"/api/v1/{route}", {} if data is None else data, **as_json)
        assert reply.status_code == status, reply.content
        match = reply.resolver_match
        path = "/" + match.route.replace("<str:", "{").replace("<uuid:", "{").replace(">", "}")
        documented = documented_paths()[path][method]["responses"][str(status)]
        schema = documented["content"]["application/json"]["schema"]
        jsonschema.validate(reply.json(), with_null_types(schema))
        return reply.json()

    return call
