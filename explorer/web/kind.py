"""The Kind page: the field tree, and a panel for the chosen field."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from explorer import models
from explorer.access.schema_keys import schema_url
from explorer.catalog.comparing import field_history
from explorer.catalog.kinds import engine_kind, kind_json, with_digest, with_release
from explorer.catalog.sources import find_release
from explorer.parameters.search import CatalogFieldParameters
from explorer.presenting.panel import field_context
from explorer.presenting.rows import ancestor_paths, tree_rows
from explorer.web.base import Context, page, target
from schemas.codes import NOT_FOUND
from schemas.exports.json_schema import file_name
from schemas.findings import NotFound
from schemas.index.explain import explain, find_field
from schemas.index.fields import Field
from schemas.index.query import FieldQuery, find_fields
from schemas.index.server_rules import packaged_release, release_of
from schemas.json_types import JsonObject

_MATCHES_SHOWN, _OWN_FIELDS_SHOWN = 200, 1500


@never_cache
@require_safe
@page
def kind(request: HttpRequest, source: str, release: str, address: str) -> HttpResponse:
    chosen = find_release(f"{source}@{release}")
    row = _find_row(chosen, address)
    root = Field.root(engine_kind(row))
    if "children" in request.GET:
        parent = find_field(root.kind, request.GET["children"])
        return render(request, "kind/rows.html", {"rows": tree_rows(parent)})
    context: Context = {"kind": kind_json(row), "row": row}
    asked = ""
    try:
        field = find_field(root.kind, request.GET.get("path", ""))
    except NotFound as missing:
        # As after a switch to a version that lacks the field: show its nearest ancestor.
        field = find_field(root.kind, missing.findings[0].path or "")
        asked = request.GET["path"]
        context["missing"] = [finding.to_json() for finding in missing.findings]
    trail = [each for each in field.ancestors() if each.parent and not each.is_element]
    history = _history(kind_json(row) | {"path": asked or field.path})
    context |= field_context(explain(field)) | {"trail": trail[::-1], "history": history}
    if target(request) == "panel":
        return render(request, "kind/panel.html", context)
    given = {"search": request.GET.get("search", ""), "marker": request.GET.getlist("marker")}
    given |= {name: request.GET.get(name, "false") for name in ("immutable", "own")}
    context |= _tree(root, field, CatalogFieldParameters.of_page(given).request().query)
    if target(request) == "tree":
        return render(request, "kind/tree.html", context)
    versions = with_release(chosen.kinds.filter(group=row.group, name=row.name))
    schema_path = reverse("api-json-schema", args=[chosen, file_name(root.kind)])
    context |= {
        "schema_url": schema_url(request, schema_path),
        "versions": [kind_json(each) for each in versions.order_by("sort_key")],
        "kubernetes": packaged_release(root.kind) and release_of(root.kind),
        "marker_choices": row.marker_counts.items(),
    }
    return render(request, "kind/page.html", context)


def _find_row(release: models.Release, address: str) -> models.Kind:
    """`address` is `group/version/Kind`, `version/Kind`, or a named schema's name."""
    parts = address.split("/", 2)
    group, version, name = [""] * (3 - len(parts)) + parts
    is_it = Q(group=group, version=version, name=name) | Q(group="", version="", name=address)
    if row := with_digest(release.kinds.filter(is_it)).first():
        return row
    raise NotFound(NOT_FOUND.at(f"{release} has no {address}."))


def _history(field: JsonObject) -> list[JsonObject]:
    return [
        each | {"link": field | {key: each[key] for key in ("release", "group", "version")}}
        for each in field_history(field)
    ]


def _tree(root: Field, chosen: Field, query: FieldQuery) -> Context:
    if not (query.search or query.markers or query.immutable or query.own):
        opened = ancestor_paths([chosen]) | {"spec" if chosen.parent is None else chosen.path}
        return {"rows": tree_rows(root, opened)}
    matches = find_fields([root.kind], query, by_kind=False)[0]
    is_outline = query == FieldQuery(own=True)
    shown = matches[: _OWN_FIELDS_SHOWN if is_outline else _MATCHES_SHOWN]
    # The field in the panel has its row, whether or not it is among the matches.
    opened, matched = ancestor_paths([*shown, chosen]), {field.path for field in shown}
    return {
        "rows": tree_rows(root, opened, only=opened | matched | {chosen.path}),
        "query": query,
        "matched": set() if is_outline else matched,
        "shown_count": len(shown),
        "match_count": len(matches),
    }
