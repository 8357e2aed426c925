"""Versions with different fields, and no webhook to convert between them."""

from collections.abc import Iterator
from functools import partial

from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import PRESERVE
from schemas.findings import Code, Proof
from schemas.json_types import JsonObject, mapping, mappings, text, value_at
from schemas.lint.changes import CopyField, LintFix
from schemas.lint.proofs import NoExample, Prover
from schemas.lint.reviewed import ReviewedVersion, name_of, path_of
from schemas.lint.runner import LintProblem
from schemas.words import first_few

CODE = Code(
    "version-loses-fields",
    "warning",
    "With no conversion webhook the server changes only apiVersion, and prunes by the other "
    "version's schema. A field that the storage version lacks is never stored. One that a served "
    "version lacks is erased when a client of that version reads the object and writes it back.",
)


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    spec = mapping(version.crd.get("spec"))
    if value_at(spec, ("conversion", "strategy")) == "Webhook" or version.origin.is_convertible():
        return
    is_storage = version.entry.get("storage")
    others = mappings(spec.get("versions")) if version.entry.get("served") else []
    for index, other in enumerate(others):
        schema = mapping(value_at(other, ("schema", SCHEMA_KEY)))
        if other is version.entry or not other.get("served" if is_storage else "storage"):
            continue
        lost = list(_missing(version, version.root, schema)) if schema else []
        if first := next(filter(version.is_own, lost), None):
            name, listed = (
                text(other.get("name")),
                first_few(map(path_of, lost)),
            )
            message = (
                f"{name} lacks {listed}, and nothing converts, so an update through it erases data."
                if is_storage
                else f"{name}, the storage version, lacks {listed}, and nothing converts, so what "
                f"is written through {version.name} is lost."
            )
            # Not safe: a field that was renamed needs converting, and a copy would hide that.
            copies = tuple(CopyField(each, index) for each in lost)
            title = f"Declare the fields in {name} too, or add a conversion webhook"
            fix = LintFix(title, copies, is_safe=False)
            prove = partial(_prove, first, f"{spec.get('group')}/{name}" if is_storage else None)
            yield version.field_problem(CODE, message, first, fixes=[fix], prove=prove)


def _missing(
    version: ReviewedVersion, field: WrittenSchema, other: JsonObject
) -> Iterator[WrittenSchema]:
    """The outermost fields below one that another version's schema of it prunes."""
    if field.keywords == other or field.keywords.get("type") != other.get("type"):
        return
    for child in version.children(field).values():
        is_property = bool(name_of(child))
        counterpart = value_at(other, child.steps) or (
            is_property and other.get("additionalProperties")
        )
        if counterpart:
            yield from _missing(version, child, mapping(counterpart))
        elif is_property and not other.get(PRESERVE):
            yield child


def _prove(field: WrittenSchema, through: str | None, prover: Prover) -> Proof | None:
    sample = prover.sample(field)
    if through:
        written = prover.write(sample.object | {"apiVersion": through}, sample.object, sample.at)
    else:
        written = prover.write(sample.object, at=sample.at)
    if not written.is_accepted:
        raise NoExample
    summary = f"The server accepts the object, and stores it without {path_of(field)}."
    return written.proof(summary) if written.value_at(sample.at) is None else None
