"""Kinds that are known only from an OpenAPI document or a JSON Schema."""

from schemas.apiserver.release import Release
from schemas.apiserver.strategies.base import Strategy
from schemas.json_types import JsonObject, mapping
from schemas.problems import Problem
from schemas.structural.pairing import Pair


class PublishedStrategy(Strategy):
    """Takes the kind for a custom resource, and holds a JSON Schema to the rules of its draft."""

    def schema_problems(
        self, value: JsonObject, pair: Pair | None, release: Release
    ) -> list[Problem]:
        if not (draft := self.resource.draft):
            return super().schema_problems(value, pair, release)
        meta = mapping(value["metadata"])
        written = {name: each for name, each in meta.items() if name != "generation"}
        return draft.problems(value | {"metadata": written}, pair)
