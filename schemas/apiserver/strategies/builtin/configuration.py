"""ConfigMaps, Secrets and ServiceAccounts: what gives a pod its settings and its identity.

Upstream: k8s.io/kubernetes/pkg/registry/core/{configmap,secret,serviceaccount}
"""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import replace

import orjson

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.configuration_tls import (
    Certificate,
    PrivateKey,
    are_a_pair,
)
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    config_key_problems,
    default,
    defaults,
    equals,
    field_rule,
    immutable,
    prepare,
    rules,
    update,
    warning,
)
from schemas.formats.names import byte_length
from schemas.problems import MapKey, Problem, subject

_CONFIG_MAP, _SECRET = "core.v1.ConfigMap", "core.v1.Secret"
_MOST_BYTES = 1024 * 1024
_ACCOUNT_NAME = "kubernetes.io/service-account.name"
_ENFORCE_MOUNTABLE = "kubernetes.io/enforce-mountable-secrets"
_DOCKER_KEYS = {
    "kubernetes.io/dockercfg": ".dockercfg",
    "kubernetes.io/dockerconfigjson": ".dockerconfigjson",
}
_IS_TLS = equals("type", "kubernetes.io/tls")


def _bytes_of(entry: Value) -> bytes:
    return b64decode(entry.text)


def _where_written(data: Value, problems: list[Problem]) -> Iterator[Problem]:
    """The problems of a map's entries, with those that came from stringData pointing there."""
    folded = set(data.write.admission.defaulted) if problems else ()
    for each in problems:
        if each.pointer in folded:
            written = ("stringData", MapKey(each.pointer[-1]))
            message = subject(written) + each.message.removeprefix(subject(each.pointer))
            each = replace(each, pointer=written, message=message)
        yield each


def _key_problems(data: Value) -> Iterator[Problem]:
    faults = [(entry, phrase) for entry in data for phrase in config_key_problems(entry.name)]
    return _where_written(data, [entry.refuse(f"has a key that {why}") for entry, why in faults])


def _size_problems(data: Value, size: int, at: str = "") -> Iterator[Problem]:
    if size > _MOST_BYTES:
        phrase = f"brings the {data.kind} to {size:,} bytes, but it may hold {_MOST_BYTES:,}"
        yield data.refuse(phrase, at=at, fix=f"Split the {data.kind}", code=codes.TOO_LONG)


_file_names = field_rule("Keys hold only letters, digits, '-', '_' and '.'.", _key_problems)

rules(_CONFIG_MAP, {"data binaryData": _file_names})
rules(_SECRET, {"data": _file_names, "type": (default("Opaque"), immutable)})


@check(_CONFIG_MAP, "data binaryData")
def keys_are_in_one_map(config_map: Value) -> Iterator[Problem]:
    """No key is in both data and binaryData."""
    binary = config_map["binaryData"]
    for entry in config_map["data"] if binary else ():
        if entry.name in binary:
            yield entry.repeated("a key of binaryData")


@check(_CONFIG_MAP, "data binaryData")
def config_map_fits(config_map: Value) -> Iterator[Problem]:
    """The values of data and binaryData hold at most 1 MiB together."""
    data, binary = config_map["data"], config_map["binaryData"]
    size = sum(byte_length(each.text) for each in data) + sum(map(len, map(_bytes_of, binary)))
    return _size_problems(data or binary, size, at="/[]")


def _sealed_problems(holder: Value, byte_map: str, *others: str) -> Iterator[Problem]:
    if not holder.old["immutable"]:
        return
    if not holder["immutable"]:
        yield holder["immutable"].frozen("once it is true")
    for name in (*others, byte_map):
        entries = holder[name]
        if entries.changed:
            yield entries.frozen("once immutable is true")
        # Storage keeps no empty map, and the server tells the one that it is sent from none.
        elif name == byte_map and entries.json == {}:
            yield entries.forbid("to an empty map once immutable is true")


@update(_CONFIG_MAP, "data binaryData immutable")
def immutable_config_map(config_map: Value) -> Iterator[Problem]:
    """Cannot be changed once immutable is true."""
    return _sealed_problems(config_map, "binaryData", "data")


@update(_SECRET, "data stringData immutable")
def immutable_secret(secret: Value) -> Iterator[Problem]:
    """Cannot be changed once immutable is true."""
    return _sealed_problems(secret, "data")


@defaults(_SECRET, "stringData")
def fold_string_data(secret: Value) -> None:
    """Is never stored: each entry goes into data as base64, over any that has the same key."""
    data = secret["data"]
    for entry in secret["stringData"]:
        data[entry.name].set(b64encode(entry.text.encode(errors="replace")).decode())
    secret["stringData"].drop()


@check(_SECRET, "data")
def secret_fits(secret: Value) -> Iterator[Problem]:
    """The values hold at most 1 MiB together, once decoded."""
    return _size_problems(secret["data"], sum(map(len, map(_bytes_of, secret["data"]))))


def _missing(entry: Value, otherwise: str = "") -> Problem:
    return entry.missing(f"in a Secret of type {entry.root['type'].text}{otherwise}")


@check(_SECRET, "type", when=equals("type", "kubernetes.io/service-account-token"))
def token_names_its_account(secret: Value) -> Iterator[Problem]:
    """Needs the annotation kubernetes.io/service-account.name."""
    if not (account := secret["metadata.annotations"][_ACCOUNT_NAME]):
        yield _missing(account)


@check(_SECRET, "type data", when=equals("type", *_DOCKER_KEYS))
def docker_config_is_json(secret: Value) -> Iterator[Problem]:
    """Needs a JSON object under the key .dockercfg or .dockerconfigjson, as the type is named."""
    config = secret["data"][_DOCKER_KEYS[secret["type"].text]]
    if not config.is_set:
        yield _missing(config)
    elif not _is_json_object(_bytes_of(config)):
        yield from _where_written(secret["data"], [config.refuse("must hold a JSON object")])


def _is_json_object(content: bytes) -> bool:
    """Go also takes null, bytes that are not UTF-8, and escapes of half a surrogate pair."""
    text = content.decode(errors="replace").replace("\\ud", "\\u0").replace("\\uD", "\\u0")
    try:
        return isinstance(orjson.loads(text), dict | None)
    except orjson.JSONDecodeError:
        return False


@check(_SECRET, "type data", when=equals("type", "kubernetes.io/basic-auth"))
def basic_auth_has_a_key(secret: Value) -> Iterator[Problem]:
    """Needs the key username or password."""
    data = secret["data"]
    if "username" not in data and "password" not in data:
        yield _missing(data["username"], " that has no password")
        yield _missing(data["password"], " that has no username")


@check(_SECRET, "type data", when=equals("type", "kubernetes.io/ssh-auth"))
def ssh_auth_has_a_key(secret: Value) -> Iterator[Problem]:
    """Needs a value under the key ssh-privatekey."""
    if not (key := secret["data"]["ssh-privatekey"]):
        yield from _where_written(secret["data"], [_missing(key, ", and must not be empty")])


@check(_SECRET, "type data", when=_IS_TLS)
def tls_has_both_keys(secret: Value) -> Iterator[Problem]:
    """Needs the keys tls.crt and tls.key."""
    data = secret["data"]
    return (_missing(data[name]) for name in ("tls.crt", "tls.key") if name not in data)


@warning(_SECRET, "data", when=_IS_TLS)
def tls_is_a_key_pair(secret: Value) -> Iterator[Problem]:
    """The server warns unless tls.crt and tls.key hold a certificate and its key, in PEM."""
    data = secret["data"]
    crt, key = data["tls.crt"], data["tls.key"]
    found = []
    if not (certificate := Certificate.from_pem(_bytes_of(crt))):
        found = [crt.warn("holds no certificate in PEM that the server can read")]
    elif not (private_key := PrivateKey.from_pem(_bytes_of(key))):
        found = [key.warn("holds no unencrypted private key in PEM that the server can read")]
    elif (is_pair := are_a_pair(certificate, private_key)) is None:
        found = [key.left_to_cluster("lacks its public half, so it was not compared with tls.crt")]
    elif not is_pair:
        found = [key.warn("is not the key of the first certificate in tls.crt")]
    return _where_written(data, found)


@prepare("core.v1.ServiceAccount", "secrets")
def secrets_by_name(account: Value) -> None:
    """Only the name of each is kept."""
    for each in [field for secret in account["secrets"] for field in secret]:
        if each.name != "name":
            each.drop()


@warning("core.v1.ServiceAccount", "metadata.annotations", since=32)
def mountable_secrets_annotation(account: Value) -> Iterator[Problem]:
    """The server warns that kubernetes.io/enforce-mountable-secrets is deprecated."""
    annotation = account["metadata.annotations"][_ENFORCE_MOUNTABLE]
    if annotation.is_set and not annotation.old.is_set:
        yield annotation.warn("is deprecated", fix="Keep the Secrets in a namespace of their own")
