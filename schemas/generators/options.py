"""The options of controller-gen's CRD generator, and those that a preview adds."""

from typing import NamedTuple

from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.generators.releases import DEFAULT_RELEASE, GeneratorRelease


class WrittenKind(NamedTuple):
    """What tells which Python model belongs to a CRD that was written by hand."""

    group: str
    kind: str
    # Its plural, and then its other names.
    names: tuple[str, ...]
    spec_fields: frozenset[str]


class PreviewOptions(NamedTuple):
    """Which controller-gen to follow, with which options, and the patches to apply after it."""

    controller_gen: str = DEFAULT_RELEASE
    # `example.org` or `example.org/v1beta1`.
    group: str | None = None
    embedded_metadata: bool = False
    max_description_length: int | None = None
    allow_floats: bool = False
    ignore_unexported_fields: bool = False
    # (file name, text): JSON patches or merge patches, as YAML or JSON.
    patches: tuple[tuple[str, str], ...] = ()
    # The releases of Kubernetes on each of which the CRDs must pass.
    kubernetes: tuple[Release, ...] = (MODELLED_RELEASE,)
    # Each is `CLASS=[GROUP/VERSION/]Kind`, for a Python class.
    model_kinds: tuple[str, ...] = ()
    # The Python models of these make no CRD. They are read to be compared with theirs.
    written: tuple[WrittenKind, ...] = ()

    @property
    def release(self) -> GeneratorRelease:
        return GeneratorRelease.named(self.controller_gen)
