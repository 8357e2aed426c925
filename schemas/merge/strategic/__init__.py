"""Strategic merge, as `kubectl patch` does it. `client_apply` has the three-way case."""

from schemas.builtin.resources import is_builtin
from schemas.json_types import JsonValue, mapping
from schemas.merge.outcome import Merged
from schemas.merge.strategic import codes
from schemas.merge.strategic.objects import Merger
from schemas.merge.strategic.server_checks import decoding_problems, identity_problems
from schemas.merge.strategic.values import copied_object, problem_at, refusal
from schemas.model import Kind

# The server has Go types for these groups, and kubectl has none.
_UNKNOWN_TO_KUBECTL = ("apiextensions.k8s.io", "apiregistration.k8s.io")


def strategic_merge(base: JsonValue, patch: JsonValue, kind: Kind) -> Merged:
    """The merge alone, with none of the server's defaults."""
    if not is_builtin(kind):
        raise refusal(codes.UNSUPPORTED, (), _why_unsupported(kind))
    merger = Merger()
    result = merger.merge(copied_object(base, "base"), copied_object(patch, "patch"), kind.node)
    problems = [
        *merger.problems,
        *identity_problems(base, result),
        *decoding_problems(mapping(patch), kind),
    ]
    if kind.group in _UNKNOWN_TO_KUBECTL:
        message = f"kubectl has no Go type for {kind.name}, so this patch needs a server."
        problems.append(problem_at(codes.SERVER_ONLY, (), message))
    return Merged(result, tuple(problems))


def _why_unsupported(kind: Kind) -> str:
    if kind.format == "crd":
        return f"{kind.name} is a custom resource, so the server refuses the patch with 415."
    return (
        f"{kind.name} is not built in, so it is taken for a custom resource, for which the server "
        "refuses the patch with 415. If an aggregated API server serves it, that one may take it."
    )
