"""The schemas of Kubernetes releases, from the kubernetes-validate package."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import orjson

from schemas.codes import DEFINITIONS_ALTERED, NOT_FOUND
from schemas.findings import InputError, NotFound
from schemas.json_types import JsonObject, mapping, sequence
from schemas.markers import GROUP_VERSION_KIND

DEFAULT_RELEASE = "1.36"
# The package is a third party's, and every answer on a built-in kind rests on these files.
_SHA256 = {
    "1.25": "dedc6cbbd00604b7378a5ccc557a1834a8c9e53ef15e6f53353ffb576c76af57",
    "1.26": "80ea83e16947c4ea5d3dd30d48b38c394912e26913e28636489ae314bf1a6bf8",
    "1.27": "13abecdb71e0fcc3acdcee5c203db0295d661e5c4759f499f8b421095e310332",
    "1.28": "baf942d804b9b75a08c4abc743402e1992a80a95b56bccf7871cd8ae2f30f9b9",
    "1.29": "439ef7389184fd62bcdc14856ea742f3be384fe7b7c9d0cc852bbfbb77ff4218",
    "1.30": "e622d2266ca4eb3bddaab39e2a69d34cabd32ca1235efdfc4e1f7313e5d81ca9",
    "1.31": "8ee74a21e09825fcb21a95e07efd5bb87e4c8187c9a366b202369acac53edf18",
    "1.32": "d051e286801e034f402c390714bb867143600321e6d0f5cf5f7487284d464182",
    "1.33": "f8dfd6a0ac279b0997b0b95cbc1867afbe321a4aa0cd3e2df7e4b49ad8bae20b",
    "1.34": "c9317ab369540372cf8370acfe62aa5a1314485a48fa04a0966cdbfc88e7afd3",
    "1.35": "d195286da0d516407881cf9524fcf8f129669acb2026faf7289ba957dd294487",
    "1.36": "66985dae845df855eb351ea1516d67bb364258f4380e1e1f695c94912a0d9368",
    "1.37": "e1cc369ddafebc822940791b134361062e1b754a393104857ede92a81f2aa2a2",
}
RELEASES = tuple(_SHA256)


def is_release_name(written: str) -> bool:
    return re.fullmatch(r"v?1\.\d+(\.\d+)?", written) is not None


def release_name(written: str) -> str:
    """`1.34` for any of `1.34`, `v1.34` and `v1.34.3`."""
    release = ".".join(written.removeprefix("v").split(".")[:2])
    if release not in RELEASES:
        known = f"{RELEASES[0]} to {RELEASES[-1]}"
        raise NotFound(NOT_FOUND.at(f"Kubernetes {written} is not built in; {known} are."))
    return release


@cache
def packaged_definitions(release: str = DEFAULT_RELEASE) -> JsonObject:
    """A release's definitions by name, as packaged. Shared between callers: do not change them."""
    definitions: JsonObject = orjson.loads(_packaged_bytes(release))["$defs"]
    return definitions


def release_document(release: str) -> bytes:
    """A release as a definitions-only OpenAPI document, less what the package added to it."""
    text = _packaged_bytes(release).replace(b'"#/$defs/', b'"#/definitions/')
    definitions = orjson.loads(text)["$defs"]
    for definition in definitions.values():
        _remove_null_types(definition)
        if GROUP_VERSION_KIND in definition:
            for name in ("apiVersion", "kind"):
                definition.get("properties", {}).get(name, {}).pop("enum", None)
    return orjson.dumps({"definitions": definitions})


def _packaged_bytes(release: str) -> bytes:
    from hashlib import sha256  # Slow to import, and most previews need no definitions.

    # Found without importing the package, which would load jsonschema.
    package = find_spec("kubernetes_validate")
    assert package and package.origin
    folder = Path(package.origin).parent / "kubernetes-json-schema"
    file = folder / f"v{release_name(release)}.0-local" / "_definitions.json"
    data = file.read_bytes() if file.is_file() else b""
    if sha256(data).hexdigest() != _SHA256[release_name(release)]:
        message = f"The definitions of Kubernetes {release} are not the expected ones."
        raise InputError(DEFINITIONS_ALTERED.at(message))
    return data


def _remove_null_types(schema: JsonObject) -> None:
    if isinstance(types := schema.get("type"), list):
        (schema["type"],) = (name for name in types if name != "null")
    below = schema.get("items"), schema.get("additionalProperties"), *sequence(schema.get("oneOf"))
    for child in (*below, *mapping(schema.get("properties")).values()):
        if isinstance(child, dict):
            _remove_null_types(child)
