"""The names that CRDs hold in their group. The first to ask for one keeps it.

Upstream: k8s.io/apiextensions-apiserver/pkg/controller/status
"""

from collections.abc import Iterable, Iterator

from schemas.apiserver.crd import codes
from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text
from schemas.problems import Problem

_KINDS = ("kind", "listKind")


class Claims:
    """The names taken by the CRDs of one input, applied in order."""

    def __init__(self) -> None:
        # By group, whether the name is a kind's, and name.
        self._holders: dict[tuple[str, bool, str], str] = {}

    def take(self, group: str, names: JsonObject, is_update: bool = False) -> list[Problem]:
        """Takes those of a valid CRD's `spec.names` that are free, and reports the rest."""
        own, problems = f"{names['plural']}.{group}", []
        for at, name in _asked_for(names):
            holder = self._holders.setdefault((group, at[0] in _KINDS, name), own)
            if holder != own and is_update:
                message = (
                    f"The name `{name}` is already in use by {holder}. The server stores this "
                    "update, but goes on serving the CRD under its old names. Choose another."
                )
                problems.append(Problem(codes.NAMES_NOT_ACCEPTED, message, ("spec", "names", *at)))
            elif holder != own:
                message = (
                    f"The name `{name}` is already in use by {holder}. The server stores this CRD "
                    "but does not accept its names, and so never serves it. Choose another."
                )
                problems.append(Problem(codes.NAMES_TAKEN, message, ("spec", "names", *at)))
        return problems

    def hold(self, group: str, accepted: JsonObject) -> None:
        """Notes the names of a CRD that is installed already."""
        if accepted.get("plural"):
            self.take(group, accepted)


def compete(crds: Iterable[JsonValue]) -> bool:
    """Whether two of the CRDs ask for one name, so that it matters which comes first."""
    claims = Claims()
    specs = (mapping(mapping(crd).get("spec")) for crd in crds)
    return any(
        claims.take(text(spec.get("group")), names)
        for spec in specs
        if "plural" in (names := mapping(spec.get("names")))
    )


def own_name_problems(names: JsonObject, accepted: JsonObject) -> Iterator[Problem]:
    """In an update, a name that the CRD itself holds in one place is taken for any other."""
    held = [(at[0], name) for at, name in _asked_for(accepted) if name]
    places = {(place in _KINDS, name): place for place, name in held}
    asked = list(_asked_for(names))
    kept = {(at[0], name) for at, name in asked}
    for at, name in asked:
        place = places.get((at[0] in _KINDS, name))
        # A name that is given up is free when the server looks again.
        if place and (at[0], name) not in held and (place, name) in kept:
            message = (
                f"The installed CRD has `{name}` as its `{place}`. The server stores this update, "
                "but does not accept the name here, as it would in a new CRD. Choose another."
            )
            yield Problem(codes.NAMES_NOT_ACCEPTED, message, ("spec", "names", *at))


def _asked_for(names: JsonObject) -> Iterator[tuple[Pointer, str]]:
    kind = text(names.get("kind"))
    yield ("plural",), text(names.get("plural"))
    yield ("singular",), text(names.get("singular")) or kind.lower()
    for index, name in enumerate(sequence(names.get("shortNames"))):
        yield ("shortNames", index), text(name)
    yield ("kind",), kind
    yield ("listKind",), text(names.get("listKind")) or f"{kind}List"
