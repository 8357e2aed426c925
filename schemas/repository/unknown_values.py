"""Tries an object that has unknown values, and keeps only the findings that hold for any value."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from schemas.apiserver import codes as server
from schemas.apiserver.resource import resource_of
from schemas.documents import Pointer
from schemas.dry_run.manifests import Manifest
from schemas.dry_run.outcome import Outcome
from schemas.dry_run.secrecy import HIDDEN
from schemas.extensions import RULES
from schemas.findings import Finding
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text
from schemas.problems import Problem, object_path
from schemas.repository.codes import VALUE_UNKNOWN
from schemas.repository.filling import STAND_IN, Filled, put
from schemas.structural.node import Node
from schemas.words import first_few

# Tries one object, with another value.
Trial = Callable[[JsonValue], Outcome]

_OF_A_NAME = (server.UNKNOWN_FIELD, server.PRUNED, server.FIELD_FORBIDDEN)
# What an object or a list can be refused for, by the values in it.
_OF_A_HOLDER = (server.ALTERNATIVES, server.DUPLICATE_ITEM, server.TOO_SHORT, server.NOT_IN_ENUM)
# What a built-in kind's field can be refused for, by the value of another.
_OF_TWO_FIELDS = (
    server.INVALID,
    server.NOT_ALLOWED,
    server.REQUIRED,
    server.OUT_OF_RANGE,
    server.SERVER_WARNING,
)
_TOO_COMMON = frozenset(("spec", "metadata", "name", "value", "data", "stringData", "containers"))
# Such an error's cause is either reported itself, or is a stand-in.
_FOLLOWS_ANOTHER = "whose errors must be mended first."
_PRESENCE = re.compile(r"has\([^()]*\)")


def settled(manifest: Manifest, filled: Filled, first: Outcome, trial: Trial) -> Outcome:
    """`first` is the outcome of `filled.value`."""
    outcome = _with_fitting_stand_ins(filled, first, trial)
    # With no schema, nothing of it was checked.
    pointers = list(filled.unknown) if outcome.schema else []
    doubt = _Doubt(pointers, outcome)
    findings = [each for each in outcome.findings if not doubt.covers(each)]
    if not any(each.code in server.BLOCKING for each in findings):
        findings = [each for each in findings if each.code is not server.RULES_SKIPPED]
    paths = tuple(_shown(pointer, filled) for pointer in pointers)
    problems = list(filled.problems)
    if pointers:
        is_sops = all(each.written.startswith("ENC[") for each in filled.unknown.values())
        cause = "encrypted" if is_sops else "filled in from elsewhere"
        verb = "are" if paths[1:] else "is"
        message = f"{first_few(paths)} {verb} {cause}, and {verb} not checked."
        problems.append(Problem(VALUE_UNKNOWN, message, pointers[0]))
    findings += (replace(manifest.finding(each), path=None) for each in problems)
    return replace(
        outcome,
        document=manifest.document,
        name=manifest.name if ("metadata", "name") in filled.unknown else outcome.name,
        object=outcome.object and _as_written(outcome.object, filled, outcome.pruned),
        defaulted_pointers=tuple(x for x in outcome.defaulted_pointers if x not in filled.unknown),
        findings=tuple(_without(filled.secrets, each) for each in findings),
        unknown=paths,
    )


def _with_fitting_stand_ins(filled: Filled, outcome: Outcome, trial: Trial) -> Outcome:
    """A value of the wrong type stops the server's other checks, so each refused one gives way."""
    value = filled.value
    # A field that takes none of them is left out.
    waiting = {
        at: [*each.stand_ins[1:], *([None] if isinstance(at[-1], str) else [])]
        for at, each in filled.unknown.items()
        if each.stand_ins
    }
    paths = {object_path(at): at for at in waiting}
    for _ in range(2 * max(map(len, waiting.values()), default=0)):
        errors = (x for x in outcome.findings if x.severity == "error" and x.code not in _OF_A_NAME)
        refused = {at for each in errors if (at := paths.get(each.path or "")) and waiting[at]}
        if not refused:
            break
        for at in refused:
            value = put(value, at, waiting[at].pop(0))
        outcome = trial(value)
    return outcome


class _Doubt:
    """Tells the findings that may be there only because of a stand-in."""

    def __init__(self, pointers: list[Pointer], outcome: Outcome) -> None:
        resource = resource_of(outcome.schema) if outcome.schema else None
        if outcome.kind == "Secret":
            # The server moves stringData into data before it checks either.
            pointers = [*pointers, *(("data", *x[1:]) for x in pointers if x[0] == "stringData")]
        self._paths = set(map(object_path, pointers))
        self._above = {object_path(at[:end]) for at in pointers for end in range(len(at))}
        self._words: set[str] = set()
        # The keys of the unknown labels, in metadata or in a selector.
        self._labels = {at[-1] for at in pointers if at[-2:-1] in (("labels",), ("matchLabels",))}
        self._rules: list[JsonObject] = []
        if resource and resource.is_builtin:
            self._words = {word for at in pointers for word in _words_for(at)}
        elif resource:
            self._rules = [rule for at in pointers for rule in _rules_reading(resource.root, at)]

    def covers(self, finding: Finding) -> bool:
        path, code = finding.path or "", finding.code
        if not self._paths:
            return False
        holders = (path[: step.start()] for step in re.finditer(r"[.\[]|$", path))
        if STAND_IN.search(finding.message) or not self._paths.isdisjoint(holders):
            # A field's name is wrong whatever its value.
            return code not in _OF_A_NAME or bool(STAND_IN.search(path))
        if finding.message.endswith(_FOLLOWS_ANOTHER):
            return True
        if code in _OF_A_HOLDER and path in self._above:
            return True
        if code.name.startswith("rule-"):
            return any(_is_of_rule(finding, rule) for rule in self._rules)
        label = path.partition("metadata.labels.")[2]
        if label and self._labels and label not in self._labels:
            return False
        said = finding.message.replace(path, "", 1) if code in _OF_TWO_FIELDS else ""
        return any(re.search(rf"(?<!\w){re.escape(x)}s?\b", said) for x in self._words if x in said)


def _words_for(pointer: Pointer) -> Iterator[str]:
    """How a message on another field would name this one: by its key, or by what holds it."""
    for key in [step for step in pointer if isinstance(step, str) and step != "metadata"][-2:]:
        if key not in _TOO_COMMON:
            yield "selector" if key in ("labels", "matchLabels") else key.removesuffix("s")


def _rules_reading(root: Node, pointer: Pointer) -> Iterator[JsonObject]:
    """The CEL rules above a value that name each field on the way to it, or take a holder whole."""
    nodes: list[Node] = [root]
    for step in pointer:
        node = nodes[-1].resolved
        if not (below := node.items if isinstance(step, int) else node.field(step)):
            break
        nodes.append(below)
    steps = zip(nodes, pointer, strict=False)
    fields = [step if isinstance(step, str) and step in x.properties else "" for x, step in steps]
    for depth, node in enumerate(nodes[: len(pointer)]):
        named = [re.split(r"\W", each)[0] for each in fields[depth:] if each]
        for rule in mappings(node.keywords.get(RULES)):
            source = _PRESENCE.sub("", text(rule.get("rule")))
            if all(each in source for each in named) or _compares_whole(source, named):
                yield rule


def _compares_whole(source: str, fields: list[str]) -> bool:
    """Whether `self` or one of the fields is compared with all that is in it."""
    holder = rf"(?:\bself|\.(?:{'|'.join(fields)}))"
    return bool(re.search(rf"{holder}\s*[=!]=|[=!]=\s*[\w.]*{holder}(?![\w.\[])", source))


def _is_of_rule(finding: Finding, rule: JsonObject) -> bool:
    said = " ".join(finding.message.split())
    own = (" ".join(text(rule.get(key)).split()) for key in ("message", "rule"))
    return "messageExpression" in rule or any(each and each in said for each in own)


def _shown(pointer: Pointer, filled: Filled) -> str:
    """The path, with an unknown key as it is written."""
    unknown = filled.unknown[pointer]
    return object_path(pointer if unknown.stand_ins else (*pointer[:-1], unknown.written))


def _as_written(stored: JsonObject, filled: Filled, pruned: tuple[str, ...]) -> JsonObject:
    """The stored object, with each unknown value as the file has it."""
    value: JsonValue = stored
    for at, unknown in filled.unknown.items():
        is_moved = at[0] == "stringData" and "stringData" not in stored
        if unknown.stand_ins and object_path(at) not in pruned:
            value = put(value, ("data", *at[1:]) if is_moved else at, unknown.written)
    return mapping(value)


def _without(secrets: set[str], finding: Finding) -> Finding:
    if not secrets:
        return finding
    # A message cuts a long value short.
    ends = (f'{re.escape(x[:24])}(?:{re.escape(x[24:])}|[^"]*)' for x in sorted(secrets, key=len))
    held = re.compile("|".join([*ends][::-1]))
    said = finding.message.removeprefix(finding.path or "")
    start = finding.message[: len(finding.message) - len(said)]
    return replace(finding, message=start + held.sub(HIDDEN, said), fixes=())
