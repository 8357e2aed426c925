"""The generator's options, for the jobs that make CRDs from Go types or Python models."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.kubernetes import ReleasesRequest
from explorer.services.options import Files, Option, Texts
from schemas.documents import decode
from schemas.generators.options import PreviewOptions
from schemas.generators.releases import DEFAULT_RELEASE, VERSIONS


@dataclass(frozen=True, kw_only=True)
class GeneratorRequest(ReleasesRequest):
    """A request that says how CRDs are generated."""

    controller_gen: Annotated[
        str,
        Option(
            f"The release to follow, from {min(VERSIONS)} to {max(VERSIONS)}, such as 0.17 or "
            f"0.17.2. Default: the project's where that is read, or else {DEFAULT_RELEASE}.",
            "X.Y",
        ),
    ] = ""
    group: Annotated[
        str,
        Option(
            "GROUP or GROUP/VERSION, in place of what the source says.",
            "GROUP[/VERSION]",
            label="API group",
            placeholder="as the source says",
        ),
    ] = ""
    max_description_length: Annotated[
        int | None,
        Option(
            "Cuts descriptions; 0 removes them.",
            label="Longest description",
            placeholder="no limit",
        ),
    ] = None
    embedded_metadata: Annotated[
        bool,
        Option(
            "Give nested ObjectMeta its labels, annotations and name.",
            label="Generate embedded metadata",
        ),
    ] = False
    allow_floats: Annotated[
        bool, Option("Allow Go's float types, as allowDangerousTypes does.", label="Allow floats")
    ] = False
    ignore_unexported_fields: Annotated[
        bool, Option("Skip Go fields that are not exported.", label="Ignore unexported fields")
    ] = False
    model_kind: Annotated[
        Texts,
        Option(
            "The kind that a Python class models, as app.models.WidgetSpec=example.com/v1/Widget. "
            "The module, group and version may be left out.",
            "CLASS=KIND",
            label="Kind of a Python class",
            placeholder="WidgetSpec=example.com/v1/Widget",
            most=200,
        ),
    ] = ()
    patch: Annotated[Files, Option("JSON patches or merge patches for the CRDs.", "FILE")] = ()

    def preview_options(self) -> PreviewOptions:
        """The options as the generator takes them."""
        return PreviewOptions(
            controller_gen=self.controller_gen or DEFAULT_RELEASE,
            group=self.group or None,
            embedded_metadata=self.embedded_metadata,
            max_description_length=self.max_description_length,
            allow_floats=self.allow_floats,
            ignore_unexported_fields=self.ignore_unexported_fields,
            patches=tuple((file.name, decode(file.read(), file.name)) for file in self.patch),
            kubernetes=self.releases,
            # A page has one control for them all.
            model_kinds=tuple(x for each in self.model_kind for x in each.split(",") if x.strip()),
        )

    def explicit_options(self) -> list[str]:
        """The names of the generator's options that were given, which win over a project's."""
        given = {
            "controller_gen": bool(self.controller_gen),
            "max_description_length": self.max_description_length is not None,
            "embedded_metadata": self.embedded_metadata,
            "allow_floats": self.allow_floats,
            "ignore_unexported_fields": self.ignore_unexported_fields,
        }
        return [name for name, is_given in given.items() if is_given]
