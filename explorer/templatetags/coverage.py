"""Filters for templates/parts/coverage.html."""

from collections.abc import Mapping

from django import template

from schemas.coverage import GAP_WORDS, coverage_in_words
from schemas.json_types import JsonValue, mappings, names, text

register = template.Library()
register.filter("in_words", coverage_in_words)


@register.filter
def sections(coverage: Mapping[str, JsonValue]) -> list[tuple[str, list[str]]]:
    """Each part of the account that has something to say, as a title and its lines."""
    gaps = [
        (words.capitalize(), [_gap_line(entry) for entry in mappings(coverage[gap])])
        for gap, words in GAP_WORDS.items()
    ]
    schemas = [
        "{kind} {api_version}: {origin}".format_map(use) for use in mappings(coverage["schemas"])
    ]
    parts = [*gaps, ("Schemas", schemas), ("Read", names(coverage["read"]))]
    return [(title, lines) for title, lines in parts if lines]


def _gap_line(entry: Mapping[str, JsonValue]) -> str:
    place = ":".join(str(entry[key]) for key in ("file", "line") if entry[key])
    return ": ".join(filter(None, (place, text(entry["message"]))))
