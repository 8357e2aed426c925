"""A manifest to start from, which the API server takes as it stands."""

from schemas import limits
from schemas.apiserver.resource import Resource, resource_of
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, write_yaml
from schemas.dry_run.objects import dry_run
from schemas.exports.sample_values import Builder, check_size
from schemas.exports.sample_writer import CommentedWriter, comment
from schemas.extensions import PRESERVE
from schemas.findings import InputError
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.loaders.crd import CRD_KIND
from schemas.model import Kind
from schemas.problems import LimitReached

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
_BUILTIN_SPECS: JsonObject = {
    **dict.fromkeys(("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"), _WORKLOAD),
    CRD_KIND: _CRD,
    "CronJob": {"schedule": "0 * * * *", "jobTemplate": {"spec": _JOB}},
    "Job": _JOB,
    "Pod": _POD,
    "Service": {"selector": _LABELS, "ports": [{"port": 80}]},
}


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
    builder = Builder(resource, everything)
    check_size(value := builder.sample())
    is_known = resource.is_builtin and not everything and kind.name in _BUILTIN_SPECS
    if is_known:
        value = mapping(value) | {"spec": _BUILTIN_SPECS[kind.name]}
        if kind.name == CRD_KIND:
            value["metadata"] = {"name": "examples.example.com"}
    lines = _caveats(value, kind, resource, is_known)
    if everything:
        lines += CommentedWriter(builder).lines(value, builder.root)
    return "".join(f"{line}\n" for line in lines) + ("" if everything else write_yaml(value))


def _caveats(value: JsonValue, kind: Kind, resource: Resource, is_known: bool) -> list[str]:
    if kind.format == "named-schema":
        return []
    (outcome,) = dry_run([Document(value, "sample")], lambda group, name: [kind])
    errors = [finding.message for finding in outcome.findings if finding.severity == "error"]
    if errors:
        listed = (line for error in errors[:_SHOWN_ERRORS] for line in comment(f"- {error}"))
        return [*comment("This sample is not valid as it stands:"), *listed]
    if resource.is_builtin and not is_known:
        return comment("This fits the schema. The API server's own code may ask for more.")
    return []
