"""A default that an object which leaves the field out does not get."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.findings import Code, Proof
from schemas.json_types import mapping, names
from schemas.lint.changes import LintFix, RemoveKeyword, SetKeyword
from schemas.lint.proofs import ABSENT, Prover
from schemas.lint.reviewed import ReviewedVersion, is_in_status, is_required, name_of, path_of
from schemas.lint.runner import LintProblem
from schemas.words import first_few

CODE = Code(
    "default-never-applied",
    "warning",
    "The server fills in a default only where the object that holds the field is there. A manifest "
    "that leaves that object out gets none of its defaults, unless it has `default: {}`. A "
    "default on a list's items replaces only a null item. It is a note for the spec in Go, and "
    "where the project's Go tests the field for being unset.",
)
_NOTE = replace(CODE, severity="info")


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    yield from _of_absent_objects(version)
    for field in version.of_type("array"):
        items = version.child(field, "[]")
        if items and items.keywords.get("default") and "default" not in field.keywords:
            message = "A default on items replaces only a null item, and fills no absent list."
            value = [items.keywords["default"]]
            changes = (RemoveKeyword(items, "default"), SetKeyword(field, "default", value))
            fix = LintFix("Make it the list's default", changes, is_safe=False)
            prove = partial(_prove_list, field)
            yield version.field_problem(CODE, message, items, "default", fixes=[fix], prove=prove)


def _of_absent_objects(version: ReviewedVersion) -> Iterator[LintProblem]:
    # A zero value is what a program sees without the default too.
    holders = dict.fromkeys(x.parent for x in version.fields if x.keywords.get("default"))
    for holder in filter(None, holders):
        if not name_of(holder) or "default" in holder.keywords or is_required(holder):
            continue
        fields = {name: mapping(each) for name, each in holder.properties.items()}
        defaulted = [name for name, each in fields.items() if each.get("default")]
        # Whoever owns another's type applies its defaults when the value is handed on.
        if version.is_own(holder) and not any(
            map(version.is_own, version.children(holder).values())
        ):
            continue
        required = names(holder.keywords.get("required"))
        can_be_empty = all("default" in fields.get(name, ()) for name in required)
        if defaulted and can_be_empty and not (is_in_status(holder) or _is_switch(version, holder)):
            message = (
                "A manifest that leaves this object out gets no default for "
                f"{first_few(defaulted)}."
            )
            change = SetKeyword(holder, "default", {})
            fix = LintFix("Give it the default {}", (change,), is_safe=False)
            prove = partial(_prove, holder, defaulted[0])
            code = _NOTE if _is_scaffolds_spec(version, holder) else CODE
            if tested := _tested_for_unset(version, holder, defaulted):
                code = _NOTE
                message += (
                    f" The project's Go tests {tested} for being unset, so may allow for that."
                )
            yield version.field_problem(code, message, holder, fixes=[fix], prove=prove)


def _is_scaffolds_spec(version: ReviewedVersion, holder: WrittenSchema) -> bool:
    """Kubebuilder made the spec optional. Few leave it out, and controllers allow for that."""
    declared = version.declared(holder)
    return bool(declared and declared.is_go) and path_of(holder) == "spec"


def _tested_for_unset(version: ReviewedVersion, holder: WrittenSchema, defaulted: list[str]) -> str:
    """One of the fields, as Go selects it. Most controllers repeat their defaults."""
    if not ((outer := version.declared(holder)) and outer.is_go):
        return ""
    fields = filter(None, (version.child(holder, name) for name in defaulted))
    selectors = (f"{outer.name}.{x.name}" for x in filter(None, map(version.declared, fields)))
    return next(filter(version.program.tests_for_unset, selectors), "")


def _is_switch(version: ReviewedVersion, holder: WrittenSchema) -> bool:
    """Whether an object may be left out to turn something off, defaults and all."""
    declared = version.declared(holder)
    if declared and declared.is_go:
        return declared.type.is_pointer
    if holder.parent is version.root:
        return name_of(holder) != "spec"
    # With no Go type to tell, only a group of settings that each have a default is taken as meant.
    return not all(
        "default" in each and each.get("type") in ("string", "integer", "number")
        for each in map(mapping, holder.properties.values())
    ) or any(not is_required(x) for x in list(holder.with_ancestors())[1:-2])


def _prove(holder: WrittenSchema, name: str, prover: Prover) -> Proof | None:
    sample = prover.sample(holder)
    # A rule may make the object one of several choices, of which no default may take one.
    if not prover.write(sample.with_value({})).is_accepted:
        return None
    written = prover.write(sample.with_value(ABSENT))
    if not written.is_accepted or written.value_at(sample.at) is not None:
        return None
    return written.proof(f"The stored object has no {path_of(holder)}.{name}.")


def _prove_list(field: WrittenSchema, prover: Prover) -> Proof | None:
    sample = prover.sample(field, ABSENT)
    written = prover.write(sample.object, at=sample.at)
    return (
        written.proof(f"The stored object has no {path_of(field)}.")
        if written.is_accepted
        else None
    )
