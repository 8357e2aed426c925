"""The files of a chart that lie among its manifests, and are never sent to a server."""

import re

from schemas.documents import Document
from schemas.findings import Finding
from schemas.json_types import mapping
from schemas.loaders.codes import SKIPPED

CHART_FILE = re.compile(
    r"(?:^|[/\\])(?:(?:Chart|requirements|(?:[^/\\]*[._-])?values(?:[._-][^/\\]*)?)\.ya?ml"
    r"|values\.schema\.json)$"
)


def chart_file_note(document: Document) -> Finding | None:
    """Says that the document is skipped, if it is a Chart.yaml, a chart's values or their like."""
    value = mapping(document.value)
    # Any two, so that a manifest in podinfo-values.yaml is still tried with the third mistyped.
    is_object = len(value.keys() & {"apiVersion", "kind", "metadata"}) > 1
    if is_object or not CHART_FILE.search(document.file):
        return None
    return SKIPPED.at("A chart's own file, which is no schema or manifest.", file=document.file)
