import re
from dataclasses import replace
from typing import Any

from rest_framework import serializers

from explorer.catalog.comparing import stored_side
from explorer.parameters.admission import AS_FILES
from explorer.parameters.base import Parameters, flag, repeated, words
from explorer.parameters.files import Files
from schemas.diff import (
    FILTERS,
    Comparison,
    Options,
    Side,
    accepted_in,
    compare,
    compare_versions,
)
from schemas.diff.uploads import side_of
from schemas.documents import decode
from schemas.findings import Finding, InputError
from schemas.reports import FORMATS

_REFERENCE = re.compile(r"[\w.+-]{1,100}(@[\w.+-]{0,100})?")
_SIDE_HELP = (
    "NAME[@RELEASE] in the catalog, a Kubernetes release such as 1.34, or schemas or Go or Python "
    f"models. {AS_FILES}"
)


class _Side(Files):
    def to_internal_value(self, data: Any) -> Any:
        lone = data[0] if isinstance(data, list) and len(data) == 1 else data
        is_reference = isinstance(lone, str) and _REFERENCE.fullmatch(lone)
        return lone if is_reference else super().to_internal_value(data)


class SideUnusable(InputError):
    """A refusal that knows which side it is about."""

    def __init__(self, side: str, *findings: Finding) -> None:
        super().__init__(*findings)
        self.side = side

    def to_json(self) -> list[dict[str, Any]]:
        return [finding.to_json() | {"side": self.side} for finding in self.findings]


class DiffParameters(Parameters):
    old = _Side(default=list, help_text=_SIDE_HELP)
    new = _Side(default=list, help_text="As old. With versions it may be left out.")
    versions = repeated("The old version and the new, to compare those of each kind.", most=2)
    kind = words("Compare this kind alone.")
    only = repeated("Keep the breaking changes, or those of a category.", FILTERS)
    accept = Files(default=list, help_text="The breaking changes that are meant, as YAML text.")
    manifests = Files(default=list, help_text=f"Say which are refused or changed. {AS_FILES}")
    examples = flag("Prove breaking changes with example objects.")
    descriptions = flag("List changed descriptions too.")
    format = serializers.ChoiceField(
        ["markdown", *FORMATS, "accept"],
        default="",
        allow_blank=True,
        help_text="Answer for a pull request, for CI, or with entries for accept.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs["versions"] = list(filter(None, attrs["versions"]))
        if len(attrs["versions"]) == 1:
            raise serializers.ValidationError("Give two versions, the old and the new.")
        if not (attrs["old"] and (attrs["new"] or attrs["versions"])):
            raise self.refusal("Give old and new, or old and two versions.", "Fill in both sides.")
        return attrs

    def side(self, name: str) -> Side:
        given = self.validated_data[name]
        if isinstance(given, str):
            return stored_side(given)
        try:
            return side_of(given)
        except InputError as refusal:
            # The sides' files may have the same names, or none.
            told = (
                replace(x, message=f"On the {name} side: {x.message}") for x in refusal.findings
            )
            raise SideUnusable(name, *told) from None

    def accepted_text(self) -> str:
        files = self.validated_data["accept"]
        return "\n---\n".join(decode(file.read(), file.name) for file in files)

    def compare(self) -> Comparison:
        given = self.validated_data
        options = Options(
            given["kind"],
            list(filter(None, given["only"])),
            accepted_in(given["accept"]),
            given["descriptions"],
            given["examples"],
            given["manifests"] or None,
        )
        old = self.side("old")
        sides = old, self.side("new") if given["new"] else old
        if given["versions"]:
            old_version, new_version = given["versions"]
            return compare_versions(*sides, old_version, new_version, options)
        return compare(*sides, options)
