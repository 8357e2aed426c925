"""Writes the table of the API versions in which each release serves Kubernetes' own kinds.

The facts come from the discovery and the warnings of a real server of each release, as it starts
and with every API on, and from the lifecycle that the Go modules declare for each type.
"""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from schemas.apiserver.release import RELEASES, Release
from schemas.apiserver.served import ABSENT, OFF, ON, TABLE
from schemas.builtin.resources import builtin_resource
from schemas.json_types import JsonObject
from scripts.resources_table import EVERY_API
from tests.conformance.apiserver import running
from tests.conformance.builtin.servers import binary_of

# Oldest first, as a later one may put a removal off.
MODULES = (
    *(f"k8s.io/api@v0.{minor}.0" for minor in (22, 26, 30, 33, 37)),
    "k8s.io/apiextensions-apiserver@v0.37.0",
    "k8s.io/kube-aggregator@v0.37.3",
)
_LIFECYCLE = re.compile(
    r"func \(in \*(\w+)\) APILifecycle(Removed|Replacement)\(.*\n\s*return (.*)"
)


def discovered(release: Release, *flags: str) -> dict[str, str]:
    """Each kind as `apiVersion Kind`, with the warning that a request for it gets, if any."""
    found = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Path(folder), *flags, binary=binary_of(str(release))) as server,
        server.kept_open(),
    ):
        groups = server.request("GET", "/apis").body["groups"]
        for version in ("v1", *(each["groupVersion"] for x in groups for each in x["versions"])):
            path = f"/apis/{version}" if "/" in version else "/api/v1"
            for entry in server.request("GET", path).body["resources"]:
                if "/" not in entry["name"]:
                    scope = "/namespaces/default" if entry["namespaced"] else ""
                    url = f"{path}{scope}/{entry['name']}"
                    if "get" in entry["verbs"]:
                        reply = server.request("GET", f"{url}/absent")
                    else:
                        reply = server.request("POST", f"{url}?dryRun=All", {})
                    texts = (json.loads(each.partition(" - ")[2]) for each in reply.warnings)
                    found[f"{version} {entry['kind']}"] = _if_due(next(texts, ""), release)
    return found


def _if_due(warning: str, release: Release) -> str:
    """A server that was built without its minor version also warns of what is yet to come."""
    since = re.search(r"deprecated in v1\.(\d+)", warning)
    return warning if since and release.is_from(int(since[1])) else ""


def lifecycles(module: str) -> Iterator[tuple[str, JsonObject]]:
    command = ["go", "mod", "download", "-json", module]
    folder = Path(json.loads(subprocess.check_output(command, cwd=tempfile.gettempdir()))["Dir"])
    for file in sorted(folder.rglob("v*/zz_generated.prerelease-lifecycle.go")):
        register = file.with_name("register.go").read_text()
        (group,) = re.findall(r'GroupName = "(.*)"', register)
        for kind, fact, written in _LIFECYCLE.findall(file.read_text()):
            name = f"{group}/{file.parent.name} {kind}".lstrip("/")
            if not builtin_resource(group, kind).scope:
                continue
            if fact == "Removed":
                yield name, {"removed": int(written.split(",")[1])}
            else:
                yield name, {"replacement": "{}/{} {}".format(*re.findall('"(.*?)"', written))}


def table() -> dict[str, JsonObject]:
    declared: dict[str, JsonObject] = {}
    for module in MODULES:
        for name, facts in lifecycles(module):
            declared.setdefault(name, {}).update(facts)
    seen = [(discovered(each), discovered(each, *EVERY_API)) for each in RELEASES]
    earlier = range(RELEASES[0].minor + 1)
    gone = {name for name, facts in declared.items() if facts.get("removed") in earlier}
    rows = {}
    for name in sorted(gone.union(*(usual | every for usual, every in seen))):
        states = (
            ON if name in usual else OFF if name in every else ABSENT for usual, every in seen
        )
        row: JsonObject = {"served": "".join(states)}
        warnings, last = {}, ""
        for release, (usual, every) in zip(RELEASES, seen, strict=True):
            if (warning := (every | usual).get(name, last)) != last:
                last = warnings[str(release)] = warning
        facts = declared.get(name, {})
        if name in gone and row["served"] == ABSENT * len(RELEASES):
            row["removed"] = facts["removed"]
        row |= {"replacement": facts["replacement"]} if "replacement" in facts else {}
        rows[name] = row | ({"warnings": warnings} if warnings else {})
    return rows


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(row)}" for name, row in table().items())
    TABLE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
