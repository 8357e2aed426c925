"""Cases at which releases differ. The real servers' answers are in recorded.json."""

from base64 import b64encode

from tests.apiserver.crd.building import (
    INT_OR_STRING,
    INTEGER,
    SERVICE,
    array,
    changed,
    field,
    keyed,
    names,
    root,
    ruled,
    selectable,
    spec,
    version,
    versions,
    webhook,
)
from tests.samples import PRESERVE, STRING, crd, obj

# Over tests/cel/subject.py. Most hand a result on, so that its size shows in the estimate.
EXPRESSIONS = [
    "self.ints.includes(1)",
    "self.words.includes('z') || self.s.includes(self.s) || self.count.includes(5)",
    "self.words.sort().all(w, w != '')",
    "self.ints.sort().exists(x, x == 1)",
    "self.words.sortBy(w, w).all(w, true)",
    "self.words.distinct().all(w, true)",
    "self.words.reverse().all(w, true)",
    "self.words.slice(1, 2).all(w, true)",
    "self.words.slice(self.ints[1], 3 - 1).all(w, true)",
    "self.words.slice(2, 1)",
    "self.grid.flatten().all(x, true)",
    "self.grid.flatten(2).all(x, true)",
    "self.grid.flatten(self.i)",
    "lists.range(30).all(x, true)",
    "lists.range(self.i)",
    "self.words.map(w, w).all(w, w.contains('a'))",
    "self.words.filter(w, true).exists(w, true)",
    "self.words.all(w, true) == self.words.exists(w, false)",
    "self.many.exists_one(x, true) != self.many.exists_one(x, false)",
    "['aaaaaaaaaaaa', self.s].all(w, w.contains(w))",
    "{'k': self.s}['k'].contains(self.s)",
    "dyn(self.s).contains(self.s)",
    "dyn(self.words).all(w, w.contains(w))",
    "self.?i == self.?absent",
    "self.?s.optMap(x, x.contains(x)) == self.?b",
    "self.ports.all(p, self.ports.all(q, p.name.contains(q.tags[0])))",
    "self.inner.by.all(k, self.inner.by[k].all(v, v.contains(k)))",
    "self.share.contains(self.share)",
    "self.pod.metadata.name.contains('aaaaaaaaaaaaaaaaaaaaa')",
    "self.pod.metadata.generateName.matches('a')",
    "matches(self.s, '^a+b+c+d+$')",
    "self.long.startsWith('a') && self.long.endsWith('c ')",
    "isQuantity(self.s) || quantity('1') == quantity('2')",
    "url('/aaaaaaaaaaaaaaaaaaaaaaaaaaaa') == url('/b')",
    "url('/aaaaaaaaaaaaaaaaaaaaaaaaaaaa') != url('/b')",
    "ip('::1') == ip('::2')",
    "format.uuid() == format.uri()",
    "self.inner.__namespace__",
    "self.set == ['a', 'a']",
    "self.set + ['c'] + ['c', 'a'] == ['c', 'b', 'a']",
    "self.reals == [1.0, 2.5]",
    "self.reals + [1.0]",
    "self.ports == [self.ports[0], self.ports[0]]",
    "self.ports + [self.ports[1]] == [self.ports[1], self.ports[0]]",
    "''.indexOf('a')",
    "''.lastIndexOf('a')",
    "'ab'.lastIndexOf('a', 2)",
    "'ab'.indexOf('', -1)",
    "cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')",
    "cidr('10.0.0.0/8').containsCIDR('10.0.0.0/16')",
    "format.qualifiedName().validate(self.long + self.long).value()[0]",
    "format.labelValue().validate(self.long + self.long).value()[0]",
    "self.labels.`a.b/c`",
    "has(self.`if`) && self.?`i`.hasValue()",
    "self.`a-b.c/d__e`",
    "self.s.`size`()",
    "self.ints + [4] == [3, 1, 2, 4]",
]

_INT32 = INTEGER | {"format": "int32"}
_FLOAT = {"type": "number", "format": "float"}
_SHORT_NAME, _LONG_NAME = (STRING | {"format": f"k8s-{size}-name"} for size in ("short", "long"))
_WORDS = array(STRING | {"maxLength": 20}, maxItems=10)
_OPTIONAL = {"optionalOldSelf": True}
_ATOMIC = obj(a=STRING) | {"x-kubernetes-map-type": "atomic"}
# Cheap until reading a quantity had a cost.
_QUANTITIES = ruled(array(STRING, maxItems=100), "self.all(q, isQuantity(q))")
_NAME_RULE = "self.metadata.name.contains(self.metadata.name)"

CRDS = {
    "sets": field(ruled(_WORDS, "sets.contains(self, ['a'])")),
    "quote": field(ruled(STRING, "true", messageExpression="'%s'.format([1])")),
    "ip": field(ruled(STRING, "isIP(self)")),
    "format": field(ruled(STRING | {"maxLength": 9}, "!format.uuid().validate(self).hasValue()")),
    "reserved": field(ruled(obj(namespace=STRING), "has(self.namespace)")),
    "two_variables": field(ruled(_WORDS, "self.all(i, w, i < 9)")),
    "first": field(ruled(_WORDS, "self.first().hasValue()")),
    "semver": field(ruled(STRING, "isSemver(self)")),
    "sort": field(ruled(_WORDS, "self.sort() == self")),
    "includes": field(ruled(_WORDS, "self.includes('a')")),
    "optional_old_self": field(ruled(STRING, "oldSelf.hasValue()", **_OPTIONAL)),
    "optional_old_self_unused": field(ruled(STRING, "self != ''", **_OPTIONAL)),
    "optional_old_self_as_plain": field(ruled(STRING, "self == oldSelf", **_OPTIONAL)),
    "cost_of_a_filter": field(ruled(_WORDS, "self.filter(w, true).all(w, true)")),
    "cost_through_a_macro": field(ruled(_WORDS, "self.map(w, w).all(w, w.contains('a'))")),
    "cost_of_quantities": field(_QUANTITIES),
    "cost_of_int_or_string": field(ruled(INT_OR_STRING | {"maxLength": 9}, "self.contains(self)")),
    "cost_of_the_name": root(**ruled({}, _NAME_RULE)),
    "cost_of_a_bounded_name": root(
        crd(metadata=obj(name=STRING | {"maxLength": 9})), **ruled({}, _NAME_RULE)
    ),
    "cost_of_matches": field(
        ruled(array(STRING, maxItems=99), "self.all(w, matches(w, '^abc+$'))")
    ),
    "selectable_and_wrong": selectable(".spec.absent"),
    "default_over_int32": field(_INT32 | {"default": 2**31}),
    "default_over_float": field(_FLOAT | {"default": 1e39}),
    "default_with_a_wide_bound": field(_INT32 | {"default": 1, "maximum": 2**32 - 1}),
    "default_not_a_short_name": field(_SHORT_NAME | {"default": "A"}),
    "default_that_needs_a_library": field(ruled(STRING | {"default": "::1"}, "isIP(self)")),
    "format_unknown": field(STRING | {"format": "color"}),
    "format_of_a_name": field(_LONG_NAME),
    "format_on_an_integer": field(INTEGER | {"format": "uint32"}),
    "format_on_a_list": field(array(STRING, format="uuid")),
    "format_on_int_or_string": field(INT_OR_STRING | {"format": "int-or-string"}),
    "format_in_a_junctor": field(STRING | {"anyOf": [{"format": "ipv4"}, {"format": "ip"}]}),
    "set_of_lists": field(array(array(STRING, "atomic"), "set")),
}

# A schema for `spec`, then values to create, or pairs of an old and a new value.
_OBJECTS = {
    "int32": (_INT32, 2**31 - 1, 2**31, -(2**31) - 1, 1.5, "1", (2**31, 2**31), (2**31, 2**32)),
    "int64": (INTEGER, 2**63 - 1, 1e19, 3.0000000001),
    "float": (_FLOAT, 3.4e38, 3.5e38, -1e39, 1e-60, 2**62),
    "double": ({"type": "number", "format": "double"}, 1e300),
    "wide-bound": (_INT32 | {"maximum": 2**32 - 1}, 1, 2**32),
    "last-bound": (INTEGER | {"minimum": -(2**63), "maximum": 2**63 - 1}, 1),
    "fraction": (INTEGER | {"minimum": 1.5, "multipleOf": 0.5}, 1, 2),
    "int-or-string": (INT_OR_STRING | {"format": "int32", "minimum": 1.5}, 1, 2**31),
    "range-and-rule": (ruled(_INT32, "self < 5"), 2**31),
    "short-name": (_SHORT_NAME, "a", "A", "a.b", "a" * 64, "", ("A", "A")),
    "long-name": (_LONG_NAME, "a.b", "a..b", "a" * 253, "a" * 254),
    "format-on-list": (array(STRING, format="uuid"), "a", ["a"]),
    "format-on-boolean": ({"type": "boolean", "format": "date"}, "2030-01-01", True),
    "format-on-any": (PRESERVE | {"format": "date"}, "a", 1),
    "ratchet": (
        obj(a=STRING | {"maxLength": 1}, b=INTEGER),
        ({"a": "aa"}, {"a": "aa", "b": 1}),
        ({"a": "aa"}, {"a": "ab"}),
    ),
    "ratchet-rule": (obj(a=ruled(INTEGER, "self < 5"), b=INTEGER), ({"a": 9}, {"a": 9, "b": 1})),
    "ratchet-duplicate": (array(STRING, "set"), (["a", "a"], ["b", "b"])),
    "optional-old": (ruled(INTEGER, "dyn(oldSelf) == 1", **_OPTIONAL), 1, (1, 2)),
    "optional-old-date": (
        ruled(
            obj(at=STRING | {"format": "date"}),
            "dyn(oldSelf).at == optional.of(self.at)",
            **_OPTIONAL,
        ),
        ({"at": "2030-01-01"}, {"at": "2030-01-01"}),
    ),
    "set-of-objects": (
        ruled(array(_ATOMIC, "set"), "self == oldSelf"),
        ([{"a": "a"}], [{"a": "a"}]),
    ),
    "map-list": (ruled(keyed(), "self == oldSelf"), ([{"name": "a"}], [{"name": "a"}])),
    "two-field-paths": (
        obj(a=INTEGER, b=INTEGER)
        | {"x-kubernetes-validations": [{"rule": "false", "fieldPath": x} for x in (".a", ".b")]},
        {},
    ),
}


def _objects():
    for name, (schema, *values) in _OBJECTS.items():
        group = f"{name}.releases.example.com"
        for number, value in enumerate(values):
            head = {"apiVersion": f"{group}/v1", "kind": "Gadget"}
            head["metadata"] = {"name": f"case-{number}"}
            *old, new = (head | {"spec": x} for x in (value if type(value) is tuple else [value]))
            yield f"{name}-{number}", (crd(group=group, spec=schema), new, old[0] if old else None)


OBJECTS = dict(_objects())

_PLAIN = field(STRING)
_TWO = versions(_PLAIN, _PLAIN)
_STORES_V2 = changed(
    version(_TWO, storage=False, served=False), "spec", "versions", 1, storage=True
)
_ONLY_V2 = version(name="v2")
_NO_CERTIFICATE = b64encode(
    b"-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----\n"
).decode()

# The CRDs that were applied in turn, and last the update.
UPDATES = {
    "unchanged": (_PLAIN, _PLAIN),
    "scope": (_PLAIN, spec(scope="Cluster")),
    "kind": (_PLAIN, names(kind="Gizmo")),
    "plural": (_PLAIN, names(plural="gizmos")),
    "group": (_PLAIN, spec(group="other.example.com")),
    "singular": (_PLAIN, names(singular="gizmo", listKind="Gizmos")),
    "storage_version_dropped": (_PLAIN, _ONLY_V2),
    "unserved_stored_version_dropped": (_TWO, _STORES_V2, _ONLY_V2),
    "unserved_stored_version_kept": (_TWO, _STORES_V2, _STORES_V2),
    "version_never_stored_dropped": (_TWO, _PLAIN),
    "no_storage_version": (_PLAIN, version(storage=False)),
    "two_storage_versions": (_PLAIN, changed(_TWO, "spec", "versions", 1, storage=True)),
    "own_status_is_ignored": (_PLAIN, changed(_ONLY_V2, status={"storedVersions": ["v2"]})),
    "short_name_is_the_singular": (_PLAIN, names(shortNames=["gadget"])),
    "short_name_was_the_singular": (_PLAIN, names(singular="gizmo", shortNames=["gadget"])),
    "short_name_is_kept": (names(shortNames=["gadget"]), names(shortNames=["gadget", "gd"])),
    "singular_is_a_short_name": (names(shortNames=["gd"]), names(singular="gd", shortNames=["gd"])),
    "singular_is_the_plural": (_PLAIN, names(singular="gadgets")),
    "preserves_unknown_fields": (_PLAIN, spec(preserveUnknownFields=True)),
    "placeholder_bundle_added": (
        webhook(service=SERVICE),
        webhook(service=SERVICE, caBundle="Cg=="),
    ),
    "placeholder_bundle_kept": (webhook(service=SERVICE, caBundle="Cg=="),) * 2,
    "bundle_with_no_certificate": (_PLAIN, webhook(service=SERVICE, caBundle=_NO_CERTIFICATE)),
    "new_rule_with_a_library": (_PLAIN, CRDS["semver"]),
    "new_rule_over_cost": (_PLAIN, CRDS["cost_of_quantities"]),
    "not_structural": (_PLAIN, field({})),
}

# As those, where another release, given first, took the old CRD.
MOVED_UPDATES = {
    "stored_rule_kept": (
        "1.35",
        CRDS["sort"],
        crd(spec=obj(y=ruled(_WORDS, "self.sort() == self"))),
    ),
    "stored_rule_changed": ("1.35", CRDS["sort"], field(ruled(_WORDS, "self == self.sort()"))),
    "costly_schema_kept": (
        "1.29",
        field(_QUANTITIES),
        version(field(_QUANTITIES), deprecated=True),
    ),
    "costly_schema_changed": (
        "1.29",
        field(_QUANTITIES),
        field(_QUANTITIES | {"description": "A"}),
    ),
    "costly_schema_shared": ("1.29", field(_QUANTITIES), versions(*[field(_QUANTITIES)] * 2)),
    "over_the_total": ("1.29", *[field(_QUANTITIES | {"maxItems": 1000})] * 2),
}
