"""Seeded random expressions over tests/cel/subject.py, drawn from our table of overloads."""

import random

from schemas.cel.library import FUNCTIONS, authorizer
from schemas.cel.types import OPTIONAL, VARIABLE, Type

LEAVES = {
    "int": "0|1|2|-1|9223372036854775807|self.i|self.inner.n|self.absent|self.ports[0].port",
    "uint": "0u|3u|18446744073709551615u",
    "double": "0.0|-1.5|1e10|self.d|self.whole",
    "bool": "true|false|self.b|has(self.absent)|has(self.inner.n)|has(self.labels.k)",
    "string": "''|'a'|'l+'|'12'|'1.2.3'|'1.5Gi'|'10.0.0.1'|'::1/64'|'/a?b=c'|'90s'|'+02:00'|self.s"
    "|self.long|self.mode|self.words[0]|self.inner.namespace|self.labels['a.b/c']",
    "bytes": "b''|b'ab'|self.data",
    "duration": "duration('-90m')|self.wait|self.days",
    "timestamp": "timestamp('2001-02-03T04:05:06Z')|self.time|self.day",
    "dyn": "self.count|self.share|dyn(self.ints)|dyn(self.d)|dyn(null)",
    "list(int)": "self.ints|self.none|self.many|self.grid[0]|[]",
    "list(string)": "self.words|self.set|self.inner.by.k|self.ports[0].tags",
    "list(list(int))": "self.grid",
    "map(string, string)": "self.labels",
    "map(string, list(string))": "self.inner.by",
    "optional_type(int)": "self.?i|self.?absent|self.?inner.n",
    "optional_type(string)": "self.?s|self.labels[?'z']",
    "net.IP": "ip('10.1.2.3')|ip('fe80::1')",
    "net.CIDR": "cidr('10.0.0.1/8')|cidr('::/0')",
    "kubernetes.URL": "url('https://a.b:1/c?d=e')",
    "kubernetes.Quantity": "quantity('500m')|quantity('2Gi')|quantity('0')",
    "kubernetes.Semver": "semver('1.2.3')|semver('1.2.3-rc.1')",
    "kubernetes.NamedFormat": "format.uuid()|format.dns1123Label()",
}
BOOL, INT, STRING = Type("bool"), Type("int"), Type("string")
COMMON = [INT, INT, STRING, STRING, BOOL, *map(Type, ("double", "uint", "duration", "timestamp"))]
COMMON += [Type("list", (INT,)), Type("list", (STRING,))]
OVERLOADS = [
    (name, overload)
    for name, overloads in FUNCTIONS.items()
    for overload in overloads
    if name not in (*authorizer.METHODS, "_?._") and ("@" not in name or name == "@in")
]


def _unify(pattern, wanted, bound):
    if pattern.name[0] == VARIABLE:
        return bound.setdefault(pattern.name, wanted) == wanted
    pairs = zip(pattern.params, wanted.params, strict=False)
    return pattern.name == wanted.name and all(_unify(*pair, bound) for pair in pairs)


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def filled(self, pattern, bound):
        if pattern.name[0] == VARIABLE:
            return bound.setdefault(pattern.name, self.random.choice(COMMON))
        params = [self.filled(each, bound) for each in pattern.params]
        return Type(pattern.name, tuple(params))

    def write(self, wanted, depth, scope):
        chance = self.random.random()
        if chance < 0.05:
            wanted = Type("dyn") if chance < 0.04 else self.random.choice(COMMON)
        if depth <= 0 or chance > 0.85:
            return self.leaf(wanted, depth, scope)
        if chance > 0.65 and wanted.name in ("bool", "list", OPTIONAL):
            return self.macro(wanted, depth - 1, scope)
        fitting = {}
        for name, overload in OVERLOADS:
            if _unify(overload.result, wanted, bound := {}):
                fitting.setdefault(name, []).append((overload, bound))
        name = self.random.choice(list(fitting))
        overload, bound = self.random.choice(fitting[name])
        args = [self.write(self.filled(each, bound), depth - 1, scope) for each in overload.params]
        if overload.member:
            return f"({args[0]}).{name}({', '.join(args[1:])})"
        if "_" not in name and name != "@in":
            return f"{name}({', '.join(args)})"
        return f"({name.replace('@in', '_in_').replace('_', ' ({}) ').format(*args).strip()})"

    def leaf(self, wanted, depth, scope):
        names = [name for name, known in scope.items() if known == wanted]
        if names and self.random.random() < 0.7:
            return self.random.choice(names)
        if str(wanted) in LEAVES and (not wanted.params or self.random.random() < 0.7):
            return self.random.choice(LEAVES[str(wanted)].split("|"))
        parts = [self.write(each, depth - 1, scope) for each in wanted.params]
        if wanted.name == "list":
            return f"[{parts[0]}, {self.leaf(wanted.params[0], 0, scope)}]"
        if wanted.name == "map":
            return f"{{{parts[0]}: {parts[1]}}}"
        return f"optional.of({parts[0]})"

    def macro(self, wanted, depth, scope):
        item, name = self.random.choice(COMMON[:4] + COMMON[-2:]), f"v{len(scope)}"
        inner = scope | {name: item}
        if wanted.name == OPTIONAL:
            source = self.write(Type(OPTIONAL, (item,)), depth, scope)
            return f"({source}).optMap({name}, {self.write(wanted.params[0], depth, inner)})"
        source = self.write(Type("list", (item,)), depth, scope)
        if self.random.random() < 0.2:
            source, inner = "self.ports", scope | {f"{name}.name": STRING}
            inner[f"{name}.tags"] = COMMON[-1]
        if has_index := self.random.random() < 0.3:
            inner, name = inner | {f"i{name}": INT}, f"i{name}, {name}"
        test = self.write(BOOL, depth, inner)
        if wanted == BOOL:
            return (
                f"({source}).{self.random.choice(('all', 'exists', 'exists_one'))}({name}, {test})"
            )
        macro, item = "transformList" if has_index else "map", wanted.params[0]
        return f"({source}).{macro}({name}, {test}, {self.write(item, depth, inner)})"


def random_expressions(seed, count):
    writer = _Writer(seed)
    wanted = [writer.random.choice([BOOL] * 5 + COMMON) for _ in range(count)]
    return [writer.write(each, writer.random.randint(1, 3), {}) for each in wanted]
