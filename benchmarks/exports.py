import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import orjson

from benchmarks.comparison import Comparison, Size
from schemas.builtin.releases import DEFAULT_RELEASE, release_document
from schemas.exports.kustomize import FILE_NAME, kustomize_export
from schemas.exports.patch_table import Options, Source, patch_table
from schemas.loaders import files_at, load
from tests.environment import ROOT, shared, tool
from tests.product import command

_DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: {template: {spec: {containers: [%s]}}}
"""


def exporting(folder: Path) -> Iterator[Comparison | Size]:
    kinds = load(files_at([shared("corpus/openapi/kubernetes-v1.34.json")])).kinds
    for option, all_markers in (("", True), (", `--no-all-markers`", False)):
        sizes = patch_table([Source("v1.34", kinds)], Options(all_markers=all_markers)).sizes
        title = f"The patch table of v1.34{option}"
        yield Size(title, sizes["after"], "Its schemas", sizes["before"], 55_000)

    export = kustomize_export(load(files_at([ROOT / "examples" / "crd.yaml"])).kinds)
    yield Size(
        "The kustomize export, with one small CRD",
        len(orjson.dumps(export.document)),
        f"The schemas of {DEFAULT_RELEASE}",
        len(release_document(DEFAULT_RELEASE)),
        100_000,
    )

    ours = _kustomization(folder / "ours", export.lines_to_paste())
    (ours / FILE_NAME).write_text(export.text, encoding="utf-8")
    builds = [
        partial(subprocess.check_output, [tool("kustomize"), "build", each])
        for each in (ours, _kustomization(folder / "stock", ""))
    ]
    if builds[0]() != builds[1]():
        raise AssertionError("kustomize builds something else with the export.")
    yield Comparison(
        "`kustomize build` with the export", builds[0], "With no file", builds[1], 0.25, rounds=21
    )
    yield from _whole_corpus(folder)


def _whole_corpus(folder: Path) -> Iterator[Comparison]:
    crds, runs = shared("corpus/crds"), count()

    def importing() -> None:
        command(folder / str(next(runs)), "import", crds, "--name", "crds", check=True)

    def written(words: str) -> None:
        arguments = [*words.split(), "--schema", crds, "-o", folder / str(next(runs))]
        command(folder / "home", "export", *arguments, check=True)

    for words in ("go", "python", "docs", "docs --format markdown"):
        job = f"`export {words}` of corpus/crds, whole process"
        yield Comparison(job, partial(written, words), "Importing it", importing, 2, rounds=3)


def _kustomization(folder: Path, openapi: str) -> Path:
    folder.mkdir()
    files = {
        "base.yaml": _DEPLOYMENT % "{name: app, image: app}, {name: proxy, image: proxy}",
        "patch.yaml": _DEPLOYMENT % "{name: app, image: newer}",
        "kustomization.yaml": f"resources: [base.yaml]\npatches: [path: patch.yaml]\n{openapi}",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder
