"""The YAML or JSON of a CRD, for a review's lint rules and their findings."""

from collections.abc import Collection
from functools import cached_property
from typing import Self

from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.documents import Document, Pointer
from schemas.embedded_types.recognising import copies_in
from schemas.extensions import RULES
from schemas.findings import Fix
from schemas.json_types import JsonValue, mappings, names, text, value_at
from schemas.lint import changes
from schemas.lint.changes import LintFix
from schemas.lint.reviewed import Location, name_of, step_to
from schemas.lint.runner import LintProblem
from schemas.linting.yaml_edits import YamlEditor
from schemas.problems import shown
from schemas.structural.node import Node

# From a CRD to one of its versions.
_VERSION_DEPTH = 3


class YamlOrigin:
    """Answers as `schemas.lint.reviewed.Origin` describes."""

    def __init__(self, document: Document, base: Pointer) -> None:
        self._document, self._base = document, base
        self._is_own: dict[WrittenSchema, bool] = {}
        # The author's own fields in each copy of one of Kubernetes' types, by its schema's id.
        self._own_in_copy: dict[int, Collection[str]] = {}

    def of_version(self, name: str) -> Self:
        """One document has every version."""
        return self

    def declared(self, field: WrittenSchema) -> None:
        return None

    def is_own(self, field: WrittenSchema) -> bool:
        if field not in self._is_own:
            if (holder := field.parent) is None:
                self._find_copies(field)
                self._is_own[field] = True
            else:
                is_in_own = self.is_own(holder)
                own = self._own_in_copy.get(id(holder.keywords))
                self._is_own[field] = is_in_own if own is None else name_of(field) in own
        return self._is_own[field]

    def _find_copies(self, root: WrittenSchema) -> None:
        for path, outermost in copies_in(Node(root.keywords)):
            for _, copy in outermost.walk(path):
                self._own_in_copy[id(copy.node.keywords)] = copy.own
            # Whether a template's metadata is kept is up to the CRD's author.
            self._own_in_copy[id(outermost.node.keywords)] = (*outermost.own, "metadata")

    def is_convertible(self) -> bool:
        return False

    def identity(self, problem: LintProblem) -> object:
        field, within = problem.field, problem.pointer[_VERSION_DEPTH:]
        if field and not self.is_own(field):
            return None
        # A generator writes a shared type out at each use, with the same names and descriptions.
        named = next(filter(name_of, field.with_ancestors()), None) if field else None
        description = text(named.keywords.get("description")) if named else ""
        if field and named and description and named.parent and named.parent.parent:
            return step_to(field), name_of(named), description, *sorted(named.parent.properties)
        return id(self._document), self._base, within

    def locate(self, problem: LintProblem) -> Location:
        document, at = self._document, self._base + problem.pointer
        if not document.text:
            return Location(document.file, None, None)
        return Location(document.file, document.line_of(*at), document.column_of(*at))

    def fixes(self, problem: LintProblem) -> list[Fix]:
        version = self._base + problem.pointer[:_VERSION_DEPTH]
        fixes = [
            Fix(each.title, self._editor.edits(self._entries(each, version)), is_safe=each.is_safe)
            for each in problem.fixes
        ]
        if fix := problem.fix:
            at, title = self._base + problem.pointer, f"Write {shown(fix.value)}"
            entries: dict[Pointer, JsonValue] = {at: fix.value}
            if fix.on_items:
                title, entries = (
                    f"{title} on the items",
                    {at: None, (*at[:-1], "items", at[-1]): fix.value},
                )
            fixes.append(Fix(title, self._editor.edits(entries), is_safe=fix.is_safe))
        return fixes

    @cached_property
    def _editor(self) -> YamlEditor:
        return YamlEditor(self._document)

    def _entries(self, fix: LintFix, version: Pointer) -> dict[Pointer, JsonValue]:
        """The new value of each entry that a fix changes. Empty for a fix that only source has."""
        entries: dict[Pointer, JsonValue] = {}

        def entry(field: WrittenSchema, keyword: str) -> tuple[Pointer, JsonValue]:
            at = (*version, "schema", SCHEMA_KEY, *field.pointer, keyword)
            return at, entries.get(at, value_at(self._document.value, at))

        for change in fix.changes:
            match change:
                case changes.SetKeyword(field, keyword, value):
                    entries[entry(field, keyword)[0]] = value
                case changes.RemoveKeyword(field, keyword):
                    entries[entry(field, keyword)[0]] = None
                case changes.AddRule(field, rule, message):
                    at, rules = entry(field, RULES)
                    entries[at] = [{"rule": rule, "message": message}, *mappings(rules)]
                case changes.SetRequired(field, is_required) if field.parent:
                    at, required = entry(field.parent, "required")
                    others = [each for each in names(required) if each != name_of(field)]
                    entries[at] = [name_of(field)] * is_required + others or None
                case changes.SetFirstWord(field, old, new):
                    at, description = entry(field, "description")
                    entries[at] = text(description).replace(old, new, 1)
                case changes.CopyField(field, index):
                    within = ("schema", SCHEMA_KEY, *field.pointer)
                    copied = value_at(self._document.value, (*version, *within))
                    entries[(*version[:-1], index, *within)] = copied
                case changes.EnableStatus():
                    at = (*version, "subresources")
                    if value_at(self._document.value, at):
                        entries[(*at, "status")] = {}
                    else:
                        entries[at] = {"status": {}}
                case _:
                    return {}
        return entries
