"""`format.dns1123Label().validate(name)` and its like.

The verdicts come from schemas.formats. The words are the server's, as rules put them in messages.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from schemas import formats
from schemas.cel.library.registry import declare, function, method
from schemas.cel.library.urls import uri_problem
from schemas.cel.runtime.values import OPTIONAL_NONE, Opaque, OptionalValue
from schemas.formats.names import byte_length

Problems = Callable[[str], list[str]]

_FORMAT = "kubernetes.NamedFormat"
_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_WORD = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]"
_ENDS = "and must start and end with an alphanumeric character"
_LOWER = "must consist of lower case alphanumeric characters"


def _rule(words: str, pattern: str, examples: str) -> str:
    shown = " or ".join(f"'{each}', " for each in examples.split())
    return f"{words} (e.g. {shown}regex used for validation is '{pattern}')"


_WORD_SIGNS = f"consist of alphanumeric characters, '-', '_' or '.', {_ENDS}"
_LABEL_RULE = _rule(
    f"a lowercase RFC 1123 label {_LOWER} or '-', {_ENDS}", _LABEL, "my-name 123-abc"
)
_SUBDOMAIN_RULE = _rule(
    f"a lowercase RFC 1123 subdomain {_LOWER}, '-' or '.', {_ENDS}",
    rf"{_LABEL}(\.{_LABEL})*",
    "example.com",
)
_1035_RULE = _rule(
    f"a DNS-1035 label {_LOWER} or '-', start with an alphabetic character, and end with an "
    "alphanumeric character",
    "[a-z]([-a-z0-9]*[a-z0-9])?",
    "my-name abc-123",
)
_NAME_RULE = _rule(f"must {_WORD_SIGNS}", _WORD, "MyName my.name 123-abc")
_VALUE_RULE = _rule(
    f"a valid label must be an empty string or {_WORD_SIGNS}",
    f"({_WORD})?",
    "MyValue my_value 12345",
)


def _worded(judge: Problems, longest: int, rule: str, text: str) -> list[str]:
    """A name can be too long, of the wrong form, or both."""
    too_long = [f"must be no more than {longest} characters"] * (byte_length(text) > longest)
    return too_long + [rule] * (len(judge(text)) - len(too_long))


_subdomain = partial(_worded, formats.dns_subdomain_problems, 253, _SUBDOMAIN_RULE)
_dns1035_label = partial(_worded, formats.dns1035_label_problems, 63, _1035_RULE)


def _label(text: str) -> list[str]:
    rule = _LABEL_RULE if _SUBDOMAIN_RULE in _subdomain(text) else "must not contain dots"
    return _worded(formats.dns_label_problems, 63, rule, text)


def _qualified_name(text: str) -> list[str]:
    *prefixes, name = text.split("/")
    if len(prefixes) > 1:
        prefix = "an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
        return [f"a qualified name {_NAME_RULE} with {prefix}"]
    empty = ["must be non-empty"]
    before = [each for part in prefixes for each in (_subdomain(part) if part else empty)]
    after = _worded(formats.label_value_problems, 63, _NAME_RULE, name)
    return [
        *(f"prefix part {each}" for each in before),
        *(f"name part {each}" for each in (after if name else [*empty, _NAME_RULE])),
    ]


def _prefix(problems: Problems) -> Problems:
    return lambda text: problems(formats.as_prefix(text))


def _schema_format(name: str, complaint: str = "") -> Problems:
    is_good = formats.checker_for(name)
    return lambda text: [] if is_good and is_good(text) else [complaint or uri_problem(text)]


@dataclass(frozen=True, slots=True)
class NamedFormat(Opaque):
    type_name = _FORMAT
    problems: Problems
    # Validating costs as much as matching a pattern this long.
    pattern_length: int


_FORMATS = {
    "dns1123Label": NamedFormat(_label, 30),
    "dns1123Subdomain": NamedFormat(_subdomain, 60),
    "dns1035Label": NamedFormat(_dns1035_label, 30),
    "dns1123LabelPrefix": NamedFormat(_prefix(_label), 30),
    "dns1123SubdomainPrefix": NamedFormat(_prefix(_subdomain), 60),
    "dns1035LabelPrefix": NamedFormat(_prefix(_dns1035_label), 30),
    "qualifiedName": NamedFormat(_qualified_name, 60),
    "labelValue": NamedFormat(partial(_worded, formats.label_value_problems, 63, _VALUE_RULE), 40),
    "uri": NamedFormat(_schema_format("uri"), 1103),
    "uuid": NamedFormat(_schema_format("uuid", "does not match the UUID format"), 70),
    "byte": NamedFormat(_schema_format("byte", "invalid base64"), 84),
    "date": NamedFormat(_schema_format("date", "invalid date"), 71),
    "datetime": NamedFormat(_schema_format("datetime", "invalid datetime"), 71),
}
OF_LABELS = (_FORMATS["qualifiedName"], _FORMATS["labelValue"])
for _name in _FORMATS:
    declare(f"format.{_name}", f" -> {_FORMAT}", partial(_FORMATS.get, _name))


@function("format.named", f"string -> optional({_FORMAT})")
def _named(name: str) -> OptionalValue:
    return OptionalValue(_FORMATS[name]) if name in _FORMATS else OPTIONAL_NONE


@method("validate", f"{_FORMAT}, string -> optional(list(string))")
def _validate(form: NamedFormat, text: str) -> OptionalValue:
    problems = form.problems(text)
    return OptionalValue(problems) if problems else OPTIONAL_NONE
