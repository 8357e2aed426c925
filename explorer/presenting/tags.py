"""Template tags for fields. A marker gets its badge here, so that it looks the same everywhere."""

import re
from collections.abc import Mapping
from functools import lru_cache

import orjson
from django import template
from django.template.defaultfilters import pluralize
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from schemas.index.prose import reflowed, shown_type
from schemas.index.verdicts import DISAGREE, TOOLS, labels
from schemas.json_types import JsonObject, JsonValue, mapping, names, text
from schemas.markers import MARKERS, describe, value_text
from schemas.reports import unsaid_path

_LONGEST_KEY_SHOWN = 6
_LONG_NAME = re.compile(r"[A-Za-z0-9]{16,}")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")

register = template.Library()
register.filter("unsaid_path", unsaid_path)
register.filter("reflowed", reflowed)
register.filter("shown_type", shown_type)


@register.simple_tag
def badge(name: str, value: JsonValue = True, implied_from: str = "") -> SafeString:
    marker = describe(name)
    if value is True:
        label = marker.label
    elif name in ("validations", "unions") and isinstance(value, list):
        label = marker.label + (f" ({len(value)})" if len(value) > 1 else "")
    else:
        label = f"{marker.label}: {value_text(value)[:60]}"
    title = f"x-kubernetes-{name}. {marker.meaning}"
    classes = f"badge m-{name if name in MARKERS else 'unknown'}"
    if implied_from:
        how = "implied" if name == "list-type" else "inherited"
        label += f" ({'default' if implied_from == 'default' else how})"
        classes += " implied"
        title += f" Not written here: it comes from {implied_from}."
    return _span(classes, title, label)


@lru_cache(maxsize=1024)
def _span(classes: str, title: str, label: str) -> SafeString:
    return format_html('<span class="{}" title="{}">{}</span>', classes, title, label)


@register.simple_tag
def badges(
    markers: Mapping[str, JsonValue], implied: Mapping[str, JsonValue] | None = None
) -> SafeString:
    shown = [badge(name, value) for name, value in markers.items()]
    for name, each in (implied or {}).items():
        shown.append(badge(name, mapping(each)["value"], text(mapping(each)["from"])))
    return SafeString(" ".join(shown))


@register.simple_tag
def immutable_badge() -> SafeString:
    meaning = "Once it is set, no update may change it, but for what its rules allow."
    return _span("badge immutable", meaning, "immutable")


@register.filter
def verdict_rows(field: Mapping[str, JsonValue] | None) -> list[JsonObject]:
    """A row a tool, from a field's JSON. None for a scalar."""
    if not field:
        return []
    return [
        {"tool": TOOLS[tool], "action": mapping(field["merge"])[tool], "label": label}
        | mapping(mapping(field["merge_details"])[tool])
        for tool, label in labels(field).items()
    ]


@register.simple_tag
def verdicts(field: Mapping[str, JsonValue] | None) -> SafeString:
    """The three tools' verdicts, always in the same order and in few words."""
    if not field or "merge" not in field:
        return SafeString()
    return _verdict_cells(orjson.dumps({key: field[key] for key in ("merge", "merge_details")}))


@lru_cache(maxsize=1024)
def _verdict_cells(verdicts_json: bytes) -> SafeString:
    field = orjson.loads(verdicts_json)
    cells = format_html_join(
        "",
        '<span class="v-{action}" title="{tool}: {label}. {why}">{short}</span>',
        (row | {"short": _short(row)} for row in verdict_rows(field)),
    )
    disagree = " disagree" if field["merge_details"][DISAGREE] else ""
    return format_html('<span class="verdicts{}">{}</span>', disagree, cells)


def _short(verdict: Mapping[str, JsonValue]) -> str:
    keys = names(verdict["keys"])
    if not keys:
        return str(verdict["action"]).replace("unsupported", "refused")
    fits = len(keys) == 1 and len(keys[0]) <= _LONGEST_KEY_SHOWN
    return f"by {keys[0]}" if fits else f"by {len(keys)} key{pluralize(keys)}"


@register.filter
def breakable(path: str) -> SafeString:
    """A name or path that may wrap after its dots, and between the words of a long name."""
    steps = _LONG_NAME.sub(lambda name: _HUMP.sub("<wbr>", name[0]), escape(path))
    return SafeString(steps.replace(".", ".<wbr>"))


@register.filter
def as_json(value: JsonValue) -> str:
    compact = orjson.dumps(value).decode()
    return (
        compact if len(compact) < 60 else orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    )


@register.filter
def ticks(message: str) -> SafeString:
    """A finding's text, with what it has between backticks set as code."""
    parts = message.split("`") if message.count("`") % 2 == 0 else [message]
    pairs = zip(parts[::2], [*parts[1::2], ""], strict=True)
    return format_html_join(
        "",
        "{}{}",
        ((plain, code and format_html("<code>{}</code>", code)) for plain, code in pairs),
    )
