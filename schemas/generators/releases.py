"""How the releases of controller-gen differ. The marker table says when each marker arrived."""

from typing import NamedTuple

from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

DEFAULT_RELEASE = "0.23"
# The patch release that each was compared with, and that the CRD's annotation names.
VERSIONS = {
    "0.19": "v0.19.0",
    "0.20": "v0.20.1",
    "0.21": "v0.21.0",
    "0.22": "v0.22.0",
    "0.23": "v0.23.0",
}
# Each change in behaviour, and the minor release that brought it.
CHANGES = {
    "named-basic-types-show-their-type": 20,
    "pointers-are-marked-once": 20,
    "first-enum-wins": 21,
    "omitzero-is-optional": 22,
    "one-of-rules-are-sums": 22,
    "bare-strings-hold-colons-and-digits": 22,
    "text-marshalers-are-map-keys": 22,
    "equal-property-counts-merge": 22,
    "list-map-keys-are-unique": 22,
    "named-lists-and-maps-show-their-type": 23,
    "later-list-type-wins": 23,
    "bounds-are-read-whole": 23,
    "k8s-required-means-not-empty": 23,
}


class GeneratorRelease(NamedTuple):
    """One minor release of controller-gen."""

    minor: int

    @classmethod
    def named(cls, written: str) -> "GeneratorRelease":
        """The release for any of `0.21`, `v0.21` and `v0.21.0`."""
        name = ".".join(written.removeprefix("v").split(".")[:2])
        if name not in VERSIONS:
            message = f"controller-gen {written} is not followed; {', '.join(VERSIONS)} are."
            raise InputError(BAD_ARGUMENT.at(message))
        return cls(int(name.removeprefix("0.")))

    @property
    def version(self) -> str:
        return VERSIONS[f"0.{self.minor}"]

    def has(self, change: str) -> bool:
        return self.minor >= CHANGES[change]
