"""Template tags that need the running server, or that only its pages use."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus

from django import template
from django.conf import settings
from django.urls import reverse

from explorer.catalog import jobs
from explorer.web.base import by_severity
from explorer.web.importing import job_context
from explorer.web.releases import cells
from schemas import paths
from schemas.apiserver.release import in_words, parse_releases
from schemas.coverage import GAP_WORDS, coverage_in_words
from schemas.json_types import JsonObject, JsonValue, mappings, names, text
from schemas.model import api_version

register = template.Library()
register.filter("in_words", coverage_in_words)
register.filter("cells", cells)


@register.simple_tag
def kind_url(row: Mapping[str, JsonValue]) -> str:
    """The page of a kind or field, from its JSON."""
    address = "/".join(filter(None, (text(row[key]) for key in ("group", "version", "kind"))))
    url = _kind_page(row["source"], row["release"], address or "-")
    path = text(row.get("path", paths.ROOT))
    return url if path == paths.ROOT else f"{url}?path={quote_plus(path)}"


@lru_cache(maxsize=8192)
def _kind_page(*arguments: str) -> str:
    return reverse("kind", args=arguments)


@register.filter("api_version")
def api_version_of(row: Mapping[str, JsonValue]) -> str:
    return api_version(text(row["group"]), text(row["version"]))


@register.filter
def releases_in_words(releases: list[str]) -> str:
    return in_words(parse_releases(releases))


@register.filter
def severities(findings: list[JsonObject]) -> list[tuple[JsonValue, int]]:
    """How many findings there are of each severity, errors first."""
    return list(Counter(each["severity"] for each in by_severity(findings)).items())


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


@register.simple_tag
def jobs_to_show(source: object) -> list[dict[str, Any]]:
    return [job_context(job) for job in jobs.jobs_to_show(str(source) if source else None)]


@register.simple_tag
def import_hosts() -> list[str]:
    return list(settings.IMPORT_HOSTS)
