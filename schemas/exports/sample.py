"""Writes a manifest that the API server takes as it stands, bare or with descriptions."""

import json
import textwrap
from collections.abc import Iterator
from functools import lru_cache

from schemas import limits
from schemas.apiserver.resource import resource_of
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, write_yaml
from schemas.dry_run.objects import dry_run
from schemas.exports.sample_values import SampleBuilder, check_size
from schemas.extensions import PRESERVE
from schemas.findings import InputError
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.loaders.crd import CRD_KIND
from schemas.model import Kind
from schemas.problems import LimitReached, shown
from schemas.structural.node import Node

_SHOWN_ERRORS = 5

# The server's own code asks more of these kinds than their schemas do.
_LABELS = {"app": "example"}
_POD: JsonObject = {"containers": [{"name": "example", "image": "example.com/example:1.0"}]}
_WORKLOAD: JsonObject = {
    "selector": {"matchLabels": _LABELS},
    "template": {"metadata": {"labels": _LABELS}, "spec": _POD},
}
_JOB: JsonObject = {"template": {"spec": _POD | {"restartPolicy": "Never"}}}
_ANY_OBJECT: JsonObject = {"openAPIV3Schema": {"type": "object", PRESERVE: True}}
_CRD: JsonObject = {
    "group": "example.com",
    "names": {"kind": "Example", "plural": "examples"},
    "scope": "Namespaced",
    "versions": [{"name": "v1", "served": True, "storage": True, "schema": _ANY_OBJECT}],
}
_TEMPLATE = mapping(_WORKLOAD["template"])
_STORAGE: JsonObject = {"storage": "1Gi"}
_MODES: JsonObject = {"accessModes": ["ReadWriteOnce"]}
_TARGET: JsonObject = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "example"}
_SPECS: JsonObject = {
    **dict.fromkeys(("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"), _WORKLOAD),
    CRD_KIND: _CRD,
    "CronJob": {"schedule": "0 * * * *", "jobTemplate": {"spec": _JOB}},
    "HorizontalPodAutoscaler": {"scaleTargetRef": _TARGET, "maxReplicas": 3},
    "Ingress": {"defaultBackend": {"service": {"name": "example", "port": {"number": 80}}}},
    "Job": _JOB,
    "LimitRange": {"limits": [{"type": "Container", "max": {"cpu": "1"}}]},
    "PersistentVolume": _MODES | {"capacity": _STORAGE, "hostPath": {"path": "/example"}},
    "PersistentVolumeClaim": _MODES | {"resources": {"requests": _STORAGE}},
    "Pod": _POD,
    "ReplicationController": {"template": _TEMPLATE},
    "Service": {"selector": _LABELS, "ports": [{"port": 80}]},
}
_ROLE: JsonObject = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}
_BUILTIN_FIELDS: JsonObject = {
    **{name: {"spec": spec} for name, spec in _SPECS.items()},
    **{name: {"roleRef": _ROLE} for name in ("ClusterRoleBinding", "RoleBinding")},
    "PodTemplate": {"template": _TEMPLATE},
    "StorageClass": {"provisioner": "example.com/example"},
}
LINES_PER_SAMPLE = 100_000
_WIDTH = 100
_DESCRIPTION_CHARACTERS = 300


def samples_yaml(kinds: list[Kind], everything: bool) -> str:
    """Writes a sample of each kind, as the documents of one file."""
    texts, size = [], 0
    for kind in kinds:
        texts.append(sample_yaml(kind, everything))
        if (size := size + len(texts[-1])) > limits.FILE_BYTES:
            message = f"The samples take more than {limits.FILE_BYTES // limits.MIB} MiB."
            raise InputError(LIMIT_EXCEEDED.at(message))
    return "---\n".join(texts)


def sample_yaml(kind: Kind, everything: bool = False) -> str:
    """Writes a manifest with a kind's required fields, or with `everything` and comments.

    If the API server would refuse it, a first comment says why.
    """
    try:
        return _written(kind, everything)
    except (LimitReached, RecursionError) as error:
        message = f"No sample of {kind.name} can be made. {error}"
        raise InputError(LIMIT_EXCEEDED.at(message, file=kind.file or None)) from None


def _written(kind: Kind, everything: bool) -> str:
    resource = resource_of(kind)
    builder = SampleBuilder(resource, everything)
    check_size(value := builder.sample())
    is_known = resource.is_builtin and not everything and kind.name in _BUILTIN_FIELDS
    if is_known:
        value = mapping(value) | mapping(_BUILTIN_FIELDS[kind.name])
        if kind.name == CRD_KIND:
            value["metadata"] = {"name": "examples.example.com"}
    is_unsure = resource.is_builtin and not (is_known or resource.has_go_rules)
    lines = _caveats(value, kind, is_unsure)
    if everything:
        lines += _CommentedWriter(builder).lines(value, builder.root)
    return "".join(f"{line}\n" for line in lines) + ("" if everything else write_yaml(value))


def _caveats(value: JsonValue, kind: Kind, is_unsure: bool) -> list[str]:
    if kind.format == "named-schema":
        return []
    (outcome,) = dry_run([Document(value, "sample")], lambda group, name: [kind])
    errors = [finding.message for finding in outcome.findings if finding.severity == "error"]
    if errors:
        listed = (line for error in errors[:_SHOWN_ERRORS] for line in _comment(f"- {error}"))
        return [*_comment("This sample is not valid as it stands:"), *listed]
    if is_unsure:
        return _comment("This fits the schema. The API server's own code may ask for more.")
    return []


def _comment(words: str, indent: int = 0) -> list[str]:
    printable = "".join(sign if sign.isprintable() else " " for sign in words)
    lines = textwrap.wrap(" ".join(printable.split()), max(40, _WIDTH - 2 - indent))
    return [f"# {line}" for line in lines]


class _CommentedWriter:
    def __init__(self, builder: SampleBuilder) -> None:
        self._builder = builder
        self._written = 0

    def lines(self, value: JsonValue, node: Node | None, indent: int = 0) -> Iterator[str]:
        if isinstance(value, list) and value:
            for item in value:
                lines = list(self.lines(item, node and node.items, indent + 2))
                first = next(n for n, line in enumerate(lines) if not line.startswith("#"))
                yield from (("- " if n == first else "  ") + line for n, line in enumerate(lines))
        elif isinstance(value, dict) and value:
            declared = node.properties if node else {}
            for name in {**declared, **value}:
                self._written += 1
                if self._written > LINES_PER_SAMPLE and name not in value:
                    continue
                if node and name in declared and self._written <= LINES_PER_SAMPLE:
                    yield from _comment(_about(declared[name], name in node.required), indent)
                if name in value:
                    yield from self._entry(name, value[name], node and node.field(name), indent)
                elif node:
                    # It cannot stand beside the others, or no valid value was found for it.
                    check_size(spare := self._builder.supply(node, name))
                    entry = self._entry(name, spare, None, indent)
                    yield from (f"# {line}" for line in entry)
        else:
            yield _scalar(json.dumps(value))

    def _entry(self, name: str, value: JsonValue, node: Node | None, indent: int) -> Iterator[str]:
        key = _scalar(json.dumps(name))
        if not (value and isinstance(value, dict | list)):
            yield f"{key}: {_scalar(json.dumps(value))}"
            return
        yield f"{key}:"
        margin = "  " if isinstance(value, dict) else ""
        yield from (margin + line for line in self.lines(value, node, indent + len(margin)))


@lru_cache(1024)
def _scalar(as_json: str) -> str:
    written = write_yaml([json.loads(as_json)])[2:].rstrip("\n")
    return as_json if "\n" in written else written


def _about(node: Node, is_required: bool) -> str:
    description = node.description[:4096].strip().partition("\n\n")[0]
    if len(description) > _DESCRIPTION_CHARACTERS:
        cut = description[:_DESCRIPTION_CHARACTERS].replace("\n", " ")
        description = f"{cut.rpartition('. ')[0]}." if ". " in cut else f"{cut}…"
    facts = ["required"] * is_required
    if len(node.enum) > 1:
        facts.append(f"one of {', '.join(map(shown, node.enum))}")
    if node.default is not None:
        facts.append(f"default {shown(node.default)}")
    return f"{description} ({'; '.join(facts)})" if facts else description
