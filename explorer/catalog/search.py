"""A `FieldQuery` in SQL. It finds and orders what the engine's `find_fields` would."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from django.db.models import Case, Count, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Replace

from explorer.catalog.kinds import KIND_ORDER, engine_kinds, has_alias, kinds_in
from explorer.models import Description, Field, Marker
from schemas import paths
from schemas.findings import Finding
from schemas.index.query import FieldQuery, MarkerFilter, Rank, Term, find_declarations

_COLUMNS = {
    "group": "kind__group",
    "version": "kind__version",
    "kind": "kind__name",
    **{name: name for name in ("path", "type", "type_label", "required", "markers", "implied")},
    "recursive": "recursive",
    "source": "kind__release__source__name",
    "release": "kind__release__name",
}
_FIELD_ORDER = [*(f"-kind__{by[1:]}" if by[0] == "-" else f"kind__{by}" for by in KIND_ORDER), "id"]
_FEW_VALUES = ("patch-strategy", "list-type", "map-type")
_KEYS = ("patch-merge-key", "list-map-keys")
_FACET_SIZE = 12


class FieldSearch:
    """The fields that match a query, as a sequence that a paginator can count and slice."""

    def __init__(
        self,
        query: FieldQuery,
        references: Sequence[str] = (),
        *,
        auxiliary: bool = True,
        current_only: bool = False,
        descriptions: bool = False,
    ) -> None:
        self.query, self.references = query, references
        self._columns = _COLUMNS | ({"description": "description__text"} if descriptions else {})
        kinds = kinds_in(references, query.kind, query.api_version)
        if not auxiliary:
            kinds = kinds.filter(auxiliary=False)
        if current_only:
            kinds = kinds.filter(release__current=True)
        self._fields = _matching(Field.objects.filter(kind__in=kinds), query)

    def count(self) -> int:
        return self._fields.count()

    def __getitem__(self, part: slice) -> list[dict[str, Any]]:
        return list(self._rows(self._ordered()[part]))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._rows(self._ordered().iterator(chunk_size=5000))

    def _ordered(self) -> QuerySet[Field, tuple[Any, ...]]:
        ranks = [_rank(term) for term in self.query.terms]
        by_rank: list[Any] = [sum(ranks[1:], ranks[0]), "kind__auxiliary", "depth"] if ranks else []
        return self._fields.order_by(*by_rank, *_FIELD_ORDER).values_list(*self._columns.values())

    def _rows(self, values: Iterable[tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
        for each in values:
            row = dict(zip(self._columns, each, strict=True))
            row["markers"], row["implied"] = (
                orjson.loads(row["markers"]),
                orjson.loads(row["implied"]),
            )
            yield row

    def why_empty(self) -> list[Finding]:
        kinds = kinds_in(self.references).values_list("name", "aliases").distinct()
        return self.query.why_empty((name, aliases.split()) for name, aliases in kinds)

    def facets(self) -> dict[str, list[dict[str, Any]]]:
        """For each parameter, the values that would narrow the search, and to how many fields."""
        markers = Marker.objects.filter(field__in=self._fields)
        declared = markers.filter(implied=False)
        fields = Count("field", distinct=True)
        return {
            "marker": _counted(declared, fields, "", "name")
            + _counted(declared.filter(name__in=_FEW_VALUES), fields, "=", "name", "value"),
            "implied": _counted(markers.filter(implied=True), fields, "=", "name", "value"),
            "key": _counted(
                declared.filter(name__in=_KEYS).exclude(value__contains=","), fields, "", "value"
            )[:_FACET_SIZE],
            "type": _counted(self._fields, Count("id"), "", "type"),
            "source": _counted(
                self._fields, Count("id"), "@", "kind__release__source__name", "kind__release__name"
            ),
            "kind": _counted(self._fields, Count("id"), "", "kind__name")[:_FACET_SIZE],
        }


def stored_declarations(query: FieldQuery, references: Sequence[str]) -> list[dict[str, Any]]:
    kinds = kinds_in(references, query.kind, query.api_version)
    releases = kinds.values_list("release__source__name", "release__name", "release").distinct()
    return [
        row | {"source": source, "release": name}
        for source, name, release in sorted(releases)
        for row in find_declarations(engine_kinds(kinds.filter(release=release)), query)
    ]


def _counted(rows: QuerySet[Any], count: Count, joiner: str, *by: str) -> list[dict[str, Any]]:
    counted = rows.values_list(*by).annotate(total=count).order_by("-total", *by)
    return [{"value": joiner.join(parts), "count": total} for *parts, total in counted]


def _matching(fields: QuerySet[Field], query: FieldQuery) -> QuerySet[Field]:
    conditions = [_carries(each) for each in query.markers]
    conditions += [_carries(each, implied=True) for each in query.implied]
    if query.key:
        conditions.append(_carries(query.key_filters[0]) | _carries(query.key_filters[1]))
    conditions += [
        Q(**{name: getattr(query, name)}) for name in ("type", "path") if getattr(query, name)
    ]
    if query.terms:
        plain = Replace(
            Replace("path", Value(paths.ITEMS)), Value(paths.VALUES), output_field=TextField()
        )
        fields = fields.alias(plain=plain)
    for term in query.terms:
        described = Description.objects.filter(text__icontains=term.text)
        conditions.append(
            _in_path(term) | has_alias(term.plain, "kind__") | Q(description__in=described)
        )
    return fields.filter(*conditions)


def _carries(wanted: MarkerFilter, implied: bool = False) -> Q:
    markers = Marker.objects.filter(name=wanted.name, implied=implied)
    if wanted.value is not None:
        markers = markers.filter(value=wanted.value)
    return Q(id__in=markers.values("field"))


def _in_path(term: Term, lookup: str = "icontains") -> Q:
    if not term.kind_and_path:
        # Without a dot the term cannot span brackets, so the stored path serves.
        return Q(**{f"path__{lookup}": term.plain})
    alias, path = term.kind_and_path
    within_kind = has_alias(alias, "kind__") & Q(**{f"plain__{lookup}": path})
    return Q(**{f"plain__{lookup}": term.plain}) | within_kind


def _rank(term: Term) -> Case:
    name = term.plain.lower()
    return Case(
        When(kind__name=term.text, then=int(Rank.KIND_AS_SPELT)),
        When(Q(name=name) | _in_path(term, "iexact"), then=int(Rank.NAME)),
        When(has_alias(name, "kind__"), then=int(Rank.KIND_ALIAS)),
        When(name__contains=name, then=int(Rank.IN_NAME)),
        When(_in_path(term), then=int(Rank.IN_PATH)),
        default=int(Rank.IN_DESCRIPTION),
    )
