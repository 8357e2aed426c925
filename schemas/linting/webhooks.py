"""A project's admission webhooks, which refuse what they cannot decode before it is stored."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from schemas.documents import read_documents
from schemas.documents.text import decode
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject, mapping, mappings, names
from schemas.loaders import InputFile

_KINDS = ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")
_FILTERS = ("namespaceSelector", "objectSelector", "matchConditions")
_GUARDED = "The project's admission webhook refuses such values, for as long as it is installed."


class Webhooks:
    """Those among a project's files. They are read only if a finding depends on them."""

    def __init__(self, files: Iterable[InputFile] = ()) -> None:
        self._files = files

    def softened(self, finding: Finding, crds: Collection[str]) -> Finding:
        """A note, if it is about decoding and a webhook is sent each write to each of the CRDs."""
        if finding.code.name.endswith("-undecodable") and all(map(self._guards, crds)):
            note = replace(finding.code, severity="info")
            return replace(finding, code=note, message=f"{finding.message} {_GUARDED}")
        return finding

    def _guards(self, crd: str) -> bool:
        plural, _, group = crd.partition(".")
        operations = {
            operation
            for rule in self._rules
            if group in names(rule.get("apiGroups"))
            and not {plural, "*"}.isdisjoint(names(rule.get("resources")))
            for operation in names(rule.get("operations"))
        }
        return "*" in operations or operations >= {"CREATE", "UPDATE"}

    @cached_property
    def _rules(self) -> list[JsonObject]:
        """Those of the webhooks that no matching request can get past."""
        return [
            rule
            for hook in self._hooks()
            if hook.get("failurePolicy", "Fail") == "Fail" and not any(map(hook.get, _FILTERS))
            for rule in mappings(hook.get("rules"))
        ]

    def _hooks(self) -> Iterator[JsonObject]:
        for file in self._files:
            # As Kubebuilder lays it out. A test's or an example's webhook guards nothing.
            _, config, below = f"/{file.name}".rpartition("/config/")
            if config and "webhook" in below:
                with suppress(InputError):
                    for document in read_documents(decode(file.read(), file.name), file.name):
                        if mapping(document.value).get("kind") in _KINDS:
                            yield from mappings(mapping(document.value).get("webhooks"))
