"""A base and its patches as server-side apply takes them: each as the object of a manager."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from schemas.apiserver.resource import resource_of
from schemas.builtin.resources import is_builtin
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.merging import merged
from schemas.merge.apply.steps import Step
from schemas.merge.apply.topology import apply_root
from schemas.merge.outcome import Merged, Refused
from schemas.model import Kind


def applied_in_turn(
    base: JsonObject, patches: Sequence[JsonObject], kind: Kind
) -> Iterator[Merged]:
    """The manager `base` applies first, and each patch then applies by force. Raises `Refused`."""
    steps = [
        Step(f"patch-{number}" if number > 1 else "patch", patch, force=True)
        for number, patch in enumerate(patches, 1)
    ]
    # A few lines of a Deployment are enough to patch.
    first, *others = apply_steps([Step("base", base), *steps], kind, is_builtin(kind))
    untold = [replace(problem, side="base") for problem in first.problems]
    if first.object is None:
        raise Refused(*untold)
    told = {(problem.code, problem.message) for problem in untold}
    for outcome in others:
        own = (each for each in outcome.problems if (each.code, each.message) not in told)
        problems, untold = (*untold, *own), []
        if outcome.object is None:
            raise Refused(*problems)
        yield Merged(outcome.object, problems)


def as_written(base: JsonObject, patches: Sequence[JsonObject], kind: Kind) -> JsonValue:
    """What the applies come to, less the defaults that the server adds."""
    node = apply_root(resource_of(kind))
    for patch in patches:
        base = mapping(merged(base, patch, node))
    return base
