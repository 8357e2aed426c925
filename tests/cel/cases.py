"""Schemas for `check_rules`, and objects for `Rules`, with what the API server says of each."""

from tests.cel.subject import INTEGER, PORT, RULES, TEXT, array, formatted, mapping
from tests.samples import PRESERVE, STRING, obj


def ruled(schema, *rules):
    return schema | {RULES: [{"rule": each} if isinstance(each, str) else each for each in rules]}


def on_spec(**rule):
    return obj(spec=ruled(obj(n=INTEGER, labels=mapping(TEXT), **{"a.b": INTEGER}), rule))


def wrong(*fields):
    return [(f"properties[spec].{RULES}[0].{field}",) for field in fields]


SEARCH = "self.all(x, x.contains('needle'))"
NAME = "self.metadata.name.contains(self.metadata.name)"
SHORT_NAME = obj(name=TEXT, generateName=TEXT)
ITEM = f"properties[spec].items.{RULES}[0].rule"
OVER = "more than 100x"

# A schema, and the paths of the server's errors, each with the factor of a cost.
VERDICTS = {
    "good": (
        on_spec(rule="self.n > 0", fieldPath=".labels['x.y']", reason="FieldValueRequired"),
        [],
    ),
    "quoted field": (on_spec(rule="true", fieldPath="['a.b']"), []),
    "no rule": (on_spec(rule=" "), wrong("rule")),
    "blank message": (on_spec(rule="true", message=" "), wrong("message")),
    "two-line message": (on_spec(rule="true", message="a\nb"), wrong("message")),
    "two-line rule": (on_spec(rule="true &&\ntrue"), wrong("message")),
    "blank wording": (on_spec(rule="true", messageExpression=" "), wrong("messageExpression")),
    "number wording": (on_spec(rule="true", messageExpression="1"), wrong("messageExpression")),
    "a faulty field hides syntax": (on_spec(rule="1 +", reason="Nope"), wrong("reason")),
    "unknown field": (on_spec(rule="true", fieldPath=".m"), wrong("fieldPath")),
    "no dot": (on_spec(rule="true", fieldPath="n"), wrong("fieldPath")),
    "blank path": (on_spec(rule="true", fieldPath=" "), wrong("fieldPath", "fieldPath")),
    "not a bool": (on_spec(rule="dyn(true)"), wrong("rule")),
    "idle optionalOldSelf": (on_spec(rule="true", optionalOldSelf=False), wrong("optionalOldSelf")),
    "bare optional": (
        on_spec(rule="self == oldSelf", optionalOldSelf=True),
        wrong("optionalOldSelf", "rule"),
    ),
    "deepest": (on_spec(rule="(" * 249 + "true" + ")" * 249), []),
    "too deep": (on_spec(rule="(" * 250 + "true" + ")" * 250), wrong("rule")),
    "longest sum": (on_spec(rule="1" + " + 1" * 249 + " > 0"), []),
    "too long a sum": (on_spec(rule="1" + " + 1" * 250 + " > 0"), wrong("rule")),
    "too long": (on_spec(rule="true" + " " * 99_997), wrong("rule")),
    "no type": (obj(spec=ruled(PRESERVE, "true")), [(f"properties[spec].{RULES}",)]),
    "oldSelf in a list": (obj(spec=array(ruled(PORT, "self == oldSelf"))), [(ITEM,)]),
    "oldSelf in a map list": (
        obj(spec=array(ruled(PORT, "self == oldSelf"), kind="map", keys=["name"])),
        [],
    ),
    "unbounded items": (
        obj(spec=array(ruled(TEXT, "self.matches('^a+$')"), None)),
        [(ITEM, "1.048576x")],
    ),
    "unbounded strings": (
        obj(spec=ruled(array(STRING, 40), SEARCH)),
        [(*wrong("rule")[0], "1.258308x")],
    ),
    "wording of unknown size": (
        on_spec(rule="true", messageExpression="'n is ' + string(self.n)"),
        [("", OVER), *wrong("messageExpression"), (*wrong("messageExpression")[0], OVER)],
    ),
    "bounded name": (ruled(obj(apiVersion=STRING, kind=STRING, metadata=SHORT_NAME), NAME), []),
    "replaced name": (
        ruled(obj(metadata=SHORT_NAME), NAME),
        [("", OVER), (f"{RULES}[0].rule",), (f"{RULES}[0].rule", OVER)],
    ),
    "below a schema without a type": (
        ruled(obj(spec=PRESERVE | {"properties": {"n": ruled(INTEGER, "self > 0")}}), "true"),
        [(f"properties[spec].properties[n].{RULES}",)],
    ),
    "values of a map": (
        obj(spec=mapping(ruled(TEXT, "self.matches('^a+$')"), 1_100_000)),
        [(f"properties[spec].additionalProperties.{RULES}[0].rule", "1.100000x")],
    ),
    "total": (
        obj(**{f"f{n:02}": ruled(array(STRING, 31 - n), SEARCH) for n in range(13)}),
        [("", "1.022376x"), *((f"properties[f{n:02}].{RULES}[0].rule",) for n in range(4))],
    ),
}

KEYED = ruled(PORT, "self.port >= oldSelf.port", "self.port != 13")
WALKED = ruled(
    obj(
        ports=array(KEYED, kind="map", keys=["name"]),
        sizes=array(ruled(INTEGER, "self < 10")),
        labels=ruled(
            mapping(ruled(TEXT, {"rule": "self != 'x'", "messageExpression": "'not ' + self"})),
            {"rule": "!('k' in self)", "fieldPath": ".k", "reason": "FieldValueForbidden"},
        ),
        once=ruled(TEXT, {"rule": "oldSelf.orValue('a') == self", "optionalOldSelf": True}),
        since=ruled(
            obj(at=formatted("date")),
            {"rule": "!oldSelf.hasValue() || oldSelf.value() == self", "optionalOldSelf": True},
        ),
        pair=ruled(array(PORT, kind="map", keys=["name"]), "size(self) < 2"),
        open=ruled(obj() | PRESERVE, "false"),
        things=ruled(
            array(obj(n=INTEGER) | {"x-kubernetes-map-type": "atomic"}, kind="set"),
            "self == oldSelf",
        ),
        n=INTEGER,
        limit=INTEGER,
        wide=ruled(array(INTEGER, 1000), "self.all(a, self.all(b, a == b))"),
    ),
    {"rule": "!has(self.n) || self.n < self.limit", "message": "low", "messageExpression": "''"},
)
UNHASHABLE = "internal error: runtime error: hash of unhashable type map[string]interface {}"
LOW = "no such key: limit evaluating rule: low"
ONCE = "failed rule: oldSelf.orValue('a') == self"
SINCE = "failed rule: !oldSelf.hasValue() || oldSelf.value() == self"
LIMIT = (
    "'operation cancelled: actual cost limit exceeded': no further validation rules will be run "
    "due to call cost exceeds limit for rule: self.all(a, self.all(b, a == b))"
)


def port(name, number):
    return {"name": name, "port": number}


# The old spec or None, the new one, and each complaint's outcome, path and message.
UPDATES = {
    "clean": (None, {"ports": [port("a", 1)], "once": "a"}, []),
    "error": (None, {"n": 1}, [("error", "spec", LOW)]),
    "empty wording": (None, {"n": 1, "limit": 1}, [("error", "spec", "low")]),
    "map": (
        None,
        {"labels": {"k": "x"}},
        [
            ("error", "spec.labels.[k]", "failed rule: !('k' in self)"),
            ("error", "spec.labels[k]", "not x"),
        ],
    ),
    "optional oldSelf on create": (None, {"once": "b"}, [("error", "spec.once", ONCE)]),
    "optional oldSelf": ({"once": "b"}, {"once": "b", "limit": 1}, []),
    "optional oldSelf has no formats": (
        {"since": {"at": "2020-01-01"}},
        {"since": {"at": "2020-01-01"}, "limit": 1},
        [("error", "spec.since", SINCE)],
    ),
    "items pair by key": (
        {"ports": [port("a", 5), port("b", 13)]},
        {"ports": [port("c", 1), port("b", 13), port("a", 4)]},
        [
            ("error", "spec.ports[2]", "failed rule: self.port >= oldSelf.port"),
            ("ratcheted", "spec.ports[1]", "failed rule: self.port != 13"),
        ],
    ),
    "unchanged list": (
        {"sizes": [11]},
        {"sizes": [11], "limit": 1},
        [("ratcheted", "spec.sizes[0]", "failed rule: self < 10")],
    ),
    "changed list": (
        {"sizes": [11]},
        {"sizes": [11, 1]},
        [("error", "spec.sizes[0]", "failed rule: self < 10")],
    ),
    "reordered map list": (
        {"pair": [port("a", 1), port("b", 2)]},
        {"pair": [port("b", 2), port("a", 1)]},
        [("ratcheted", "spec.pair", "failed rule: size(self) < 2")],
    ),
    "undeclared fields count as changed": (
        {"open": {"x": 1}},
        {"open": {"x": 1}, "limit": 1},
        [("error", "spec.open", "failed rule: false")],
    ),
    "set of objects": (
        {"things": [{"n": 1}]},
        {"things": [{"n": 1}], "limit": 1},
        [("error", "spec.things", f"{UNHASHABLE} evaluating rule: self == oldSelf")],
    ),
    "errors do not ratchet": ({"n": 1}, {"n": 1}, [("error", "spec", LOW)]),
    "call limit": (None, {"wide": [0] * 500}, [("error", "spec.wide", LIMIT)]),
}
