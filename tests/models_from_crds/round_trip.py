"""Exports CRDs as models, and says how those that come back differ."""

import importlib
import sys
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from itertools import count

import orjson

from schemas.apiserver.crd.decoding import decode_crd
from schemas.apiserver.lone_values import schema_problems, unknown_fields
from schemas.documents import read_documents
from schemas.exports.sources import Source
from schemas.findings import InputError
from schemas.generators.preview import PreviewRequest, generate
from schemas.json_types import mapping
from schemas.loaders import InputFile, files_at, load
from schemas.models_from_crds.crds import chosen_crds
from schemas.models_from_crds.go.module import go_module
from schemas.models_from_crds.python.package import python_package

LANGUAGES = ("go", "python")
_RECORDS = ("controller-gen.kubebuilder.io/version", "crd-explorer/follows-controller-gen")
_PACKAGES = count()


def crds_at(*paths):
    """The v1 CRDs in files and folders, also those that a later one would hide."""
    kinds = []
    for file in files_at(paths):
        with suppress(InputError):
            kinds += load([file]).kinds
    documents = {id(kind.document): kind.document for kind in kinds}
    return [x for x in documents.values() if x.get("apiVersion") == "apiextensions.k8s.io/v1"]


def in_batches(crds):
    """Splits CRDs so that no two in a batch have one name."""
    batches, seen = defaultdict(list), Counter()
    for each in crds:
        batches[seen[each["metadata"]["name"]]].append(each)
        seen[each["metadata"]["name"]] += 1
    return list(batches.values())


def valid_objects(crds, folder):
    """The manifests in a folder that are of these kinds, and that their schemas take whole."""
    schemas = {
        (f"{spec['group']}/{each['name']}", spec["names"]["kind"]): each["schema"][
            "openAPIV3Schema"
        ]
        for spec in (crd["spec"] for crd in crds)
        for each in spec["versions"]
    }
    found = []
    for path in sorted(folder.rglob("*.y*ml")):
        with suppress(InputError):
            found += [mapping(x.value) for x in read_documents(path.read_text("utf-8"), path.name)]
    return [
        each
        for each in found
        if (schema := schemas.get((str(each.get("apiVersion")), str(each.get("kind")))))
        and not (unknown_fields(each, schema, True) or schema_problems(each, schema))
    ]


def exported(language, documents, **options):
    files = [InputFile.of(f"{n}.json", orjson.dumps(each)) for n, each in enumerate(documents)]
    crds, findings = chosen_crds([Source("test", load(files).kinds)], "", "")
    models = (
        go_module(crds, "example.com/apis")
        if language == "go"
        else python_package(crds, "m", **options)
    )
    models.findings[:0] = findings
    return models


def previewed(files):
    kept = (".go", ".py", "go.mod", ".patch.yaml")
    return generate(PreviewRequest({name: files[name] for name in files if name.endswith(kept)}))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")
    return folder


@contextmanager
def imported(folder, files):
    """Yields the exported pydantic class of each apiVersion and kind."""
    package = f"exported_{next(_PACKAGES)}"
    write(folder / package, {name.removeprefix("m/"): text for name, text in files.items()})
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        versions = [x.split("/")[1:3] for x in files if x.count("/") == 3 and "__init__" in x]
        for steps in versions:
            importlib.import_module(".".join([package, *steps]))
        kinds = sys.modules[f"{package}.base"].CustomResource.__subclasses__()
        yield {tuple(x.model_fields[y].default for y in ("api_version", "kind")): x for x in kinds}
    finally:
        sys.path.remove(str(folder))
        for name in [each for each in sys.modules if each.partition(".")[0] == package]:
            del sys.modules[name]


def differences(documents, returned):
    """A line for each place where a CRD came back otherwise."""
    sides = ({x["metadata"]["name"]: _as_stored(x) for x in each} for each in (documents, returned))
    return list(compared(*sides, ""))


def _as_stored(document):
    """As the server reads it and fills it in. Only the order of the versions is given up."""
    crd = decode_crd(document).crd
    spec, metadata = crd["spec"], crd["metadata"]
    kind = spec["names"]["kind"]
    spec["names"] = {"singular": kind.lower(), "listKind": f"{kind}List"} | spec["names"]
    spec["versions"] = {each["name"]: _filled(each) for each in spec["versions"]}
    spec = {"conversion": {"strategy": "None"}, "preserveUnknownFields": False} | spec
    annotations = {k: v for k, v in metadata.get("annotations", {}).items() if k not in _RECORDS}
    spec["names"] = _filled(spec["names"])
    return {"annotations": annotations, "labels": metadata.get("labels", {}), "spec": spec}


def _filled(values):
    return {key: value for key, value in values.items() if value not in ({}, [])}


def compared(one, other, path):
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from compared(one.get(key, ...), other.get(key, ...), f"{path}/{key}")
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from compared(*pair, f"{path}/{index}")
    elif one != other or isinstance(one, bool) != isinstance(other, bool):
        yield f"{path}: {one!r:.200} came back as {other!r:.200}"
