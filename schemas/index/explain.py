"""Finds one field by name, and says all that is known of it."""

from collections.abc import Iterable

from schemas import limits, paths
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.builtin.resources import is_builtin
from schemas.codes import NESTED_OBJECTS_EMPTIED, NOT_FOUND
from schemas.embedded_types.describing import copies_json, copy_json
from schemas.embedded_types.recognising import copies_in
from schemas.findings import Finding, NotFound
from schemas.index.fields import Field
from schemas.index.server_rules import release_of, server_rules
from schemas.json_types import JsonObject
from schemas.loaders.codes import DANGLING_REFERENCE
from schemas.markers import PRESERVE
from schemas.model import Kind
from schemas.spelling import did_you_mean

CONSTRAINTS = (
    *("format", "default", "enum", "const", "nullable", "pattern", "multipleOf"),
    *("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "minLength", "maxLength"),
    *("minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties"),
    *("anyOf", "oneOf", "not", "example", "deprecated"),
)


def find_field(kind: Kind, path: str) -> Field:
    """The field at a schema path, whose brackets may be left out as in `kubectl explain`."""
    field, rest = Field.root(kind), paths.without_indexes(path)
    for _ in range(limits.NESTING):
        if rest in ("", paths.ROOT):
            return field
        step = _step(field, rest)
        if step is None:
            break
        field, rest = step
    raise NotFound(_no_such_field(field, rest.lstrip(".")))


def _step(field: Field, rest: str) -> tuple[Field, str] | None:
    for element in field.elements:
        if rest.startswith(element.name):
            return element, rest.removeprefix(element.name)
    rest = rest.removeprefix(".")
    fitting = [
        (holder, name, rest[len(written) :])
        for holder in (field, *field.all_elements())
        for name in holder.node.properties
        if rest.startswith(name[:1])
        for written in {name, paths.step(name, holder.node.properties)}
        if rest.startswith(written) and rest[len(written) :][:1] in ("", ".", "[", "{")
    ]
    # A name with dots in it is taken as it stands, unless `a.b` is also a field `b` of an `a`.
    fitting.sort(key=lambda each: len(each[2]), reverse=True)
    for holder, name, after in fitting[:-1]:
        if _has_step(child := holder.child(name), after):
            return child, after
    return next(((holder.child(name), after) for holder, name, after in fitting[-1:]), None)


def _has_step(field: Field, rest: str) -> bool:
    if any(rest.startswith(element.name) for element in field.elements):
        return True
    return any(
        f"{rest}.".startswith((f".{name}.", f".{name}[", f".{name}{{"))
        for holder in (field, *field.all_elements())
        for name in holder.node.properties
    )


def _no_such_field(parent: Field, rest: str) -> Finding:
    name = rest.partition(".")[0]
    place = parent.kind.name + ("" if parent.parent is None else f".{parent.path}")
    message = f"{place} has no field {name}."
    message += did_you_mean(name, (child.name for child in parent.children()))
    nodes = (each.node for each in (parent, *parent.elements))
    if any(PRESERVE in n.markers and not n.keywords.get("additionalProperties") for n in nodes):
        message += " It preserves unknown fields, so one of that name would be kept."
    return NOT_FOUND.at(message, path=parent.path)


def constraints(field: Field) -> JsonObject:
    """The keywords that restrict or default the field's value."""
    keywords = field.node.keywords
    found = {name: keywords[name] for name in CONSTRAINTS if name in keywords}
    if field.node.type == "int-or-string":
        return {name: value for name, value in found.items() if name not in ("anyOf", "oneOf")}
    return found


def field_findings(field: Field) -> list[Finding]:
    findings = []
    if field.node.keywords.get("additionalProperties") is True and field.kind.prunes:
        message = "A map of anything, in which the API server empties nested objects to {}."
        findings.append(NESTED_OBJECTS_EMPTIED.at(message, path=field.path, file=field.kind.file))
    if field.node.dangling:
        message = f"`{field.node.ref}` is not defined in this document."
        findings.append(DANGLING_REFERENCE.at(message, path=field.path, file=field.kind.file))
    return findings + [finding for each in field.elements for finding in field_findings(each)]


def pruning_note(field: Field) -> str | None:
    """What becomes of fields that are written here but not declared, where a CRD says."""
    holder = field
    while holder.elements and holder.elements[0].name == paths.ITEMS:
        holder = holder.elements[0]
    node, where = holder.node, "here" if holder is field else "in the items"
    if field.kind.prunes is None or node.type not in ("object", "any"):
        return None
    if field.path == "metadata":
        return "The API server keeps the standard metadata fields, whatever the schema says."
    kept = f"Undeclared fields {where} are kept:"
    if not field.kind.prunes:
        return f"{kept} this CRD does not turn pruning on."
    if node.keywords.get("additionalProperties", False) is not False:
        return None
    if PRESERVE in node.markers:
        return f"{kept} the marker is declared on {holder.path}."
    if inherited := holder.implied.get(PRESERVE):
        return f"{kept} the marker is inherited from {inherited['from']}."
    is_embedded = field.parent and "embedded-resource" in field.parent.node.markers
    if is_embedded and field.name == "metadata":
        return "The API server keeps the standard metadata fields of an embedded resource."
    note = f"Undeclared fields {where} are pruned."
    if above := next((each for each in field.ancestors() if PRESERVE in each.node.markers), None):
        note += f" The marker on {above.path} does not reach into a declared field."
    return note


def server_facts(field: Field, release: Release | None = None) -> JsonObject:
    """A field's `default`, whether it is `immutable`, and the `rules` that its schema lacks."""
    if (look_up := server_rules(field.kind, release)) is None:
        # OpenAPI v3 gives every struct and string of a built-in kind an empty default.
        default = field.node.keywords.get("default")
        is_noise = field.kind.format == "openapi" and not default
        return {"default": None if is_noise else default, "rules": [], "immutable": field.immutable}
    facts = look_up("" if field.parent is None else field.path)
    return {"default": facts.default, "rules": [*facts.rules], "immutable": facts.immutable}


def explain(
    field: Field, notes: Iterable[Finding] = (), release: Release | None = None
) -> JsonObject:
    """All that is known of a field, with `notes` after its own findings.

    A built-in kind has the rules of `release`, or else of the release that it is from.
    """
    holds_own = field.is_own and not (field.innermost.copy or is_builtin(field.kind))
    within = copies_in(field.innermost.node, field.innermost.path) if holds_own else ()
    return explain_alone(field, notes, release) | {
        "copies": copies_json(within, (release or MODELLED_RELEASE).minor),
        "children": [_described(child, release) for child in field.children()],
    }


def explain_alone(
    field: Field, notes: Iterable[Finding] = (), release: Release | None = None
) -> JsonObject:
    """The same, less the `children` and `copies` that are below the field."""
    has_rules = server_rules(field.kind, release) is not None
    above = field.ancestors() if has_rules or field.immutable else ()
    frozen = [x.path for x in above if server_facts(x, release)["immutable"]]
    return {
        **_described(field, release),
        # The outermost immutable field that holds it, whose rules name any exception.
        "immutable_within": frozen[-1] if frozen else None,
        "rules_of": str(release or release_of(field.kind)) if has_rules else None,
        "scope": field.kind.scope,
        "storage": field.kind.storage,
        "deprecated": field.kind.deprecated,
        "definition": field.node.definition or None,
        "constraints": constraints(field),
        "pruning": pruning_note(field),
        **_copies(field, (release or MODELLED_RELEASE).minor),
        "elements": [
            {**_described(element, release), "constraints": constraints(element)}
            for element in field.all_elements()
        ],
        "findings": [finding.to_json() for finding in (*field_findings(field), *notes)],
    }


def _copies(field: Field, minor: int) -> JsonObject:
    """The Kubernetes type that the field copies, and the outermost copy that it is in."""
    held = field.innermost
    around = [each for each in field.ancestors() if each.copy and not field.is_own]
    prunes: JsonObject = {"prunes": field.kind.prunes}
    return {
        "copy": copy_json(held.copy, held.path, minor) | prunes if held.copy else None,
        "copied_with": {"path": around[-1].path, "type": around[-1].kubernetes_type}
        if around
        else None,
    }


def _described(field: Field, release: Release | None) -> JsonObject:
    told: JsonObject = {"name": field.name, "description": field.node.description}
    return field.to_json() | told | server_facts(field, release)
