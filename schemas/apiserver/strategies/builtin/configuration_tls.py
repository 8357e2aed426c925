"""Reads just enough of a PEM certificate and key to tell whether they belong together.

Upstream: crypto/tls (X509KeyPair). The formats are those of RFC 5280, 5208, 5915 and 8017.
"""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_INTEGER, _SEQUENCE, _OCTETS, _VERSION, _EC_PUBLIC_KEY = 0x02, 0x30, 0x04, 0xA0, 0xA1
# The object identifiers of the algorithms that the server knows.
_RSA = bytes.fromhex("2a864886f70d010101")
_EC = bytes.fromhex("2a8648ce3d0201")
_ED25519 = bytes.fromhex("2b6570")
_MOST_ELEMENTS = 16


class _Element(NamedTuple):
    tag: int
    content: bytes


def _elements(der: bytes) -> list[_Element]:
    """The first few DER elements that stand in a row. Raises ValueError if one is cut short."""
    found: list[_Element] = []
    while der and len(found) < _MOST_ELEMENTS:
        tag, size = der[:2]
        start = 2 + max(size - 0x80, 0)
        end = start + (int.from_bytes(der[2:start]) if size >= 0x80 else size)
        if end > len(der):
            raise ValueError("The element is cut short.")
        found.append(_Element(tag, der[start:end]))
        der = der[end:]
    return found


def _fields(der: bytes) -> list[_Element]:
    """The elements of the one sequence in `der`."""
    ((tag, content),) = _elements(der)
    if tag != _SEQUENCE:
        raise ValueError("The element is no sequence.")
    return _elements(content)


def _pem_blocks(pem: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The label and the content of each block that is whole."""
    label, lines = b"", [b""]
    for line in (each.rstrip(b" \t\r") for each in pem.split(b"\n")):
        if line.startswith(b"-----BEGIN ") and line.endswith(b"-----"):
            label, lines = line[11:-5], []
        elif label and line == b"-----END " + label + b"-----":
            with suppress(ValueError):
                yield label, b64decode(b"".join(lines).translate(None, b" \t"), validate=True)
            label = b""
        elif b":" not in line:
            lines.append(line)


class Certificate(NamedTuple):
    """A certificate's algorithm and public key, which for RSA is the modulus."""

    algorithm: bytes
    public_key: bytes

    @staticmethod
    def from_pem(pem: bytes) -> "Certificate | None":
        """The first certificate, or None if there is none or it cannot be read."""
        der = next((each for label, each in _pem_blocks(pem) if label == b"CERTIFICATE"), b"")
        try:
            signed, _, _ = _fields(der)
            fields = [each for each in _elements(signed.content) if each.tag != _VERSION]
            identifier, bits = _elements(fields[5].content)
            algorithm, key = _elements(identifier.content)[0].content, bits.content[1:]
            return Certificate(algorithm, _fields(key)[0].content if algorithm == _RSA else key)
        except (ValueError, IndexError):
            return None


class PrivateKey(NamedTuple):
    """A private key's algorithm, and its public half if that is written beside it."""

    algorithm: bytes
    public_key: bytes | None

    @staticmethod
    def from_pem(pem: bytes) -> "PrivateKey | None":
        """The first key, or None if there is none or it cannot be read."""
        keys = (der for label, der in _pem_blocks(pem) if (b" " + label).endswith(b" PRIVATE KEY"))
        try:
            fields = _fields(next(keys, b""))
            if fields[0].tag != _INTEGER:
                # Each plain form starts with its version, and the encrypted one does not.
                return None
            if fields[1].tag == _SEQUENCE:
                # PKCS #8 names the algorithm, and wraps that algorithm's own form.
                if (algorithm := _elements(fields[1].content)[0].content) not in (_RSA, _EC):
                    return PrivateKey(algorithm, None) if algorithm == _ED25519 else None
                fields = _fields(fields[2].content)
            if fields[1].tag != _OCTETS:
                _, modulus, _, _, _, _, *_ = fields
                return PrivateKey(_RSA, modulus.content)
            points = (_elements(each.content)[0] for each in fields if each.tag == _EC_PUBLIC_KEY)
            return PrivateKey(_EC, next((each.content[1:] for each in points), None))
        except (ValueError, IndexError):
            return None


def are_a_pair(certificate: Certificate, key: PrivateKey) -> bool | None:
    """Whether the key is the certificate's. None where only arithmetic on a curve would tell."""
    if certificate.algorithm != key.algorithm:
        return False
    return None if key.public_key is None else key.public_key == certificate.public_key
