"""The certificates by which the server trusts a CRD's conversion webhook."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import TYPE_CHECKING

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.messages import refusal
from schemas.apiserver.release import Feature, Release
from schemas.json_types import JsonObject, text, value_at
from schemas.problems import Problem

if TYPE_CHECKING:
    from schemas.apiserver.crd.old_crd import OldCrd

_AT = ("spec", "conversion", "webhook", "clientConfig", "caBundle")
_CERTIFICATE = rb"(?m)^-----BEGIN CERTIFICATE-----\s([\s\w+/=]+)-----END CERTIFICATE-----"
_ADVICE = "`caBundle` holds no certificate in PEM. If a controller fills it in, leave it out."


def ca_bundle_problems(
    crd: JsonObject, old: "OldCrd | None", release: Release
) -> Iterator[Problem]:
    if not (_has_bad_bundle(crd) and release.has(Feature.CA_BUNDLE_CHECKED)):
        return
    if old and old.is_established and not _has_bad_bundle(old.crd):
        server = "spec.conversion.webhookClientConfig.caBundle"
        yield refusal(codes.CONVERSION, _ADVICE, *_AT, server=server)
    elif not (old and old.is_live and old.is_established):
        message = f"The server stores the CRD, but does not serve it while {_ADVICE}"
        yield Problem(codes.NOT_ESTABLISHED, message, _AT)


def _has_bad_bundle(crd: JsonObject) -> bool:
    """Whether a bundle is given and has no certificate, going by the outline of each block."""
    if value_at(crd, ("spec", "conversion", "strategy")) != "Webhook":
        return False
    try:
        written = b64decode(text(value_at(crd, _AT)))
        return bool(written) and not any(
            block[:2] == b"\x30\x82" and int.from_bytes(block[2:4]) == len(block) - 4
            for block in map(b64decode, re.findall(_CERTIFICATE, written))
        )
    except ValueError:
        return True
