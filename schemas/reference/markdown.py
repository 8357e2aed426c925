"""A reference as Markdown: a page for each version of a kind, with a table for each object."""

import re
from collections.abc import Iterable, Iterator

from schemas.apiserver.release import MODELLED_RELEASE
from schemas.diff.changes import Change
from schemas.embedded_types.describing import releases_in_words
from schemas.index.explain import constraints, server_facts
from schemas.index.fields import Field
from schemas.index.prose import named_type, reflowed
from schemas.index.verdicts import TOOLS
from schemas.json_types import names, text
from schemas.markers import value_text
from schemas.parallel import spread
from schemas.paths import ROOT
from schemas.reference.contents import Contents, File, Page, ReleaseChanges
from schemas.reports import code_block, code_span
from schemas.words import first_few

# Entities, since site generators also read braces as templates, and do so before backslashes.
_ENTITIES = {ord(each): f"&#{ord(each)};" for each in "&<>[]{}`*_~|\\$#!@"}
# What would open a block or a link. GitHub links an address as it is written, entities and all.
_OPENS = re.compile(r"(^\d*|(?=://)|\bwww(?=\.))([-+=:.)])")
_MOST_OBJECTS = 5000


def markdown_files(contents: Contents) -> list[File]:
    def files_of(page: Page) -> list[File]:
        return [_file(page.name(".md"), _page(contents, page)), *page.attachments()]

    pages = spread(files_of, contents.pages, lambda _: 0.01)
    changes = [_file("changes.md", _changes(contents))] if contents.history else []
    return [_file("index.md", _index(contents)), *changes, *(x for each in pages for x in each)]


def _file(name: str, lines: Iterable[str]) -> File:
    return File(name, ("\n".join(lines).strip() + "\n").encode())


def _plain(written: str) -> str:
    """Markdown that shows any text as it is, on one line."""
    lines = (each.strip().translate(_ENTITIES) for each in reflowed(written).strip().splitlines())
    return _OPENS.sub(lambda found: f"{found[1]}&#{ord(found[2])};", "<br/>".join(lines))


def _cell_code(written: str) -> str:
    # A backslash would undo the one before a bar, and a template's braces work even in code.
    is_awkward = any(each in written for each in ("|", "{{", "{%"))
    return f"<code>{_plain(written)}</code>" if is_awkward else code_span(written)


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _table(*titles: str) -> list[str]:
    return ["", _row(*titles), _row(*["---"] * len(titles))]


def _index(contents: Contents) -> Iterator[str]:
    yield f"# {_plain(contents.title)}"
    if contents.history:
        yield from ("", "[Changes between releases](changes.md)")
    for group, kinds in contents.groups:
        yield from ("", f"## {_plain(group or 'core')}", *_table("Kind", "Versions", "About"))
        for versions in kinds:
            first = versions[0]
            links = (f"[{_plain(x.kind.version or 'schema')}]({x.name('.md')})" for x in versions)
            yield _row(_plain(first.kind.name), ", ".join(links), _plain(first.summary))


def _page(contents: Contents, page: Page) -> Iterator[str]:
    kind, top = page.kind, page.top
    states = [kind.scope, kind.storage and "storage version", kind.deprecated and "deprecated"]
    facts = [_cell_code(kind.api_version), *(_plain(each) for each in states if each)]
    links = [f"[All kinds]({top}index.md)", f"[JSON Schema]({top}{page.schema_name})"]
    links += [
        f"[{_plain(each.kind.version)}]({top}{each.name('.md')})"
        for each in contents.versions_of(page)
        if each is not page
    ]
    yield from (f"# {_plain(kind.name)}", "", " · ".join(facts + links))
    for paragraph in filter(None, (kind.deprecation_warning, kind.node.description)):
        yield from ("", _plain(paragraph))
    if page.sample:
        yield from ("", "## Sample", "", *code_block(page.sample, "yaml"))
    yield from _objects(Field.root(kind))
    for release, changes in contents.history_of(page):
        yield from ("", f"## Changes in {_plain(release.new)}", "")
        yield from (_change(_cell_code(path), change) for path, change in changes)


def _objects(root: Field) -> Iterator[str]:
    """A section for each object of the kind's own. A named type has one, where it is first used."""
    pending, numbers = [root], dict[object, int]({root.innermost.node.identity: 0})
    while pending:
        holder = pending.pop()
        title = _cell_code(holder.path) if holder.parent else "Fields"
        anchor = f'<a id="object-{numbers[holder.innermost.node.identity]}"></a>'
        yield from ("", anchor, "", f"## {title}")
        if rules := _rules(holder) if holder.parent is None else []:
            yield from ("", "<br/>".join(rules))
        yield from _table("Field", "Type", "Description")
        below = []
        for field in holder.children():
            if field.is_element:
                continue
            label = _cell_code(named_type(field.type_label, field.kubernetes_type))
            identity = field.innermost.node.identity
            if _has_section(field) and (identity in numbers or len(numbers) < _MOST_OBJECTS):
                if identity not in numbers:
                    numbers[identity] = len(numbers)
                    below.append(field)
                label = f"[{label}](#object-{numbers[identity]})"
            told = filter(None, (_plain(field.node.description), *_rules(field)))
            required = " required" if field.required else ""
            yield _row(_cell_code(field.name) + required, label, "<br/>".join(told))
        pending += reversed(below)


def _has_section(field: Field) -> bool:
    copy = field.innermost.copy
    return field.has_children and not (copy and not copy.own_paths())


def _rules(field: Field) -> list[str]:
    """What holds of a field and its elements, a line each."""
    lines = []
    if field.is_own and (copy := field.innermost.copy):
        lines.append(f"**Kubernetes' {copy.type.name}** ({releases_in_words(copy)})")
        if lacked := [_cell_code(each.path) for each in copy.lacked(MODELLED_RELEASE.minor)]:
            lines.append(f"Lacks {first_few(lacked, 20)}")
    facts = server_facts(field)
    if facts["immutable"] and not (field.parent and field.parent.immutable):
        lines.append("**Immutable**")
    if facts["default"] is not None and "default" not in field.node.keywords:
        lines.append(f"default: {_cell_code(value_text(facts['default']))}")
    lines += map(_plain, names(facts["rules"]))
    for part in (field, *field.all_elements()):
        each = "" if part is field else "each: "
        for name, value in (constraints(part) | part.node.markers).items():
            if name != "validations":
                lines.append(f"{each}{_plain(name)}: {_cell_code(value_text(value))}")
        for rule in part.node.rules:
            message = f" ({_plain(text(rule['message']))})" if "message" in rule else ""
            lines.append(f"{each}rule: {_cell_code(text(rule.get('rule')))}{message}")
    if field.elements and (merge := field.merge):
        verdicts = (f"{TOOLS[tool]}: {x.label}" for tool, x in merge.by_tool().items())
        lines.append(f"*{_plain('; '.join(verdicts))}*")
    return lines


def _change(place: str, change: Change) -> str:
    return f"- {'**Breaking:** ' * change.breaking}{place}: {_plain(change.message)}"


def _changes(contents: Contents) -> Iterator[str]:
    yield from ("# Changes", "", "[All kinds](index.md)")
    for release in contents.history:
        yield from ("", f"## {_plain(release.old)} to {_plain(release.new)}", "")
        yield from (_change(_place(contents, each), each) for each in release.changes)
        yield from _closing(release)


def _place(contents: Contents, change: Change) -> str:
    kind, path = change.place.new, change.place.path
    name, page = _plain(f"{kind.name} {kind.version}"), contents.page_of(kind)
    linked = f"[{name}]({page.name('.md')})" if page else name
    others = f" and {len(change.places) - 1:,} more" if change.places[1:] else ""
    return linked + (f" {_cell_code(path)}" if path != ROOT else "") + others


def _closing(release: ReleaseChanges) -> list[str]:
    if not release.is_whole:
        return ["", "Not all of it could be compared, so more may have changed."]
    return [] if release.changes else ["No field changed."]
