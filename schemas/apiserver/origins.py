"""Where a kind's schema came from, in the words that results use."""

from dataclasses import dataclass

from schemas.builtin.releases import DEFAULT_RELEASE, RELEASES
from schemas.coverage import SchemaUse
from schemas.model import Kind

DEFAULT_ORIGIN = f"Kubernetes {DEFAULT_RELEASE}"
_BUILT_IN = {f"kubernetes-{each}.json": f"Kubernetes {each}" for each in RELEASES}


@dataclass(frozen=True, eq=False)
class StoredKind(Kind):
    """A kind that was found in the catalog."""

    # As "cert-manager@v1.16.0".
    release: str = ""
    # Whether the user named the source, or else the whole catalog was searched.
    was_asked_for: bool = False


def origin_of(kind: Kind) -> str:
    """A release in the catalog, one of Kubernetes' releases, or a file."""
    if isinstance(kind, StoredKind):
        return kind.release
    return _BUILT_IN.get(kind.file, kind.file)


def schema_use(kind: Kind) -> SchemaUse:
    return SchemaUse(kind.name, kind.api_version, origin_of(kind))
