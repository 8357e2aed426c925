"""A table as Go or Python: numbered nodes, and the functions that walk them."""

import re
from pathlib import Path
from string import Template

import orjson

from schemas.codes import BAD_ARGUMENT
from schemas.exports.patch_table.graph import ITEMS, VALUES, Edge, Markers, Roots, Step, nodes_of
from schemas.exports.patch_table.reading import MERGE_MARKERS
from schemas.findings import InputError
from schemas.model import api_version

DEFAULT_PACKAGE = "patchtable"

_GO_KEYWORDS = re.compile(
    "break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|"
    "interface|map|package|range|return|select|struct|switch|type|var|_"
)
Link = tuple[int, int]


class _Numbered:
    """A link is the number of a node and of a set of markers. Number 0 of each is empty."""

    def __init__(self, roots: Roots) -> None:
        nodes = [node for node in nodes_of(roots) if node.edges]
        self._nodes = {node: number for number, node in enumerate(nodes, 1)}
        self._marker_numbers = {b"{}": 0}
        self.markers: list[Markers] = [{}]
        self.nodes = [self._links({}), *(self._links(node.edges) for node in nodes)]
        self.kinds = sorted(
            (api_version(*key[:2]), key[2], root.scope or "", self._link(Edge(root.node, {})))
            for key, root in roots.items()
        )

    def _links(self, edges: dict[Step, Edge]) -> tuple[dict[str, Link], Link, Link]:
        links = {step: self._link(edge) for step, edge in edges.items()}
        items, values = links.pop(ITEMS, (0, 0)), links.pop(VALUES, (0, 0))
        return {step.name: link for step, link in links.items()}, items, values

    def _link(self, edge: Edge) -> Link:
        markers = {name: edge.markers[name] for name in MERGE_MARKERS if name in edge.markers}
        number = self._marker_numbers.setdefault(orjson.dumps(markers), len(self.markers))
        if number == len(self.markers):
            self.markers.append(markers)
        return self._nodes.get(edge.target, 0), number


def python_source(roots: Roots) -> str:
    table = _Numbered(roots)
    return _filled(
        "lookup.py.in",
        "    {},",
        markers=[ascii(markers) for markers in table.markers],
        nodes=[ascii(node) for node in table.nodes],
        kinds=[f"{kind[:2]!a}: {kind[2:]!a}" for kind in table.kinds],
    )


def go_source(roots: Roots, package: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", package) or _GO_KEYWORDS.fullmatch(package):
        raise InputError(BAD_ARGUMENT.at(f"{package!r} cannot be the name of a Go package."))
    table = _Numbered(roots)
    return _filled(
        "lookup.go.in",
        "\t{{{}}},",
        package,
        markers=[_go_markers(markers) for markers in table.markers],
        nodes=[_go_node(*node) for node in table.nodes],
        kinds=[", ".join([*map(_go_value, kind[:3]), _go_link(kind[3])]) for kind in table.kinds],
    )


def _filled(name: str, line: str, package: str = "", **rows: list[str]) -> str:
    template = Template(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    blocks = {key: "\n".join(map(line.format, each)) for key, each in rows.items()}
    return template.substitute(blocks, package=package)


def _go_markers(markers: Markers) -> str:
    fields = {name.title().replace("-", ""): value for name, value in markers.items()}
    return ", ".join(f"{name}: {_go_value(value)}" for name, value in fields.items())


def _go_node(fields: dict[str, Link], items: Link, values: Link) -> str:
    listed = ", ".join(f"{{{_go_value(name)}, {_go_link(link)}}}" for name, link in fields.items())
    parts = [f"fields: []tableField{{{listed}}}"] if fields else []
    parts += [f"items: {_go_link(items)}"] if any(items) else []
    parts += [f"values: {_go_link(values)}"] if any(values) else []
    return ", ".join(parts)


def _go_link(link: Link) -> str:
    return f"tableLink{{{link[0]}, {link[1]}}}"


def _go_value(value: str | list[str]) -> str:
    if isinstance(value, list):
        return f"[]string{{{', '.join(map(_go_value, value))}}}"
    return '"' + re.sub(r"[^ !#-\[\]-~]", lambda found: f"\\U{ord(found[0]):08x}", value) + '"'
