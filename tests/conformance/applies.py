"""Sends a sequence of writes to a real API server and to our engine, and says where they differ."""

import json
import re
from dataclasses import replace
from urllib.parse import quote

from schemas.apiserver.resource import resource_of
from schemas.merge.apply.history import apply_steps
from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.builtin.cases import Case
from tests.conformance.builtin.comparison import comparable
from tests.conformance.dry_runs import LIVE, is_same


def named(steps, name):
    """The steps, about an object of their own."""
    return [
        replace(step, object=step.object | {"metadata": _meta(step.object) | {"name": name}})
        for step in steps
    ]


def _meta(value):
    return value["metadata"] if isinstance(value.get("metadata"), dict) else {}


def object_url(kind, name):
    scope = "/namespaces/default" if kind.scope == "Namespaced" else ""
    return f"/api{'s' if kind.group else ''}/{kind.api_version}{scope}/{kind.plural}/{name}"


def send(server, kind, step, options=""):
    url = object_url(kind, step.object["metadata"]["name"])
    query = f"?fieldManager={quote(step.manager)}{options}"
    if step.operation == "apply":
        query += f"&force={str(step.force).lower()}"
        return server.request("PATCH", url + query, step.object, "application/apply-patch+yaml")
    live = server.request("GET", url)
    if live.status == 404:
        return server.request("POST", url.rpartition("/")[0] + query, step.object)
    meta = step.object["metadata"] | {"resourceVersion": live.body["metadata"]["resourceVersion"]}
    return server.request("PUT", url + query, step.object | {"metadata": meta})


def remove(server, kind, name):
    """Finalizers go first: they would keep the object, and so its CRD, for ever."""
    url, patch = object_url(kind, name), {"metadata": {"finalizers": None}}
    if _meta(server.request("DELETE", url).body).get("finalizers"):
        server.request("PATCH", url, patch, "application/merge-patch+json")


def _conflicts(reply):
    causes = reply.body["details"].get("causes", ()) if reply.status == 409 else ()
    return sorted([each["field"], re.search('"(.*?)"', each["message"])[1]] for each in causes)


def server_answer(server, kind, step):
    taken = []
    if step.force:
        taken = _conflicts(send(server, kind, replace(step, force=False), "&dryRun=All"))
    reply = send(server, kind, step)
    if reply.status >= 400:
        return {
            "status": reply.status,
            "why": reply.body["message"],
            "conflicts": _conflicts(reply),
        }
    return {"status": reply.status, "object": reply.body, "conflicts": [], "taken": taken}


def compare(server, kind, steps, tally):
    """The first difference, or None. `tally` counts what the steps came to."""
    answers = [(step, server_answer(server, kind, step)) for step in steps]
    remove(server, kind, steps[0].object["metadata"]["name"])
    tally["sequences"] += 1
    outcomes = apply_steps(steps, kind, release=LIVE_RELEASE)
    for count, ((step, theirs), ours) in enumerate(zip(answers, outcomes, strict=True), 1):
        tally[
            "stored" if "object" in theirs else "conflict" if theirs["conflicts"] else "refused"
        ] += 1
        tally.update(taken=bool(theirs.get("taken")), removed=bool(ours.removed))
        if found := difference(kind, step, ours, theirs):
            return {"kind": kind.key, "steps": steps[:count], "difference": found}
    return None


def difference(kind, step, ours, theirs):
    if (ours.object is None) != ("object" not in theirs):
        return "refusal", [each.message for each in ours.problems], theirs.get("why")
    for name in ("conflicts", "taken") if step.operation == "apply" else ():
        listed = sorted([each.path, each.manager] for each in getattr(ours, name))
        if listed != theirs.get(name, []):
            return name, listed, theirs.get(name), theirs.get("why")
    if ours.object is None:
        return None
    stored = json.loads(json.dumps(theirs["object"]))
    entries = stored["metadata"].get("managedFields", [])
    for name in (*LIVE, *(() if "namespace" in ours.object["metadata"] else ("namespace",))):
        stored["metadata"].pop(name, None)
    mine = ours.object
    if resource_of(kind).is_builtin:
        case = Case("", step.operation, step.object)
        mine, stored = comparable(mine, case), comparable(theirs["object"], case)
    if not is_same(mine, stored):
        return "object", mine, stored
    owned = [_by_manager(each) for each in (ours.managed_fields, entries)]
    return None if owned[0] == owned[1] else ("managedFields", *owned)


def _by_manager(entries):
    """The server orders entries by the second in which they were written."""
    return {
        str(sorted(i for i in entry.items() if i[0] not in ("time", "fieldsV1"))): entry["fieldsV1"]
        for entry in entries
        if entry["fieldsV1"]
    }
