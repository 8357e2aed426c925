"""What strategic merge, kustomize and server-side apply each do with a list or map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from schemas.json_types import JsonObject, JsonValue, mapping, names, text, value_at

Action = Literal["merge", "replace", "unsupported"]

TOOLS = {"strategic": "Strategic merge", "kustomize": "kustomize", "apply": "Server-side apply"}
DISAGREE = "disagree"
TERMS = (
    DISAGREE,
    *(f"{tool}={action}" for tool in TOOLS for action in ("merge", "replace", "unsupported")),
)


@dataclass(frozen=True, slots=True)
class Verdict:
    """What one tool does with one list or map, and why."""

    action: Action
    why: str
    # The fields by which a list's items are matched.
    keys: tuple[str, ...] = ()
    # The path of the ancestor that is replaced whole, where that is the reason.
    within: str | None = None

    @property
    def label(self) -> str:
        return _label(self.action, self.keys)


@dataclass(frozen=True, slots=True, eq=False)
class Verdicts:
    """Made by `shared`, so that the many fields that merge alike hold one object."""

    strategic: Verdict
    kustomize: Verdict
    apply: Verdict
    # What a search can ask for.
    terms: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        by_tool = self.by_tool()
        terms = [f"{tool}={each.action}" for tool, each in by_tool.items()]
        # A refusal loses nothing, and would make every field of a custom resource disagree.
        working = [each for each in by_tool.values() if each.action != "unsupported"]
        if len({(each.action, frozenset(each.keys)) for each in working}) > 1:
            terms.append(DISAGREE)
        object.__setattr__(self, "terms", tuple(terms))

    def by_tool(self) -> dict[str, Verdict]:
        return {"strategic": self.strategic, "kustomize": self.kustomize, "apply": self.apply}

    def to_json(self) -> JsonObject:
        by_tool = self.by_tool()
        details: JsonObject = {
            tool: {"keys": list(each.keys), "within": each.within, "why": each.why}
            for tool, each in by_tool.items()
        }
        return {
            "merge": {tool: each.action for tool, each in by_tool.items()},
            "merge_details": details | {DISAGREE: DISAGREE in self.terms},
        }


shared = lru_cache(maxsize=4096)(Verdicts)


def term_label(term: str) -> str:
    tool, _, action = term.partition("=")
    return f"{TOOLS[tool]}: {action}" if action else "The tools disagree"


def labels(row: Mapping[str, JsonValue]) -> dict[str, str]:
    """Each tool's verdict in a few words, from a field's JSON. Empty for a scalar."""
    return {
        tool: _label(text(action), names(value_at(row["merge_details"], (tool, "keys"))))
        for tool, action in mapping(row.get("merge")).items()
    }


def _label(action: str, keys: Sequence[str]) -> str:
    return f"merge by {', '.join(keys)}" if keys else action
