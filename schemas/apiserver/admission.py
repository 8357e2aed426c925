"""One write on its way through the pipeline."""

from dataclasses import dataclass, field

from schemas.apiserver import codes
from schemas.apiserver.pruning import UnknownField
from schemas.apiserver.release import Release
from schemas.documents import Pointer
from schemas.json_types import JsonObject, mapping, text
from schemas.problems import Problem

_GENERATED_PREFIX = 58
_GENERATED_SUFFIX = "x7k2q"


@dataclass(eq=False, repr=False, slots=True)
class Admission:
    """An object that is being written, and what the stages have done to it and found in it."""

    object: JsonObject
    release: Release
    # Whether the object is the result of a server-side apply's merge, and not a request's body.
    is_applied: bool = False
    # For an update, the stored object. It is there from the stage `prepare` on.
    old: JsonObject | None = None
    # False for a built-in object with a value, or an old one, that does not fit its Go type.
    is_typed: bool = True
    # For a built-in object: whether it may lack a default, as it changed after they were set.
    needs_defaults: bool = False
    # For an old object: whether it is known to be as a server stored it, and not a manifest.
    is_stored: bool = False
    unknown: list[UnknownField] = field(default_factory=list)
    # What went with no warning: nulls, and all else.
    nulls: list[Pointer] = field(default_factory=list)
    dropped: list[Pointer] = field(default_factory=list)
    defaulted: list[Pointer] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def malformed(self) -> list[Problem]:
        """The problems after which the server cannot read the object, and checks nothing else."""
        problems = self.problems
        return [x for x in problems if x.code is codes.METADATA_MALFORMED] if problems else []

    def with_server_fields(self) -> JsonObject:
        """The object as the server validates it: with a generation, and a generated name."""
        meta = mapping(self.object.get("metadata")) | {"generation": 1}
        if "name" not in meta and "generateName" in meta:
            meta["name"] = text(meta["generateName"])[:_GENERATED_PREFIX] + _GENERATED_SUFFIX
        return self.object | {"metadata": meta}
