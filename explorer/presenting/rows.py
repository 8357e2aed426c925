"""A kind's field tree as a flat list of rows, which a template can nest without recursion."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from schemas.embedded_types.describing import releases_in_words
from schemas.index.explain import field_findings, server_facts
from schemas.index.fields import Field
from schemas.index.prose import named_type
from schemas.markers import value_text


@dataclass
class Row:
    field: Field
    is_open: bool
    # One item for each list of children that ends after this row.
    closes: str = ""

    @property
    def can_open(self) -> bool:
        return not self.field.is_element and self.field.has_children

    @property
    def label(self) -> str:
        if not self.field.is_element:
            return self.field.name
        return f"{self.field.name} {'items' if self.field.name == '[]' else 'values'}"

    @property
    def type_label(self) -> str:
        return named_type(self.field.type_label, self.field.kubernetes_type)

    @property
    def copied_from(self) -> str:
        """The releases of the Kubernetes type that the field copies, unless it is within one."""
        copy = self.field.is_own and self.field.innermost.copy
        return releases_in_words(copy) if copy else ""

    @property
    def default(self) -> str | None:
        value = server_facts(self.field)["default"]
        return None if value is None else value_text(value) or '""'

    @property
    def warnings(self) -> list[str]:
        return [finding.message for finding in field_findings(self.field)]


def ancestor_paths(fields: Iterable[Field]) -> set[str]:
    return {ancestor.path for field in fields for ancestor in field.ancestors()}


def tree_rows(
    parent: Field, opened: Collection[str] = (), only: Collection[str] | None = None
) -> list[Row]:
    """The rows below `parent`. Those at `opened` paths are followed by their own."""
    rows = []
    for child in parent.children():
        if only is not None and child.path not in only:
            continue
        is_opened = child.path in opened and not child.is_element
        below = tree_rows(child, opened, only) if is_opened else []
        rows += [Row(child, is_open=bool(below)), *below]
        if below:
            below[-1].closes += "/"
    return rows
