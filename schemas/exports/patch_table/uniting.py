"""One graph from several. A field has the markers of the last source that decides it."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import orjson

from schemas import paths
from schemas.exports.patch_table.codes import TABLE_CONFLICT, TABLE_MARKERS_ADDED
from schemas.exports.patch_table.graph import Edge, Markers, Root, Roots, TableNode, check_count
from schemas.findings import Finding
from schemas.json_types import JsonObject
from schemas.loaders.openapi import Key
from schemas.markers import value_text
from schemas.model import api_version

# Each source that has a field, and what it says. A kind's scope is under `scope`.
_Answers = Sequence[tuple[str, Markers]]


@dataclass(frozen=True)
class Conflict:
    """Sources' disagreement on a definition's field, at the shortest path that leads to it."""

    kind: Key
    path: str
    answers: _Answers
    # The source that the table follows.
    chosen: str

    @property
    def contradicts(self) -> bool:
        """False where the chosen source only adds list or map types to what the others say."""
        chosen = dict(self.answers)[self.chosen]
        return any(
            markers.get("patch-strategy") != chosen.get("patch-strategy")
            or any(chosen.get(name) != value for name, value in markers.items())
            for _, markers in self.answers
        )

    @property
    def finding(self) -> Finding:
        sources: dict[str, list[str]] = {}
        for source, markers in self.answers:
            sources.setdefault(markers_text(markers), []).append(source)
        said = "; ".join(f"{answer} in {', '.join(names)}" for answer, names in sources.items())
        message = f"{kind_text(self.kind)} has {said}. The table follows {self.chosen}."
        code = TABLE_CONFLICT if self.contradicts else TABLE_MARKERS_ADDED
        return code.at(message, path=self.path)

    def to_json(self) -> JsonObject:
        return {
            **dict(zip(("group", "version", "kind"), self.kind, strict=True)),
            "path": self.path,
            "answers": [{"source": source, "markers": markers} for source, markers in self.answers],
            "chosen": self.chosen,
            "contradicts": self.contradicts,
        }


def kind_text(key: Key) -> str:
    return f"{key[2]} ({api_version(*key[:2])})" if key[1] else key[2]


def markers_text(markers: Markers) -> str:
    return " ".join(f"{name}={value_text(value)}" for name, value in markers.items()) or "no marker"


def united(
    sources: Sequence[tuple[str, Roots]], releases: Collection[str] = ()
) -> tuple[Roots, list[Conflict]]:
    """A source decides a field that it marks. One of `releases` decides every field that it has."""
    union = _Union(releases)
    keys = sorted({key for _, roots in sources for key in roots})
    roots = {
        key: union.root(key, [(name, roots[key]) for name, roots in sources if key in roots])
        for key in keys
    }
    union.finish()
    return roots, sorted(union.conflicts.values(), key=lambda each: (each.kind, each.path))


class _Union:
    """Walks the sources in step, since a field may refer to another definition in each."""

    def __init__(self, releases: Collection[str]) -> None:
        self._releases = releases
        self.conflicts: dict[object, Conflict] = {}
        self._nodes: dict[object, TableNode] = {}
        self._pending: deque[tuple[TableNode, list[tuple[str, Edge]], Key, str, str]] = deque()

    def root(self, key: Key, members: list[tuple[str, Root]]) -> Root:
        scopes: _Answers = [(name, {"scope": root.scope}) for name, root in members if root.scope]
        self._compare(scopes, key, paths.ROOT, (key, "scope"))
        edges = [(name, Edge(root.node, {})) for name, root in members]
        plurals = [root.plural for _, root in members if root.plural]
        node = self._edge(edges, key, paths.ROOT, "").target
        return Root(node, str(scopes[-1][1]["scope"]) if scopes else None, "".join(plurals[-1:]))

    def finish(self) -> None:
        while self._pending:
            node, members, key, path, declared_at = self._pending.popleft()
            for step in sorted({step for _, edge in members for step in edge.target.edges}):
                below = [
                    (source, edge.target.edges[step])
                    for source, edge in members
                    if step in edge.target.edges
                ]
                node.edges[step] = self._edge(below, key, step.after(path), step.after(declared_at))

    def _edge(self, members: list[tuple[str, Edge]], key: Key, path: str, declared_at: str) -> Edge:
        edges = [edge for _, edge in members]
        if len(edges) == 1:
            return edges[0]
        answers = [(source, edge.markers) for source, edge in members]
        winner = edges[self._deciding(answers)]
        name = winner.target.name
        is_on_definition = name and not any(edge.beside for edge in edges)
        self._compare(answers, key, path, name if is_on_definition else declared_at)
        identity = winner.target, *(edge.target for edge in edges)
        if identity not in self._nodes:
            check_count(len(self._nodes))
            is_list = any(edge.target.is_list for edge in edges)
            node = self._nodes[identity] = TableNode(name, winner.target.markers, is_list)
            self._pending.append((node, members, key, path, name or declared_at))
        return Edge(self._nodes[identity], winner.beside)

    def _deciding(self, answers: _Answers) -> int:
        found = (
            n for n, (name, markers) in enumerate(answers) if markers or name in self._releases
        )
        return max(found, default=-1)

    def _compare(self, answers: _Answers, key: Key, path: str, place: object) -> None:
        if any(markers != answers[0][1] for _, markers in answers):
            distinct = frozenset(orjson.dumps(markers) for _, markers in answers)
            conflict = Conflict(key, path, answers, answers[self._deciding(answers)][0])
            self.conflicts.setdefault((place, distinct), conflict)
