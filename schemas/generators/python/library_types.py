"""The names of the libraries that models are written with, and the schemas of their types."""

import builtins
from functools import partial

from schemas.json_types import JsonObject, JsonValue


def _each(home: str, names: str, **keywords: JsonValue) -> dict[str, JsonObject]:
    return {f"{home}.{name}": keywords for name in names.split()}


_strings = partial(_each, type="string")


def _signed(suffix: str, type_name: str) -> dict[str, JsonObject]:
    bounds: dict[str, JsonObject] = {
        "Positive": {"minimum": 0, "exclusiveMinimum": True},
        "Negative": {"maximum": 0, "exclusiveMaximum": True},
        "NonNegative": {"minimum": 0},
        "NonPositive": {"maximum": 0},
    }
    return {f"pydantic.{sign}{suffix}": {"type": type_name, **bounds[sign]} for sign in bounds}


_URL_NAMES = "AnyUrl AnyHttpUrl HttpUrl FileUrl FtpUrl WebsocketUrl AnyWebsocketUrl Url"
_URLS = _strings("pydantic", _URL_NAMES, format="uri")
_PATHS = _strings("pathlib", "Path PosixPath PurePath PurePosixPath")
_ADDRESSES = {
    **_strings("ipaddress", "IPv4Address", format="ipv4"),
    **_strings("ipaddress", "IPv6Address", format="ipv6"),
    **_strings("ipaddress", "IPv4Network IPv6Network IPv4Interface IPv6Interface", format="cidr"),
}

SCALARS: dict[str, JsonObject] = {
    **_URLS,
    **_PATHS,
    **_ADDRESSES,
    **_signed("Int", "integer"),
    **_signed("Float", "number"),
    **_strings("builtins", "str"),
    **_each("builtins", "int", type="integer"),
    **_each("builtins", "float", type="number"),
    **_each("builtins", "bool", type="boolean"),
    **_strings("builtins", "bytes bytearray", format="byte"),
    **_strings("datetime", "datetime", format="date-time"),
    **_strings("datetime", "date", format="date"),
    # The server's `duration` format is Go's `1h30m`. Python's libraries write ISO 8601.
    **_strings("datetime", "time timedelta"),
    **_strings("decimal", "Decimal"),
    **_strings("fractions", "Fraction"),
    **_strings("typing", "AnyStr LiteralString Pattern Text"),
    **_strings("uuid", "UUID", format="uuid"),
    **_strings("zoneinfo", "ZoneInfo"),
    **_each("pydantic", "StrictBool", type="boolean"),
    **_each("pydantic", "StrictInt", type="integer"),
    **_each("pydantic", "ByteSize", type="integer", minimum=0),
    **_each("pydantic", "StrictFloat FiniteFloat", type="number"),
    **_strings("pydantic", "Base64Bytes Base64Str", format="byte"),
    **_strings("pydantic", "PastDate FutureDate", format="date"),
    **_strings("pydantic", "AwareDatetime PastDatetime FutureDatetime", format="date-time"),
    **_strings("pydantic", "UUID1 UUID3 UUID4 UUID5 UUID6 UUID7 UUID8", format="uuid"),
    **_strings("pydantic", "EmailStr", format="email"),
    **_strings("pydantic", "IPvAnyNetwork IPvAnyInterface", format="cidr"),
    **_strings(
        "pydantic",
        """StrictStr StrictBytes SecretStr SecretBytes NaiveDatetime NameEmail IPvAnyAddress
        FilePath DirectoryPath NewPath SocketPath ImportString Base64UrlBytes Base64UrlStr AmqpDsn
        ClickHouseDsn CockroachDsn KafkaDsn MariaDBDsn MongoDsn MySQLDsn NatsDsn PostgresDsn
        RedisDsn SnowflakeDsn""",
    ),
}

# Types whose value, when built from a string, can be stored as that string.
WRITTEN_AS_GIVEN = frozenset(
    {*_URLS, *_PATHS, *_ADDRESSES, "builtins.str", "decimal.Decimal", "uuid.UUID"}
)


def _names(**homes: str) -> frozenset[str]:
    return frozenset(f"{home}.{name}" for home, names in homes.items() for name in names.split())


ANYTHING = _names(
    builtins="object", typing="Any Hashable", pydantic="Json JsonValue", msgspec="Raw"
)
ABSENT = _names(types="NoneType", msgspec="UnsetType UNSET", pydantic="MISSING")
NO_DEFAULT = _names(
    dataclasses="MISSING", attrs="NOTHING", msgspec="NODEFAULT", pydantic="PydanticUndefined"
)
LISTS = _names(
    builtins="list", typing="List Sequence MutableSequence Iterable Collection Deque deque"
)
SETS = _names(builtins="set frozenset", typing="Set FrozenSet AbstractSet MutableSet")
TUPLES = _names(builtins="tuple", typing="Tuple")
MAPS = _names(
    builtins="dict", typing="Dict Mapping MutableMapping OrderedDict DefaultDict defaultdict"
)
VALUES = frozenset({*SCALARS, *LISTS, *SETS, *TUPLES, *MAPS})
# These say something of a field or of validation, and nothing of the value's form.
WRAPPERS = _names(
    typing="Final NotRequired ReadOnly Required",
    pydantic="InstanceOf Json OnErrorOmit SerializeAsAny SkipValidation",
)
NOT_DATA = _names(
    builtins="type complex",
    typing="Awaitable BinaryIO Callable Coroutine IO Never NoReturn TextIO Type",
)
# `conint(ge=1)` and its like, with the type that each constrains.
CONSTRAINED = {
    "pydantic.conbytes": "pydantic.StrictBytes",
    "pydantic.condate": "datetime.date",
    "pydantic.condecimal": "decimal.Decimal",
    "pydantic.confloat": "builtins.float",
    "pydantic.confrozenset": "builtins.set",
    "pydantic.conint": "builtins.int",
    "pydantic.conlist": "builtins.list",
    "pydantic.conset": "builtins.set",
    "pydantic.constr": "builtins.str",
    "kube_custom_resource.confloat": "builtins.float",
    "kube_custom_resource.conint": "builtins.int",
    "kube_custom_resource.constr": "builtins.str",
}


_FAMILIES = {
    "attr": "attrs",
    "collections": "typing",
    "pydantic_core": "pydantic",
    "pydantic_settings": "pydantic",
    "sqlmodel": "pydantic",
    "strenum": "enum",
    "typing_extensions": "typing",
}

_SAME_AS = {
    "lightkube.dataclass": "dataclasses.dataclass",
    "lightkube.field": "dataclasses.field",
    "cloudcoil.Self": "typing.Self",
    "re.Pattern": "typing.Pattern",
}
# kube-custom-resource's forms of these types, for which it writes a schema that a CRD may have.
STRUCTURAL_FORMS = {
    "kube_custom_resource.Any": "typing.Any",
    "kube_custom_resource.Dict": "builtins.dict",
    "kube_custom_resource.Optional": "typing.Optional",
    "kube_custom_resource.AnyUrl": "pydantic.AnyUrl",
    "kube_custom_resource.AnyHttpUrl": "pydantic.AnyHttpUrl",
}
INT_OR_STRING_NAME = "kube_custom_resource.IntOrString"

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
# These have stand-ins, and so are not among `LIBRARIES`.
_HOMES |= {"KubeResourceBase": "kubecrd", "CustomResource": "kube_custom_resource"}


def canonical(parts: tuple[str, ...]) -> str:
    """`pydantic.fields.Field` is `pydantic.Field`, and `attr.validators.ge` is `attrs.ge`."""
    name = f"{_FAMILIES.get(parts[0], parts[0])}.{parts[-1]}"
    return _SAME_AS.get(name, name)


def usual_import(name: str) -> tuple[str, ...] | None:
    if hasattr(builtins, name):
        return ("builtins", name)
    if name in _HOMES:
        return (_HOMES[name], name)
    return (name,) if name in LIBRARIES or name in ("kopf", "kubecrd") else None
