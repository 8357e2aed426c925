"""The merge job: what each tool makes of a base and a patch, or the server of several applies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.dry_run import ObjectsRequest
from explorer.services.options import Files, Option, Texts, bad_argument
from schemas.merge import engines
from schemas.merge.engines import ENGINES, Merge
from schemas.merge.managers import StepRequest, Steps


@dataclass(frozen=True, kw_only=True)
class MergeRequest(ObjectsRequest):
    """A base and a patch, or else a sequence of steps."""

    base: Annotated[Files, Option("The object.")] = ()
    patch: Annotated[Files, Option("The patch.")] = ()
    engine: Annotated[
        Texts,
        Option(
            "The tool to answer as. Default: each that suits the input.",
            choices=tuple(ENGINES),
            label="Engine",
            placeholder="each that suits",
        ),
    ] = ()
    openapi: Annotated[
        Files, Option("A kustomization's `openapi:` file, for kustomize.", "FILE", most=1)
    ] = ()
    merge_key: Annotated[
        Texts,
        Option(
            "For kustomize-export: Kind:path=name gives a list a key, and Kind:path unites its "
            "scalars.",
            "KIND:PATH[=KEY[,KEY]]",
            most=2000,
        ),
    ] = ()
    last_applied: Annotated[
        Files,
        Option("For client-apply, whose base is the live object. Default: its annotation.", "FILE"),
    ] = ()
    object: Annotated[
        str, Option("Merge only this object. Default: each that has a patch.", "KIND[/NAME]")
    ] = ""
    # A sequence of server-side applies and updates.
    steps: Sequence[StepRequest] = ()

    def __post_init__(self) -> None:
        if bool(self.steps) == bool(self.base or self.patch):
            raise bad_argument("Give base and patch, or else steps.")
        of_a_patch = self.last_applied, self.openapi, self.merge_key, self.object
        if self.steps and (any(of_a_patch) or set(self.engine) - {"apply"}):
            raise bad_argument("Steps are for server-side apply, with no other input.")


def merge(request: MergeRequest, catalog: Catalog, skip_bad_keys: bool = False) -> Merge | Steps:
    """Runs the engines or the steps. A page skips the bad merge keys, which may be half typed."""
    schemas = request.schemas(catalog)
    if request.steps:
        return Steps(request.steps, schemas)
    inputs = engines.Request(
        request.base,
        request.patch,
        request.engine,
        request.last_applied,
        request.openapi,
        request.merge_key,
        request.object,
    )
    merged = Merge(inputs, schemas)
    if not skip_bad_keys:
        merged.require_good_keys()
    return merged
