"""One schema with a field of every kind, a value for it, and a table of expressions over them."""

import re
from pathlib import Path

from schemas.cel import Rules
from tests.conformance.apiserver import LIVE_RELEASE
from tests.samples import PRESERVE, obj

FIXTURES = Path(__file__).parent / "fixtures"
RULES = "x-kubernetes-validations"
INTEGER, TEXT = {"type": "integer"}, {"type": "string", "maxLength": 20}


def array(items, most=5, kind=None, keys=None):
    extras = {"maxItems": most, "x-kubernetes-list-type": kind, "x-kubernetes-list-map-keys": keys}
    return {"type": "array", "items": items} | {k: v for k, v in extras.items() if v is not None}


def mapping(values, most=4):
    return {"type": "object", "additionalProperties": values, "maxProperties": most}


def formatted(name):
    return {"type": "string", "format": name}


PORT = obj(name=TEXT, port=INTEGER, tags=array(TEXT, 3)) | {"required": ["name"]}
PORTS = [{"name": "a", "port": 80, "tags": ["x"]}, {"name": "b", "port": 81, "tags": []}]
FIELDS = {
    "i": (INTEGER, 7),
    "d": ({"type": "number"}, 2.5),
    "whole": ({"type": "number"}, 3),
    "b": ({"type": "boolean"}, True),
    "s": (TEXT, "héllo wörld"),
    "long": ({"type": "string"}, "a,b,c " * 9),
    "mode": ({"type": "string", "enum": ["fast", "thorough-and-slow"]}, "fast"),
    "data": (formatted("byte") | {"maxLength": 40}, "aGVsbG8="),
    "day": (formatted("date"), "2024-02-29"),
    "time": (formatted("date-time"), "2024-03-10T09:30:15.25+01:00"),
    "wait": (formatted("duration"), "1h30m"),
    "days": (formatted("duration"), "3 days"),
    "count": ({"x-kubernetes-int-or-string": True}, 5),
    "share": ({"x-kubernetes-int-or-string": True, "maxLength": 9}, "50%"),
    "ints": (array(INTEGER), [3, 1, 2]),
    "words": (array(TEXT), ["b", "a", "cc"]),
    "none": (array(INTEGER), []),
    "many": (array(INTEGER, None), [1, 2]),
    "holes": (array(INTEGER | {"nullable": True}), [1, None]),
    "set": (array(TEXT, kind="set"), ["a", "b"]),
    "reals": (array({"type": "number"}, kind="set"), [1, 2.5]),
    "grid": (array(array(INTEGER, 2)), [[1, 2], [3]]),
    "ports": (array(PORT, kind="map", keys=["name"]), PORTS),
    "labels": (mapping(TEXT), {"a.b/c": "x"}),
    "inner": (
        obj(n=INTEGER, at=formatted("date"), by=mapping(array(TEXT, 2)), namespace=TEXT),
        {"n": 1, "at": "2020-01-01", "by": {"k": ["v"]}, "namespace": "ns"},
    ),
    "a-b.c/d__e": (INTEGER, 4),
    "if": (INTEGER, 5),
    "empty": (TEXT | {"nullable": True}, None),
    "free": (PRESERVE, {"any": 1}),
    "open": (obj(n=INTEGER) | PRESERVE, {"n": 1, "extra": [1]}),
    "pod": (
        {"type": "object", "x-kubernetes-embedded-resource": True} | PRESERVE,
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}},
    ),
}
SCHEMA = obj(**{name: schema for name, (schema, _) in FIELDS.items()}, absent=INTEGER)
VALUE = {name: value for name, (_, value) in FIELDS.items()}
# The words after these come from Go's own parsers, and ours may differ.
GO_WORDING = re.compile(r"(ParseAddr\(|parse \"|invalid qualifier type|to ref.Val).*")


def table():
    lines = (FIXTURES / "expressions.txt").read_text(encoding="utf-8").splitlines()
    return [
        each for line in lines if not line.startswith("#") for each in line.split(" ;; ") if each
    ]


def probe(expression):
    """A rule that fails with the expression's error, or with its value as the message."""
    return {
        "rule": f"[{expression}].size() == 0",
        "message": "unprintable",
        "messageExpression": f"'=%s'.format([[{expression}]])",
    }


def comparable(message):
    if message.startswith("rule compile error"):
        return "does not compile"
    return GO_WORDING.sub(r"\1", message.removesuffix(" evaluating rule: unprintable"))


def outcome(expression, release=LIVE_RELEASE):
    rules = Rules(obj(it=SCHEMA | {RULES: [probe(expression)]}))
    (violation,) = rules.validate({"it": VALUE}, {"it": VALUE}, ratchet=False, release=release)
    return comparable(violation.message)
