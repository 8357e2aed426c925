"""The server's answer to a CRD and ours, in one form that can be compared and recorded."""

import re
from http.client import RemoteDisconnected

from schemas.check.crds import check_crd
from schemas.documents import Document
from tests.conformance.apiserver import LIVE_RELEASE

_UNKNOWN = re.compile(r'unknown field \\"(.*)\\""')
_SCHEMA_WARNING = re.compile("unrecognized format|list-type: set for items")
_WARNED_OF = ("format-ignored", "set-of-non-scalars")
_UNDECODED = re.compile(r"Go struct field \w*\.(\S+) of type")


def their_verdict(apiserver, crd):
    """`errors` is None where the server refuses without saying where."""
    try:
        return verdict_in(apiserver.check(crd))
    except RemoteDisconnected:
        # The handler panics on selectable fields beside a schema that it cannot read.
        return {"accepted": False, "errors": None}


def verdict_in(reply):
    if reply.status not in (200, 201, 422):
        field = _UNDECODED.search(reply.body["message"])
        return {"accepted": False, "errors": None} | ({"undecoded": field[1]} if field else {})
    causes = reply.body["details"]["causes"] if reply.status == 422 else []
    verdict = {"accepted": not causes, "errors": sorted({cause["field"] for cause in causes})}
    unknown = sorted(found[1] for found in map(_UNKNOWN.search, reply.warnings) if found)
    verdict |= {"warns": True} if any(map(_SCHEMA_WARNING.search, reply.warnings)) else {}
    return verdict | ({"unknown": unknown} if unknown else {})


def disagreement(crd, theirs, release=LIVE_RELEASE, old=None):
    """What we say otherwise than the server did, or None."""
    verdict = check_crd(Document(crd, "crd.json"), releases=(release,), old=old)
    named = [finding for finding in verdict.findings if finding.server_path is not None]
    errors = {finding.server_path for finding in named if finding.severity == "error"}
    unknown = {finding.server_path for finding in named if finding.severity == "warning"}
    if verdict.accepted != theirs["accepted"]:
        return f"we {'accept' if verdict.accepted else 'refuse'} it: {errors or theirs}"
    if "undecoded" in theirs and theirs["undecoded"] not in errors:
        return f"the server cannot decode {theirs['undecoded']}, and we name {errors}"
    if theirs["errors"] is None:
        return None
    if errors != (expected := set(theirs["errors"])):
        return f"only ours: {errors - expected}, only theirs: {expected - errors}"
    # We say a thing once for all versions, and only so often.
    dropped = set(theirs.get("unknown", ()))
    if not unknown <= dropped or (dropped and not unknown):
        return f"unknown fields: ours {unknown}, theirs {dropped}"
    warns = any(x.code.name in _WARNED_OF and x.severity == "warning" for x in verdict.findings)
    if verdict.accepted and warns != theirs.get("warns", False):
        return f"only {'we warn' if warns else 'the server warns'} of the schema"
    return None
