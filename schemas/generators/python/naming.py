"""The name under which a library serialises a field."""

import re
from collections.abc import Callable
from contextlib import suppress

from schemas.generators.python import codes, constants
from schemas.generators.python.attributes import Attribute
from schemas.generators.python.classes import Serialiser, Style, settings_of
from schemas.generators.python.constants import NotConstant, first_given, known_text, text_of
from schemas.generators.python.names import as_call, callee, name_of, operands
from schemas.generators.python.scopes import Class, Expr


def pydantic_pascal(name: str) -> str:
    return re.sub(r"(?<=[0-9A-Za-z])_(?=[0-9A-Z])", "", name.title())


def pydantic_camel(name: str) -> str:
    if re.fullmatch(r"[a-z]([A-Za-z]|[0-9](?![a-z]))*", name):
        return name
    return re.sub(r"\A_*[A-Z]", lambda start: start[0].lower(), pydantic_pascal(name))


def pydantic_snake(name: str) -> str:
    boundary = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z])(?=[0-9])"
    return re.sub(boundary, "_", name).replace("-", "_").lower()


def msgspec_camel(name: str, first: Callable[[str], str] = str) -> str:
    words = [word for word in name.split("_") if word] or [""]
    prefix = name[: len(name) - len(name.lstrip("_"))]
    return prefix + first(words[0]) + "".join(word.title() for word in words[1:])


_GENERATORS: dict[str, Callable[[str], str]] = {
    "pydantic.to_camel": pydantic_camel,
    "pydantic.to_pascal": pydantic_pascal,
    "pydantic.to_snake": pydantic_snake,
    "builtins.lower": str.lower,
    "builtins.upper": str.upper,
}
# These differ on digits, capitals and stray underscores, so only names without any are known.
_PLAIN_CAMEL = ("dataclasses_json.CAMEL", "humps.camelize")
_RENAMES: dict[str, Callable[[str], str]] = {
    "camel": msgspec_camel,
    "pascal": lambda name: msgspec_camel(name, str.title),
    "kebab": lambda name: name.strip("_").replace("_", "-"),
    "lower": str.lower,
    "upper": str.upper,
}


def serialised_name(each: Attribute, style: Style, serialiser: Serialiser) -> str:
    """The attribute's own name, with a finding, where the real one cannot be known."""
    try:
        name = written_name(each, style, serialiser)
    except NotConstant:
        _report_unknown(next(filter(None, _sources(each, style, serialiser))))
        return each.name
    with suppress(NotConstant):
        if not each.may_be_absent and name not in read_names(each, style, serialiser):
            message = (
                f"{each.name} is written as {name}, but the model does not read it by that name."
            )
            each.place.report(codes.ONE_WAY_ALIAS, message)
    return name


def written_name(each: Attribute, style: Style, serialiser: Serialiser) -> str:
    """Raises `NotConstant`."""
    explicit, rule = _sources(each, style, serialiser)
    return (text_of(explicit) if explicit else rule and _by_rule(rule, each.name)) or each.name


def read_names(each: Attribute, style: Style, serialiser: Serialiser) -> list[object]:
    """The keys that a field is read from, in the order tried. Raises `NotConstant`."""
    if not (serialiser.is_pydantic or each.uses_pydantic):
        return [written_name(each, style, serialiser)]
    settings = map(serialiser.get, ("populate_by_name", "validate_by_name"))
    own = [each.name] * any(map(constants.is_true, settings))
    explicit, generator = _pydantic_sources(each, serialiser, "validation_alias")
    if explicit and (call := as_call(explicit)):
        # An `AliasPath` leads into a value, which a tuple stands for.
        keys = list(map(constants.constant, call.positional))
        is_path = callee(explicit) == "pydantic.AliasPath" and len(keys) > 1
        return [tuple(keys), *own] if is_path else [*keys, *own]
    alias = text_of(explicit) if explicit else generator and _by_rule(generator, each.name)
    return [alias or each.name, *own]


def _sources(
    each: Attribute, style: Style, serialiser: Serialiser
) -> tuple[Expr | None, Expr | None]:
    """The name that a field is given for writing, and the rule of its class."""
    if serialiser.is_pydantic or each.uses_pydantic:
        return _pydantic_sources(each, serialiser, "serialization_alias")
    if style is Style.MSGSPEC:
        return first_given(each.options, "name"), first_given(settings_of(each.owner), "rename")
    if metadata := each.options.get("metadata"):
        for call in operands(metadata):
            if callee(call) == "apischema.alias":
                return constants.arguments(call, ("alias",)).get("alias"), None
        # As lightkube's models give a name that is a keyword in Python.
        if name := constants.entries(metadata).get("json"):
            return name, None
    return _dataclasses_json_sources(each)


def tag_of(cls: Class) -> tuple[str, str | int | None] | None:
    """The field that msgspec adds to a tagged struct, and its value where that can be known."""
    settings = settings_of(cls)
    tag, field = first_given(settings, "tag"), first_given(settings, "tag_field")
    if not (source := tag or field) or str(source) == "False":
        return None
    if (key := known_text(field) if field else "type") is None:
        _report_unknown(field or source)
        return None
    with suppress(NotConstant):
        value = constants.enum_value(constants.constant(tag)) if tag else True
        if isinstance(value, str | int):
            return key, cls.node.name if value is True else value
    with suppress(NotConstant):
        return key, _by_rule(source, cls.node.name)
    source.report_needs_running("The tag from")
    return key, None


def _report_unknown(source: Expr) -> None:
    message = (
        f"The names that `{source}` gives cannot be known without running the code. "
        "Give each field's name as a string."
    )
    source.report(codes.UNKNOWN_NAME, message)


def _pydantic_sources(
    each: Attribute, serialiser: Serialiser, direction: str
) -> tuple[Expr | None, Expr | None]:
    """The field's own alias and the model's generator, for reading or for writing."""
    generator = first_given(dict(serialiser.settings), "alias_generator")
    if generator and callee(generator) == "pydantic.AliasGenerator":
        given = constants.arguments(generator, ("alias", "validation_alias", "serialization_alias"))
        generator = first_given(given, direction, "alias")
    priority = each.options.get("alias_priority")
    if generator and priority and str(priority) == "1":
        return None, generator
    return first_given(each.options, direction, "alias"), generator


def _dataclasses_json_sources(each: Attribute) -> tuple[Expr | None, Expr | None]:
    metadata = each.options.get("metadata")
    is_config = metadata and callee(metadata) == "dataclasses_json.config"
    given = constants.arguments(metadata) if metadata and is_config else {}
    return first_given(given, "field_name"), first_given(
        settings_of(each.owner) | given, "letter_case"
    )


def _by_rule(rule: Expr, name: str) -> str:
    if generator := _GENERATORS.get(name_of(rule)):
        return generator(name)
    if name_of(rule) in _PLAIN_CAMEL and re.fullmatch(r"[a-z]+(_[a-z]+)*", name):
        return msgspec_camel(name)
    if constants.UNREADABLE not in (table := constants.entries(rule)):
        return text_of(table[name]) if first_given(table, name) else name
    if rename := _RENAMES.get(known_text(rule) or ""):
        return rename(name)
    result = constants.return_value(rule, name)
    if not isinstance(result, str | None):
        raise NotConstant
    return result or name
