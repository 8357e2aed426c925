"""Puts updates of CRDs to a real API server, and compares its answers with ours."""

import copy
import re
import tempfile
from pathlib import Path

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.installed import Installed
from schemas.check.crds import check_crd
from schemas.documents import Document
from tests.conformance.apiserver import CRDS, LIVE_RELEASE, running
from tests.conformance.builtin.servers import binary_of
from tests.conformance.verdicts import disagreement, verdict_in
from tests.environment import wait_for


def _in_own_group(name, crd):
    """So that the cases can all be installed at once."""
    crd, prefix = copy.deepcopy(crd), name.replace("_", "-")
    crd["metadata"]["name"] = crd["metadata"]["name"].replace(".", f".{prefix}.", 1)
    crd["spec"]["group"] = f"{prefix}.{crd['spec']['group']}"
    return crd


def _url(crd):
    return f"{CRDS}/{crd['metadata']['name']}"


def _put(server, crd, query=""):
    version = server.request("GET", _url(crd)).body["metadata"]["resourceVersion"]
    body = crd | {"metadata": crd["metadata"] | {"resourceVersion": version}}
    reply = server.request("PUT", _url(crd) + query, body)
    # One of the server's controllers wrote the status in between.
    return _put(server, crd, query) if reply.status == 409 else reply


def _conditions(live):
    return {each["type"]: each["status"] for each in live["status"]["conditions"] or ()}


def _install(server, first, *later):
    assert server.request("POST", CRDS, first).status == 201
    settled = re.compile(b"InvalidCABundle|InitialNamesAccepted")
    wait_for(lambda: settled.search(server.request("GET", _url(first)).data), _url(first))
    assert all(_put(server, each).status == 200 for each in later)


def _accepts_names(server, crd):
    """The server may refuse a name at first, and take it once it has freed it."""
    looks = []

    def has_settled():
        live = server.request("GET", _url(crd)).body
        if live["status"]["acceptedNames"] == live["spec"]["names"]:
            looks.append(True)
        elif _conditions(live)["NamesAccepted"] == "False":
            looks.append(False)
        return True in looks or len(looks) >= 10

    wait_for(has_settled, f"the names of {_url(crd)}")
    return looks[-1]


def _answer(server, crd):
    verdict = verdict_in(_put(server, crd))
    if verdict["accepted"] and not _accepts_names(server, crd):
        verdict["names"] = "not accepted"
    server.request("DELETE", _url(crd))
    return verdict


def answers(server, cases):
    found = {}
    for name, case in cases.items():
        *history, new = (_in_own_group(name, each) for each in case)
        _install(server, *history)
        found[name] = _answer(server, new)
    return found


def moved_answers(cases):
    """The live release's answers, over the storage in which other releases installed the CRDs."""
    with tempfile.TemporaryDirectory() as folder:
        for release in sorted({release for release, _, _ in cases.values()}):
            with running(Path(folder), binary=binary_of(release)) as server:
                for name, (creator, old, _) in cases.items():
                    if creator == release:
                        _install(server, _in_own_group(name, old))
        with running(Path(folder), binary=binary_of(str(LIVE_RELEASE))) as server:
            return {name: _answer(server, _in_own_group(name, x[-1])) for name, x in cases.items()}


def as_live(*history):
    """The last of the CRDs as a cluster would give it, after all were applied in turn."""
    versions = (each for crd in history for each in crd["spec"]["versions"])
    stored = dict.fromkeys(each["name"] for each in versions if each["storage"])
    return history[-1] | {"status": {"storedVersions": list(stored)}}


def difference(case, theirs, release):
    *history, new = case
    # A file must do as well, unless only the status tells of an earlier storage version.
    for old in map(Installed, [as_live(*history), *history[: len(history) == 1]]):
        findings = check_crd(Document(new, ""), releases=(release,), old=old).findings
        if any(each.code is codes.NAMES_NOT_ACCEPTED for each in findings) != ("names" in theirs):
            return f"on the names, the server says {theirs}"
        if found := disagreement(new, theirs, release, old):
            return found
    return None
