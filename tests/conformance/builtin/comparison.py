"""Our answer to a case, by the way that users get it, and how it differs from a real server's."""

import hashlib
import json
import re
from typing import NamedTuple
from unittest.mock import patch

from schemas.apiserver import codes
from schemas.apiserver.metadata import SERVER_FIELDS
from schemas.apiserver.release import Release
from schemas.apiserver.strategies.builtin.meta import UID
from schemas.documents import Document
from schemas.dry_run.objects import dry_run
from schemas.dry_run.secrecy import Secrecy
from schemas.json_types import mappings, value_at
from schemas.loaders import release_kinds
from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.steps import Step

SORTS = ("we refuse", "we take", "left to the cluster", "stored", "paths", "warnings")
_WARNINGS = (codes.SERVER_WARNING, codes.VERSION_DEPRECATED)
DIGITS = 4
_INVALID = 422
_GENERATED = "x7k2q"


class Difference(NamedTuple):
    sort: str
    # Alike for the cases that differ for one reason.
    cause: str
    detail: str


def our_answer(case, release):
    """In the form of `servers.answer`."""
    server = Release(int(release.partition(".")[2]))
    if case.old is None:
        return _dry_run(server, case.object)
    if case.operation == "apply":
        (kind,) = (k for k in release_kinds(release) if f"{k.api_version}/{k.name}" == case.kind)
        outcomes = apply_steps([Step("a", case.old), Step("a", case.object)], kind, False, server)
        first, last = (_told(each.object, each.problems) for each in outcomes)
    else:
        first = _dry_run(server, case.old)
        last = None if "errors" in first else _dry_run(server, case.object, _old(case, first))
    if "errors" in first:
        return first | {"of_old": True}
    return last | {"is_old_unsure": first["is_unsure"]}


def _dry_run(release, manifest, *old):
    documents, olds = [Document(manifest, "new.yaml")], [Document(each, "old.yaml") for each in old]
    # The server's paths hold a Secret's invalid keys, which users are not shown.
    with patch.object(Secrecy, "_invalid_keys", frozenset()):
        (outcome,) = dry_run(documents, lambda group, name: (), olds, strict=True, release=release)
    return _told(outcome.object, outcome.findings)


def _old(case, created):
    """The old manifest, whose status a create drops, or with a status the live object."""
    if not case.status:
        return {name: each for name, each in case.old.items() if name != "status"}
    live = created["stored"]
    return live | {
        "metadata": live["metadata"] | {"uid": UID},
        "status": live["status"] | case.status,
    }


def _told(stored, found):
    errors = [[each.server_path, each.message] for each in found if each.code.severity == "error"]
    warnings = [each.message for each in found if each.code in _WARNINGS]
    if errors:
        return {"errors": errors}
    is_unsure = any(each.code is codes.CLUSTER_MAY_REFUSE for each in found)
    return {"stored": stored, "warnings": warnings, "is_unsure": is_unsure}


def comparable(stored, case):
    """A stored object less what a cluster allocates, unless the case itself gave that."""
    text, meta = json.dumps(stored), stored["metadata"]
    if uid := meta.get("uid"):
        text = text.replace(uid, UID)
    if "name" in meta and not case.object["metadata"].get("name"):
        text = text.replace(meta["name"], meta["name"][: -len(_GENERATED)] + _GENERATED)
    stored = json.loads(text)
    generated = () if case.object["metadata"].get("name") else ("name",)
    for name in (*SERVER_FIELDS, "namespace", *generated):
        stored["metadata"].pop(name, None)
    if case.kind == "v1/PersistentVolume":
        stored.get("status", {}).pop("lastPhaseTransitionTime", None)
    for condition in stored.get("status", {}).get("conditions", ()):
        # The server's clock.
        condition.pop("lastTransitionTime", None)
    if case.kind == "v1/Service":
        _remove_allocated(
            stored["spec"], [each.get("spec") for each in (case.object, case.old or {})]
        )
    return stored


def _remove_allocated(spec, given):
    def is_given(*names):
        return any(value_at(each, [name]) for each in given for name in names)

    if not is_given("clusterIP", "clusterIPs"):
        spec.pop("clusterIP", None)
        spec.pop("clusterIPs", None)
    if not is_given("ipFamilies"):
        spec.pop("ipFamilies", None)
    if not is_given("healthCheckNodePort"):
        spec.pop("healthCheckNodePort", None)
    asked = [port.get("nodePort") for each in given for port in mappings(value_at(each, ["ports"]))]
    for port in spec.get("ports", ()):
        if port.get("nodePort") not in asked:
            port.pop("nodePort", None)


def error_paths(answer):
    return sorted({path or "" for path, _ in answer["errors"]})


def digests(case, answer):
    """A digest of all that `difference` compares. Our refusals get a second one, with no paths."""
    if "errors" in answer:
        step = answer.get("of_old", False)
        forms = [[step, error_paths(answer)], [step]]
    else:
        forms = [[comparable(answer["stored"], case), bool(answer["warnings"])]]
    if answer.get("status", _INVALID) != _INVALID:
        del forms[0]
    texts = (json.dumps(each, sort_keys=True).encode() for each in forms)
    return [hashlib.sha256(text).hexdigest()[:DIGITS] for text in texts]


def difference(case, theirs, ours):
    """The gravest way in which two answers differ, or None."""
    # The step that was refused first, of the old object's and the new one's.
    their_step, our_step = (
        2 if "errors" not in each else 0 if each.get("of_old") else 1 for each in (theirs, ours)
    )
    if their_step != our_step:
        sort, refusal = ("we refuse", ours) if our_step < their_step else ("we take", theirs)
        if sort == "we take" and ours.get("is_old_unsure" if their_step == 0 else "is_unsure"):
            sort = "left to the cluster"
        path, message = refusal["errors"][0]
        of_old = "of the old object: " * refusal.get("of_old", False)
        return Difference(sort, _general(f"{_end(path)} {message}"), f"{of_old}{path}: {message}")
    if "errors" in theirs:
        # Other refusals, such as of what cannot be decoded, name no field.
        if theirs["status"] != _INVALID or error_paths(theirs) == error_paths(ours):
            return None
        their_paths, our_paths = set(error_paths(theirs)), set(error_paths(ours))
        only_theirs = [each for each in theirs["errors"] if each[0] not in our_paths]
        only_ours = [each for each in ours["errors"] if (each[0] or "") not in their_paths]
        sides = (("server", only_theirs), ("we", only_ours))
        cause = "; ".join(f"{side}: {_end(errors[0][0])}" for side, errors in sides if errors)
        return Difference("paths", cause, f"server: {only_theirs[:3]}\n      we: {only_ours[:3]}")
    stored = (comparable(each["stored"], case) for each in (theirs, ours))
    if found := next(_unequal(*stored, ""), None):
        return Difference("stored", _end(found[0]), "{}: server {}, we {}".format(*found))
    if bool(theirs["warnings"]) != bool(ours["warnings"]):
        side, (warning, *_) = (
            ("we", w) if (w := ours["warnings"]) else ("server", theirs["warnings"])
        )
        cause = _general(re.sub(r"^\S+", lambda path: _end(path[0]), warning))
        return Difference("warnings", f"{side}: {cause}", warning)
    return None


def _unequal(theirs, ours, path):
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for name in theirs | ours:
            yield from _unequal(theirs.get(name, ...), ours.get(name, ...), f"{path}.{name}")
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        for index, pair in enumerate(zip(theirs, ours, strict=True)):
            yield from _unequal(*pair, f"{path}[{index}]")
    elif theirs != ours or type(theirs) is not type(ours):
        yield path[1:], *("absent" if each is ... else json.dumps(each) for each in (theirs, ours))


def _end(path):
    return ".".join(re.sub(r"\[[^\]]*\]", "[]", path or "").split(".")[-2:])


def _general(message):
    return re.sub(r'"[^"]*"|-?\d+|\{.*\}|\bspec\.\S+', "…", message)[:110]
