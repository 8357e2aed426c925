"""The functions and types that not every release has."""

from schemas.apiserver.release import Feature, Release
from schemas.cel.library import FUNCTIONS
from schemas.cel.library.registry import by_function

_ADDRESSES = (
    "net.IP net.CIDR ip isIP ip.isCanonical cidr isCIDR family isUnspecified isLoopback masked "
    "isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast containsIP containsCIDR prefixLength"
)
_NAMED_FORMATS = " ".join(name for name in FUNCTIONS if name.startswith("format."))
FEATURES = by_function(
    {
        "sets.contains sets.equivalent sets.intersects": Feature.CEL_SETS,
        "format strings.quote": Feature.CEL_STRING_FORMATTING,
        _ADDRESSES: Feature.CEL_ADDRESSES,
        f"validate {_NAMED_FORMATS}": Feature.CEL_NAMED_FORMATS,
        "fieldSelector labelSelector": Feature.CEL_SELECTORS,
        "optional_type": Feature.CEL_OPTIONAL_TYPE,
        "first last optional.unwrap unwrapOpt": Feature.CEL_OPTIONAL_LISTS,
        "semver isSemver major minor patch": Feature.CEL_SEMVER,
        "slice flatten sort @sortBy lists.range reverse distinct": Feature.CEL_LISTS,
        "includes": Feature.CEL_INCLUDES,
    }
)
# These came with a new cel-go, and not as a library.
_OF_CEL_GO = (Feature.CEL_OPTIONAL_LISTS, Feature.CEL_OPTIONAL_TYPE)


def why_unavailable(feature: Feature, release: Release, stored: bool) -> str | None:
    """Sentences on when a feature came, if an expression may not use it in the release."""
    waits = not stored and feature not in _OF_CEL_GO
    if release.is_from(feature.since + waits):
        return None
    needs = f"For {feature.words} it needs Kubernetes {Release(feature.since + waits)}."
    if waits:
        return f"{needs} {Release(feature.since)} has that only for rules that are already stored."
    return needs
