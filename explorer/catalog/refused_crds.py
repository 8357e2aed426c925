"""Tells an import which of its CRDs the API server would refuse."""

from collections.abc import Iterable, Iterator

from explorer.catalog.checks import as_written
from explorer.codes import CRD_REFUSED, CRDS_SCREENED
from schemas import limits
from schemas.apiserver.crd import V1BETA1
from schemas.check.crds import check_crd
from schemas.check.screening import is_outline_accepted
from schemas.documents import Document
from schemas.findings import Finding
from schemas.loaders.batch import LoadedFile
from schemas.loaders.codes import TEMPLATE_RECOVERED
from schemas.loaders.detect import file_documents
from schemas.model import Kind

# The whole check takes as long again as reading the files.
CHECKED_BYTES = 8 * limits.MIB


class RefusedCrds:
    def __init__(self, import_bytes: int) -> None:
        self._is_large = import_bytes > CHECKED_BYTES
        self._screened = 0
        self._found: dict[tuple[str, str], Finding] = {}

    def check(self, file: LoadedFile) -> None:
        crds = {id(kind.document): kind for kind in file.kinds if kind.format == "crd"}
        documents: list[Document] = []
        retired = []
        for kind in crds.values():
            if kind.document.get("apiVersion") == V1BETA1:
                retired.append(kind)
            elif self._is_large and is_outline_accepted(kind.document):
                self._screened += 1
            elif check_crd(Document(kind.document, file.name)).refused:
                # Again with its text, which gives the lines.
                documents = documents or file_documents(file.name, file.data)[0]
                self._found[kind.group, kind.name] = _finding(kind, documents)
        if retired:
            finding = _retired(retired)
            self._found |= {(kind.group, kind.name): finding for kind in retired}

    def by_kind(self, others: Iterable[Finding]) -> dict[tuple[str, str], Finding]:
        """The findings by group and kind, less those of Helm templates, which are not final."""
        templates = {each.file for each in others if each.code is TEMPLATE_RECOVERED}
        return {key: each for key, each in self._found.items() if each.file not in templates}

    def findings(self, others: Iterable[Finding]) -> Iterator[Finding]:
        yield from reversed({id(each): each for each in self.by_kind(others).values()}.values())
        if self._screened:
            yield CRDS_SCREENED.at(
                f"The import is larger than {CHECKED_BYTES // limits.MIB} MiB, so the schemas of "
                f"{self._screened:,} CRDs were only checked for being cut off."
            )


def _finding(kind: Kind, documents: list[Document]) -> Finding:
    verdict = check_crd(*as_written(kind, documents))
    first, *others = [each for each in verdict.findings if each.severity == "error"]
    more = f" It has {len(others):,} more error{'s' * (len(others) > 1)}." if others else ""
    return _refused(kind, first.message + more, first.line or kind.line)


def _retired(kinds: list[Kind]) -> Finding:
    """One finding for all v1beta1 CRDs of a file, which often holds dozens."""
    first = min(kinds, key=lambda kind: kind.line or 0)
    more = f" The file has {len(kinds) - 1:,} more like it." if kinds[1:] else ""
    reason = f"Kubernetes has not served v1beta1 CRDs since 1.22. `check` converts it.{more}"
    return _refused(first, reason, first.line)


def _refused(kind: Kind, reason: str, line: int | None) -> Finding:
    message = f"The API server would refuse the CRD of {kind.name}. {reason}"
    return CRD_REFUSED.at(message, file=kind.file, line=line)
