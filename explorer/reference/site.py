"""The files of a static site. It opens from a folder, so its data are scripts and not requests."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import orjson
from django.utils.safestring import SafeString

from explorer.assets import STATIC_FOLDER
from explorer.presenting.panel import field_context
from explorer.reference.templates import rendered
from explorer.reference.tree import SearchRow, Tree
from schemas.apiserver.release import MODELLED_RELEASE
from schemas.diff.changes import Change
from schemas.embedded_types.describing import copies_json
from schemas.index.explain import explain_alone
from schemas.index.fields import Field
from schemas.json_types import mappings
from schemas.parallel import spread
from schemas.reference.contents import Contents, File, Page

_ASSETS = (
    *("base/base.css", "base/markers.css", "base/icon.svg", "kind/kind.css", "kind/tree.css"),
    *("kind/tree.js", "reference/kind.js", "reference/search.js", "reference/reference.css"),
    "reference/no_script.css",
)


class _Written(NamedTuple):
    files: list[File]
    search_rows: list[SearchRow]


def site_files(contents: Contents) -> list[File]:
    pages = spread(partial(_kind_page, contents), contents.pages, lambda _: 0.02)
    files = [_page("index.html", "index", contents, groups=list(_groups(contents)))]
    if contents.history:
        history = [
            (each, [_change(contents, change, change.place.path) for change in each.changes])
            for each in contents.history
        ]
        files.append(_page("changes.html", "changes", contents, history=history))
    files += [file for each in pages for file in each.files]
    files.append(_search_index(contents, pages))
    return files + [File(f"assets/{x}", (STATIC_FOLDER / x).read_bytes()) for x in _ASSETS]


def _page(name: str, template: str, contents: Contents, **context: object) -> File:
    shared = {"title": contents.title, "has_changes": bool(contents.history)}
    context |= shared | {"top": "../" * name.count("/"), "here": template}
    return File(name, rendered(f"reference/{template}.html", context).encode())


def _groups(contents: Contents) -> Iterator[tuple[str, list[list[tuple[Page, str]]]]]:
    for group, kinds in contents.groups:
        yield group, [[(page, page.name(".html")) for page in versions] for versions in kinds]


def _change(contents: Contents, change: Change, path: str) -> dict[str, object]:
    page = contents.page_of(change.place.new)
    return {"change": change, "path": path, "address": page and page.name(".html")}


def _kind_page(contents: Contents, page: Page) -> _Written:
    tree, root = Tree(page.kind), explain_alone(Field.root(page.kind))
    root["copies"] = [*copies_json(tree.copies.items(), MODELLED_RELEASE.minor)]
    root["findings"] = [each | {"file": None} for each in mappings(root["findings"])]
    markers = Counter(name for shape in tree.shapes for name in shape.markers)
    shapes = orjson.dumps([shape._asdict() for shape in tree.shapes]).replace(b"<", b"\\u003c")
    file = _page(
        page.name(".html"),
        "kind",
        contents,
        page=page,
        kind=page.kind,
        versions=[(each.kind, each.name(".html")) for each in contents.versions_of(page)],
        history=contents.history_of(page),
        rows=SafeString(tree.html),
        shapes=SafeString(shapes.decode()),
        field_count=len(tree.search_rows),
        has_copies=not all(shape.own for shape in tree.shapes),
        is_shallow=bool(tree.findings),
        markers=sorted(markers),
        **field_context(root),
    )
    return _Written([file, *page.attachments()], tree.search_rows)


def _search_index(contents: Contents, pages: list[_Written]) -> File:
    """Each distinct type and description stands once, and a row has their numbers."""
    texts: dict[str, int] = {}
    kinds = [
        {
            "kind": page.kind.name,
            "apiVersion": page.kind.api_version,
            "address": page.name(".html"),
            "rows": [
                (
                    row.parent,
                    row.rest_of_path,
                    texts.setdefault(row.type, len(texts)),
                    texts.setdefault(row.description, len(texts)),
                    int(row.own),
                )
                for row in written.search_rows
            ],
        }
        for page, written in zip(contents.pages, pages, strict=True)
    ]
    index = orjson.dumps({"kinds": kinds, "texts": list(texts)})
    return File("assets/search-index.js", b"window.searchIndex = " + index + b";\n")
