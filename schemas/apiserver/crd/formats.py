"""Which formats a release holds a custom resource's values to.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/validation (formats.go)
"""

from schemas.apiserver.release import Feature, Release
from schemas.formats import checker_for

NUMBER_FORMATS = {"integer": ("int32", "int64"), "number": ("float", "double")}
_LEAST_TOO_LARGE_FLOAT = 2.0**128 - 2.0**103


def is_name_format(name: str) -> bool:
    """Whether this is one of the formats that older releases lack."""
    return name.replace("-", "") in ("k8sshortname", "k8slongname")


def checks_as_string(name: str, type_name: str, release: Release) -> bool:
    """Whether the release applies a string format, on a field of that declared type."""
    if checker_for(name) is None:
        return False
    if type_name not in ("", "string") and release.has(Feature.TYPED_FORMATS):
        return False
    return not is_name_format(name) or release.has(Feature.NAME_FORMATS)


def fits(value: float, type_name: str, name: str) -> bool:
    """Whether Go can parse a number into the type that a schema's type and format stand for."""
    if type_name == "integer":
        bound = 2**31 if name == "int32" else 2**63
        # Go writes a float with as few digits as it can, which takes -2**63 out of the range.
        is_rounded = type(value) is float and value == -(2**63)
        return -bound <= value < bound and value == int(value) and not is_rounded
    return type_name != "number" or name != "float" or abs(value) < _LEAST_TOO_LARGE_FLOAT


def range_in_words(type_name: str, name: str) -> str:
    """What `fits` asks for."""
    if type_name == "number":
        return "within the range of the format float"
    return f"a whole number within the range of {'int32' if name == 'int32' else 'int64'}"
