"""Runs the real controller-gen on Go files given by name and text.

The files are put in the module `example.com/operator`, which requires Kubernetes' v0.36 modules.
One run takes about as long for fifty packages as for one, so give each case a folder of its own.
"""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from schemas.documents import read_documents
from schemas.generators.preview import PreviewOptions
from schemas.generators.releases import DEFAULT_RELEASE, GeneratorRelease
from tests.environment import tool

MODULE = "example.com/operator"
GO = Path(__file__).parent / "go"
_PROGRAM = "sigs.k8s.io/controller-tools/cmd/controller-gen"
_DEFAULTS = PreviewOptions()


@dataclass
class Run:
    ok: bool
    # Everything that it printed, with paths relative to the module.
    errors: str
    # From `crd`, by metadata.name.
    crds: dict
    # From `object`, by path in the module.
    generated: dict
    # From `crd`, the bytes of each file by its name.
    crd_files: dict

    def failed_in(self, folder):
        """Whether any error names the package in `folder` or a file in it."""
        return bool(re.search(rf"^({MODULE}/)?{re.escape(folder)}[/:]", self.errors, re.MULTILINE))


def crd(files, options=_DEFAULTS):
    arguments = {
        "generateEmbeddedObjectMeta": options.embedded_metadata,
        "allowDangerousTypes": options.allow_floats,
        "ignoreUnexportedFields": options.ignore_unexported_fields,
        "maxDescLen": options.max_description_length,
    }
    written = ",".join(f"{k}={str(v).lower()}" for k, v in arguments.items() if v is not None)
    return _run(files, [f"crd:{written}", "output:crd:dir=.crds"], options.release.version)


def deepcopy(files, *, compile_result=False):
    """The `object` generator. With `compile_result`, its output must also pass `go build`."""
    return _run(files, ["object"], _DEFAULTS.release.version, compile_result)


def write_module(folder, files):
    shutil.copytree(GO / "api", folder, dirs_exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")


@cache
def binary(version=_DEFAULTS.release.version):
    """Builds the pinned release, or any other, into Go's own cache.

    0.14 and 0.15 compile only with Go 1.24 or older, so build those into that folder beforehand.
    """
    _go(GO / "api", "mod", "download")
    if version.startswith(f"v{DEFAULT_RELEASE}."):
        return _go(GO / "tool", "tool", "-n", "controller-gen")
    folder = Path(_go(GO, "env", "GOCACHE"), f"controller-gen-{version}")
    if not (folder / "controller-gen").exists():
        _go(GO, "install", f"{_PROGRAM}@{version}", GOBIN=folder)
    return str(folder / "controller-gen")


def _go(folder, *arguments, **environment):
    command = [tool("go"), *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def _run(files, arguments, version, compile_result=False):
    command = [binary(version), *arguments, "paths=./..."]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        write_module(folder, files)
        if not GeneratorRelease.named(version).has("group-name-may-be-empty"):
            # Later releases of core/v1 have `+groupName=`, which these cannot read.
            _go(folder, "mod", "edit", "-replace=k8s.io/api=k8s.io/api@v0.30.0")
            _go(folder, "list", "-mod=mod", "-e", "-deps", "./...")
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if compile_result and done.returncode == 0:
            build = [tool("go"), "build", "./..."]
            done = subprocess.run(build, cwd=folder, capture_output=True, text=True)
        crds = [
            document.value
            for path in sorted(folder.glob(".crds/*.yaml"))
            for document in read_documents(path.read_text(encoding="utf-8"), path.name)
        ]
        return Run(
            done.returncode == 0,
            done.stderr.replace(f"{folder}/", ""),
            {each["metadata"]["name"]: each for each in crds if "name" in each["metadata"]},
            {
                path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
                for path in folder.rglob("zz_generated.deepcopy.go")
            },
            {path.name: path.read_bytes() for path in folder.glob(".crds/*.yaml")},
        )
