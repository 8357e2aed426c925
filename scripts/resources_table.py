"""Writes the table of built-in kinds' scope, plural and short names.

The facts come from the discovery of a real API server with every API on, and from the paths of
the OpenAPI documents named as arguments, which know the kinds of other releases. A few
kinds are in neither, and take their scope from the genclient markers of the k8s.io/api module.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from schemas.builtin.resources import TABLE, Resource
from schemas.json_types import mapping
from schemas.loaders import files_at
from schemas.loaders.openapi import resources_in
from schemas.loaders.protobuf import is_protobuf, read_protobuf
from tests.conformance.apiserver import running

EVERY_API = ("--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true")
API_MODULE_VERSIONS = ("v0.26.0", "v0.30.0", "v0.37.0")


def discovered() -> Iterator[tuple[str, Resource]]:
    with tempfile.TemporaryDirectory() as folder, running(Path(folder), *EVERY_API) as server:
        paths = [("", "/api/v1")]
        for group in server.request("GET", "/apis").body["groups"]:
            paths += [(group["name"], f"/apis/{v['groupVersion']}") for v in group["versions"]]
        for group, path in paths:
            for entry in server.request("GET", path).body["resources"]:
                if "/" not in entry["name"]:
                    scope = "Namespaced" if entry["namespaced"] else "Cluster"
                    short_names = tuple(entry.get("shortNames", ()))
                    yield f"{group}/{entry['kind']}", Resource(scope, entry["name"], short_names)


def documented(paths: list[Path]) -> Iterator[tuple[str, Resource]]:
    for file in files_at(paths):
        data = file.read()
        document = read_protobuf(data, file.name).value if is_protobuf(data) else json.loads(data)
        for (group, _, kind), resource in resources_in(mapping(document)).items():
            yield f"{group}/{kind}", resource


def marked_in_go(version: str) -> Iterator[tuple[str, Resource]]:
    command = ["go", "mod", "download", "-json", f"k8s.io/api@{version}"]
    module = Path(json.loads(subprocess.check_output(command))["Dir"])
    for source in sorted(module.glob("*/*/types.go")):
        register = source.with_name("register.go").read_text(encoding="utf-8")
        (group,) = re.findall(r'GroupName = "(.*)"', register)
        pattern = r"^// \+genclient$(.*?)^type (\w+) struct"
        for markers, kind in re.findall(pattern, source.read_text("utf-8"), re.M | re.S):
            scope = "Cluster" if "+genclient:nonNamespaced" in markers else "Namespaced"
            yield f"{group}/{kind}", Resource(scope)


def main() -> None:
    table: dict[str, Resource] = {}
    facts = [*discovered(), *documented([Path(path) for path in sys.argv[1:]])]
    facts += [fact for version in API_MODULE_VERSIONS for fact in marked_in_go(version)]
    for name, resource in facts:
        table[name] = table.get(name, Resource()).completed_by(resource)
    rows = [
        f"{json.dumps(name)}: {json.dumps([each.scope, each.plural, *each.short_names])}"
        for name, each in sorted(table.items())
    ]
    TABLE.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
