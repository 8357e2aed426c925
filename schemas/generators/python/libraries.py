"""One spelling for each name of the libraries that models are written with."""

import builtins

from schemas.generators.python.known_types import SCALARS

_FAMILIES = {
    "attr": "attrs",
    "collections": "typing",
    "pydantic_core": "pydantic",
    "pydantic_settings": "pydantic",
    "sqlmodel": "pydantic",
    "strenum": "enum",
    "typing_extensions": "typing",
}

# What a snippet means by a name that it does not import.
_USUAL = {
    "abc": "ABC",
    "annotated_types": "Ge Gt Interval Le Len Lt MaxLen MinLen MultipleOf",
    "attrs": "Factory define frozen mutable validators",
    "dataclasses": "InitVar KW_ONLY dataclass field",
    "enum": "Enum Flag IntEnum IntFlag StrEnum auto",
    "msgspec": "Meta Struct UNSET UnsetType",
    "pydantic": """AfterValidator AliasChoices AliasGenerator BaseModel BeforeValidator ConfigDict
        Field JsonValue PlainSerializer PrivateAttr RootModel StringConstraints WithJsonSchema
        computed_field conbytes condecimal confloat confrozenset conint conlist conset constr
        field_serializer field_validator model_serializer model_validator to_camel to_pascal
        to_snake""",
    "typing": """Annotated Any Callable ClassVar Dict Final FrozenSet Generic Iterable List Literal
        Mapping NamedTuple NewType NotRequired Optional ReadOnly Required Self Sequence Set Tuple
        TypeAlias TypeVar TypedDict Union""",
}
_HOMES = {name: home for home, names in _USUAL.items() for name in names.split()}
_HOMES |= {name: home for home, name in (each.split(".") for each in SCALARS)}

LIBRARIES = frozenset({*_FAMILIES, *_USUAL, *_HOMES.values(), "re"})


def canonical(parts: tuple[str, ...]) -> str:
    """`pydantic.fields.Field` is `pydantic.Field`, and `attr.validators.ge` is `attrs.ge`."""
    return f"{_FAMILIES.get(parts[0], parts[0])}.{parts[-1]}"


def usual_import(name: str) -> tuple[str, ...] | None:
    if hasattr(builtins, name):
        return ("builtins", name)
    if name in _HOMES:
        return (_HOMES[name], name)
    return (name,) if name in LIBRARIES else None
