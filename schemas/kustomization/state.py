"""What a build holds as it goes, and the record of what its steps did."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from schemas.documents import Pointer
from schemas.kustomization.resources import Resource
from schemas.loaders.kustomizations.entries import Entry
from schemas.loaders.kustomizations.steps import Patch, Unsupported
from schemas.merge.kustomize.field_specs import FieldSpec, default_specs
from schemas.merge.kustomize.nodes import YamlNode
from schemas.merge.kustomize.openapi import OpenApi
from schemas.problems import Problem


class Overwritten(NamedTuple):
    """A value in whose place an operation of a JSON patch put another."""

    operation: int
    pointer: Pointer
    old: YamlNode
    new: YamlNode


@dataclass(frozen=True, eq=False)
class Applied:
    """One patch on one object."""

    patch: Patch
    before: Resource
    # None if the patch deletes it. Each node's side says whether a strategic patch wrote it.
    after: Resource | None
    schema: OpenApi
    problems: tuple[Problem, ...] = ()
    overwritten: tuple[Overwritten, ...] = ()
    # Whether something before it was not followed.
    is_partial: bool = False


@dataclass(frozen=True)
class Unmatched:
    """A patch that found no object."""

    patch: Patch
    # Whether the object may be in something that was not followed.
    is_partial: bool

    @property
    def fails(self) -> bool:
        """Only a `target` may match nothing."""
        return self.patch.target is None and not self.is_partial


Event = Applied | Unmatched | Unsupported
# Stands for a value that a replacement or a var takes from a generator's missing file.
UNREAD = "$(unread)"


@dataclass
class Build:
    resources: list[Resource] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    specs: dict[str, tuple[FieldSpec, ...]] = field(default_factory=default_specs)
    variables: dict[str, Entry] = field(default_factory=dict)
    # Whether something was left out, so that it may hold more objects, or other ones.
    is_partial: bool = False

    def leave_out(self, step: Unsupported) -> None:
        self.events.append(step if self.resources else replace(step, target=None))
        self.is_partial |= step.left_out != "input"

    def may_lack_data(self, resource: Resource) -> bool:
        """Whether it is generated, and a generator's file is missing."""
        gaps = (each for each in self.events if isinstance(each, Unsupported))
        return resource.is_generated and any(each.left_out == "input" for each in gaps)

    def add_specs(self, name: str, added: Iterable[FieldSpec]) -> None:
        self.specs = self.specs | {name: united(self.specs[name], added)}


def united(specs: Iterable[FieldSpec], added: Iterable[FieldSpec]) -> tuple[FieldSpec, ...]:
    """kustomize drops a spec that selects the kind of an earlier one with the same path."""
    result = dict.fromkeys(specs)
    for new in added:
        if new not in result and not any(
            (old.steps, old.referent) == (new.steps, new.referent)
            and new.holder.selects(*old.holder)
            for old in result
        ):
            result[new] = None
    return tuple(result)
