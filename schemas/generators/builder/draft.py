"""A schema while it is being made."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from schemas.extensions import RULES
from schemas.findings import Code
from schemas.generators.builder.result import Cycle, Member
from schemas.generators.declarations import Named, Span

# These describe a schema without constraining it. A field's replace its type's.
ANNOTATIONS = ("description", "title", "example", "externalDocs")


@dataclass(slots=True, eq=False)
class Problem:
    """Found in a declaration, before it is known where in a schema that will be used."""

    code: Code
    message: str
    span: Span | None
    member: Member | None = None
    # A name to add to the path, for a field that is left out of the schema.
    below: str = ""
    # The type that a placeholder stands for.
    placeholder: str = ""
    path: str | None = None
    # The names of the CRDs that it is in.
    crds: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True, eq=False)
class FromMarker:
    """A keyword's value that merges with itself, but not with an equal one from another marker."""

    value: Any


def unwrapped(value: Any) -> Any:
    return value.value if isinstance(value, FromMarker) else value


class Draft:
    """Under `properties`, `items` and `additionalProperties`, `keywords` holds other drafts.

    Drafts of declared types are shared: copy one before changing it.
    """

    __slots__ = ("keywords", "member", "notes", "parts", "reference")

    def __init__(
        self,
        keywords: dict[str, Any] | None = None,
        *,
        reference: Named | None = None,
        parts: tuple[Draft, ...] = (),
        notes: tuple[Problem | Cycle, ...] = (),
        member: Member | None = None,
    ) -> None:
        self.keywords = keywords or {}
        self.reference = reference
        # Schemas to merge into this one: inlined fields, or a type and the field that uses it.
        self.parts = parts
        self.notes = notes
        self.member = member

    def copy(self) -> Draft:
        return Draft(
            dict(self.keywords),
            reference=self.reference,
            parts=self.parts,
            notes=self.notes,
            member=self.member,
        )

    @property
    def is_placeholder(self) -> bool:
        return any(isinstance(note, Problem) and note.placeholder for note in self.notes)

    def overlaid(self, keywords: dict[str, Any]) -> Draft:
        """A copy in which the keywords of a plain schema replace these. Rules add up."""
        result = self.copy()
        own = result.keywords
        for key, value in keywords.items():
            if value is None:
                own.pop(key, None)
            elif key == "properties" and isinstance(value, dict):
                known = own.get(key, {})
                own[key] = known | {k: _overlay(known.get(k), v) for k, v in value.items()}
            elif key in ("items", "additionalProperties") and isinstance(value, dict):
                own[key] = _overlay(own.get(key), value)
            elif key == RULES and isinstance(value, list):
                own[key] = [*own.get(key, ()), *value]
            else:
                own[key] = value
        return result


def _overlay(base: Any, keywords: Any) -> Draft:
    draft = base if isinstance(base, Draft) else Draft()
    return draft.overlaid(keywords) if isinstance(keywords, dict) else draft
