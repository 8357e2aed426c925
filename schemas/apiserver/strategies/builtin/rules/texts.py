"""The rules for names, labels, ports, percentages, paths and addresses."""

import re
from collections.abc import Callable, Iterable, Iterator

from schemas import formats
from schemas.apiserver import codes
from schemas.apiserver.remembering import remembered
from schemas.apiserver.strategies.builtin.rules.checks import between, field_rule, must
from schemas.apiserver.strategies.builtin.rules.rule import Rule
from schemas.apiserver.strategies.builtin.rules.value import Value
from schemas.formats import network
from schemas.formats.names import byte_length
from schemas.json_types import JsonValue, mapping, text
from schemas.problems import Problem, shown
from schemas.server_limits import ANNOTATION_BYTES

# Gives a phrase that starts with "must" for each fault of a string.
Phrases = Callable[[str], Iterable[str]]

_PORT_NAME = re.compile(r"(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*")
_PERCENT = re.compile(r"[0-9]+%")
_CONFIG_KEY = re.compile(r"(?!\.\.|\.\Z)[-._a-zA-Z0-9]{1,253}")


def _remembered(phrases: Phrases) -> Phrases:
    return remembered(lambda text: tuple(phrases(text)))


def text_rule(sentence: str, phrases: Phrases) -> Rule:
    """A rule for a string, from a function that gives the phrases for its faults."""
    faults = _remembered(phrases)
    rule = field_rule(sentence, lambda value: [value.invalid(each) for each in faults(value.text)])
    return rule.taking(lambda json: type(json) is str and not faults(json))


def matches(pattern: str, phrase: str) -> Rule:
    """A string that matches a pattern whole. The phrase follows "must"."""
    return must(phrase, lambda value: re.fullmatch(pattern, value.text))


def keys(sentence: str, phrases: Phrases, at: str = "^") -> Rule:
    """A rule for a map's keys. `at` moves from the entry, and by default names the map."""
    faults = _remembered(phrases)

    def action(entries: Value) -> Iterator[Problem]:
        for key in mapping(entries.json):
            for phrase in faults(key):
                yield entries[key].refuse(f"has the key {shown(key)}, which {phrase}", at=at)

    rule = field_rule(sentence, action)
    return rule.taking(lambda json: type(json) is dict and not any(map(faults, json)))


def port_name_problems(text: str) -> list[str]:
    """An IANA service name."""
    phrase = "must be up to 15 lower-case letters, digits and single inner '-', with a letter"
    return [] if len(text) <= 15 and _PORT_NAME.fullmatch(text) else [phrase]


def config_key_problems(text: str) -> list[str]:
    """A key of a ConfigMap or a Secret, which is also a file's name."""
    phrase = "must be 1 to 253 letters, digits, '-', '_' and '.', and not '.' or start with '..'"
    return [] if _CONFIG_KEY.fullmatch(text) else [phrase]


def percent_of(value: Value) -> int | None:
    """The number in a string such as "25%". None for anything else."""
    return int(value.text[:-1].lstrip("0")[:20] or 0) if _PERCENT.fullmatch(value.text) else None


dns_label = text_rule(
    "Must be a DNS label: up to 63 lower-case letters, digits and '-'.", formats.dns_label_problems
)
dns1035_label = text_rule(
    "Must be a DNS label that starts with a letter.", formats.dns1035_label_problems
)
dns_subdomain = text_rule(
    "Must be a DNS subdomain: up to 253 lower-case letters, digits, '-' and '.'.",
    formats.dns_subdomain_problems,
)
label_key = text_rule(
    "Must be a name of up to 63 characters, after an optional domain and '/'.",
    formats.qualified_name_problems,
)
label_value = text_rule(
    "Must be a label's value: up to 63 letters, digits, '-', '_' and '.'.",
    formats.label_value_problems,
)
path_segment = text_rule(
    "Must not be '.' or '..', or hold '/' or '%'.", formats.path_segment_problems
)
config_key = text_rule("Must hold only letters, digits, '-', '_' and '.'.", config_key_problems)
port_name = text_rule("Must be a port's name, of up to 15 characters.", port_name_problems)
port_number = between(1, 65535)


def _port_problems(value: Value) -> Iterable[Problem] | None:
    if type(value.json) is not str:
        return port_number.action(value)
    if value.text[:1].isdigit() and re.fullmatch("[1-9][0-9]{0,4}", value.text):
        phrase = "must have no quotes to be a number: in quotes it is a name, which needs a letter"
        return [value.invalid(phrase, fix="Remove the quotes", write=int(value.text))]
    return port_name.action(value)


port_number_or_name = field_rule(
    "Must be a port's number from 1 to 65535, or its name.", _port_problems
).even_if_absent()
count_or_percent = must(
    'be a number that is not negative, or a percentage such as "25%"',
    lambda value: percent_of(value) is not None if type(value.json) is str else value.number >= 0,
)
at_most_100_percent = must("be at most 100%", lambda value: (percent_of(value) or 0) <= 100)
no_backsteps = must("not have '..' as a step", lambda value: ".." not in value.text.split("/"))
relative_path = must("be a relative path", lambda value: not value.text.startswith("/"))
absolute_path = must("be an absolute path", lambda value: value.text.startswith("/"))
# These two take leading zeros, as the server long did.
ip_address = must(
    "be an IP address", lambda value: "/" not in value.text and network.is_cidr(f"{value.text}/0")
)
cidr = must("be a CIDR, such as 10.0.0.0/8", lambda value: network.is_cidr(value.text))

_label_keys = keys("", formats.qualified_name_problems)
_label_key_faults = _remembered(formats.qualified_name_problems)
_label_values = _remembered(formats.label_value_problems)
_annotation_keys = keys("", lambda key: formats.qualified_name_problems(key.lower()))


def are_labels(json: JsonValue) -> bool:
    """Whether `labels` has nothing against a map, which shows sooner than its faults."""
    for key, value in mapping(json).items():
        if _label_key_faults(key) or _label_values(text(value)):
            return False
    return True


def _labels(entries: Value) -> Iterator[Problem]:
    yield from _label_keys.action(entries) or ()
    for key, value in mapping(entries.json).items():
        for phrase in _label_values(text(value)):
            yield entries[key].invalid(phrase, at="^")


def _annotations(entries: Value) -> Iterator[Problem]:
    yield from _annotation_keys.action(entries) or ()
    written = mapping(entries.json)
    if (size := byte_length("".join([*written, *map(text, written.values())]))) > ANNOTATION_BYTES:
        phrase = f"holds {size:,} bytes, and may hold {ANNOTATION_BYTES:,}"
        yield entries.refuse(phrase, code=codes.TOO_LONG)


labels = field_rule("Keys and values must be those of labels.", _labels).taking(are_labels)
annotations = field_rule("Keys must be as for labels, and all of it fit 256 KiB.", _annotations)
