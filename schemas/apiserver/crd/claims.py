"""The names that CRDs hold in their group. The first to ask for one keeps it.

Upstream: k8s.io/apiextensions-apiserver/pkg/controller/status
"""

from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.documents import Pointer
from schemas.json_types import JsonObject, sequence, text
from schemas.problems import Problem


class Claims:
    """The names taken by the CRDs of one input, applied in order."""

    def __init__(self) -> None:
        # By group, whether the name is a kind's, and name.
        self._holders: dict[tuple[str, bool, str], str] = {}

    def take(self, group: str, names: JsonObject) -> list[Problem]:
        """Takes those of a valid CRD's `spec.names` that are free, and reports the rest."""
        own, problems = f"{names['plural']}.{group}", []
        for at, name in _asked_for(names):
            is_kind = at[0] in ("kind", "listKind")
            holder = self._holders.setdefault((group, is_kind, name), own)
            if holder != own:
                message = (
                    f"The name `{name}` is already in use by {holder}. The server stores this CRD "
                    "but does not accept its names, and so never serves it. Choose another."
                )
                problems.append(Problem(codes.NAMES_TAKEN, message, ("spec", "names", *at)))
        return problems


def _asked_for(names: JsonObject) -> Iterator[tuple[Pointer, str]]:
    kind = text(names["kind"])
    yield ("plural",), text(names["plural"])
    yield ("singular",), text(names.get("singular")) or kind.lower()
    for index, name in enumerate(sequence(names.get("shortNames"))):
        yield ("shortNames", index), text(name)
    yield ("kind",), kind
    yield ("listKind",), text(names.get("listKind")) or f"{kind}List"
