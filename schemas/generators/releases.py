"""How the releases of controller-gen differ. The marker table says when each marker arrived."""

import re
from typing import NamedTuple

from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

DEFAULT_RELEASE = "0.23"
# The patch release that each was compared with, and that the CRD's annotation names.
VERSIONS = {
    "0.14": "v0.14.0",
    "0.15": "v0.15.0",
    "0.16": "v0.16.5",
    "0.17": "v0.17.3",
    "0.18": "v0.18.0",
    "0.19": "v0.19.0",
    "0.20": "v0.20.1",
    "0.21": "v0.21.0",
    "0.22": "v0.22.0",
    "0.23": "v0.23.0",
}
# Each change in behaviour, and the minor and patch release that brought it.
CHANGES = {
    "rules-have-message-expressions": (15, 0),
    "rules-have-reasons-and-paths": (16, 0),
    "rules-of-field-and-type-are-joined": (16, 0),
    "required-beats-omitempty": (16, 0),
    "group-name-may-be-empty": (16, 0),
    "descriptions-leave-out-notes": (16, 0),
    "protocol-has-no-default": (16, 1),
    "aliases-of-basic-types-keep-markers": (16, 5),
    "items-take-an-enum": (16, 5),
    "aliases-are-types": (17, 0),
    "text-marshalers-are-strings": (17, 0),
    "descriptions-are-cut-at-words": (17, 0),
    "aliases-are-followed-one-step": (17, 1),
    "int-or-string-has-a-length": (17, 2),
    "rules-have-optional-old-self": (17, 3),
    "named-basic-types-show-their-type": (20, 0),
    "pointers-are-marked-once": (20, 0),
    "first-enum-wins": (21, 0),
    "omitzero-is-optional": (22, 0),
    "one-of-rules-are-sums": (22, 0),
    "bare-strings-hold-colons-and-digits": (22, 0),
    "text-marshalers-are-map-keys": (22, 0),
    "equal-property-counts-merge": (22, 0),
    "list-map-keys-are-unique": (22, 0),
    "named-lists-and-maps-show-their-type": (23, 0),
    "later-list-type-wins": (23, 0),
    "bounds-are-read-whole": (23, 0),
    "k8s-required-means-not-empty": (23, 0),
}
_WHOLE_VERSION = re.compile(r"v?(0\.([0-9]+)\.([0-9]{1,3})([+-][\w.+-]+)?)")


class GeneratorRelease(NamedTuple):
    """One release of controller-gen."""

    minor: int
    patch: int
    # As the CRD's annotation names it.
    version: str

    @classmethod
    def named(cls, written: str) -> "GeneratorRelease":
        """The release for `0.17.2` or `v0.17.2`, or for `0.17` its last patch release."""
        if (name := minor_name(written)) not in VERSIONS:
            message = f"controller-gen {written} is not followed; {', '.join(VERSIONS)} are."
            raise InputError(BAD_ARGUMENT.at(message))
        found = _WHOLE_VERSION.fullmatch(written) or _WHOLE_VERSION.fullmatch(VERSIONS[name])
        assert found
        return cls(int(found[2]), int(found[3]), f"v{found[1]}")

    def has(self, change: str) -> bool:
        return self.is_at_least(*CHANGES[change])

    def is_at_least(self, minor: int, patch: int) -> bool:
        return (self.minor, self.patch) >= (minor, patch)


def minor_name(version: str) -> str:
    """`0.17` for `v0.17.2`."""
    return ".".join(version.removeprefix("v").split(".")[:2])
