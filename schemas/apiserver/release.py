"""What the API server does otherwise from one Kubernetes release to the next."""

from typing import Literal, NamedTuple

Feature = Literal["validation ratcheting"]

# The first minor release that has each feature.
_SINCE: dict[Feature, int] = {"validation ratcheting": 30}


class Release(NamedTuple):
    """A Kubernetes release, by its minor version: `Release(34)` is 1.34."""

    minor: int

    @property
    def server(self) -> str:
        """The program whose answers a result gives, such as "kube-apiserver 1.34"."""
        return f"kube-apiserver 1.{self.minor}"

    def has(self, feature: Feature) -> bool:
        """Whether this release's server has the feature switched on by default."""
        return self.minor >= _SINCE[feature]


# The release whose API server the answers are tested against.
MODELLED_RELEASE = Release(34)
