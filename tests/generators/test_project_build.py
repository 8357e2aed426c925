"""controller-gen's release and options are taken from a project's own files."""

from pathlib import Path

import pytest

from schemas.generators.options import PreviewOptions
from schemas.generators.project_build import build_of, find_build

MODULE = "module example.com/operator\n"
TOOLS = "sigs.k8s.io/controller-tools"
MAKEFILE = """\
include tools.mk
OPTIONS ?= "crd:generateEmbeddedObjectMeta=true,maxDescLen=0"
OPTIONS ?= crd:allowDangerousTypes=true

manifests: controller-gen ## Make CRDs.
\t@$(CONTROLLER_GEN) rbac:roleName=manager $(OPTIONS) \\
\t\tpaths="{./api/..., ./absent/...}" output:crd:artifacts:config=$(CURDIR)/crds
\t$(CONTROLLER_GEN) webhook paths=./hooks/...
"""
PINS = f"""\
CONTROLLER_TOOLS_VERSION ?= v0.17.2 # pinned
controller-gen:
\t$(call install,$(CONTROLLER_GEN),{TOOLS}/cmd/controller-gen,$(CONTROLLER_TOOLS_VERSION))
"""
PROJECT = {"go.mod": MODULE, "Makefile": MAKEFILE, "tools.mk": PINS, "api/v1/types.go": ""}
AS_TOOL = f"tool {TOOLS}/cmd/controller-gen\nrequire {TOOLS} v0.20.0 // indirect"
COMMITTED = "metadata:\n  annotations:\n    controller-gen.kubebuilder.io/version: v0.16.1\n"


def applied(files, options=None, explicit=()):
    options, findings = build_of(files, "").applied_to(options or PreviewOptions(), explicit)
    return options, [(each.code.name, each.file, each.line) for each in findings]


def with_recipe(*lines):
    return PROJECT | {"Makefile": "manifests:\n" + "".join(f"\t{line}\n" for line in lines)}


def test_each_setting_says_where_it_came_from():
    assert applied(PROJECT) == (
        PreviewOptions("v0.17.2", embedded_metadata=True, max_description_length=0),
        [("project-setting", "tools.mk", 1), *[("project-setting", "Makefile", 6)] * 2],
    )


def test_the_disk_and_memory_give_one_answer(tmp_path, monkeypatch):
    files = {f"operator/{name}": text for name, text in PROJECT.items()}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    build = find_build([Path("operator/api/v1/types.go")])
    assert build == build_of(files, "operator")
    assert (build.paths, build.output) == ((Path("operator/api"),), Path("operator/crds"))
    assert build.later_steps == ()
    assert find_build([tmp_path]) is None
    # The Makefile gives these options for api/ alone.
    assert find_build([Path("operator/other")]).arguments == {}


@pytest.mark.parametrize(("given", "followed"), [("0.21", "0.21"), ("0.17", "v0.17.2")])
def test_an_explicit_option_wins(given, followed):
    options = PreviewOptions(given, max_description_length=9)
    options, _ = applied(PROJECT, options, ["controller_gen", "max_description_length"])
    assert options == PreviewOptions(followed, embedded_metadata=True, max_description_length=9)


@pytest.mark.parametrize(
    ("files", "version", "file"),
    [
        ({"Makefile": f"GEN = go run {TOOLS}/cmd/controller-gen@v0.18.0"}, "v0.18.0", "Makefile"),
        ({"Makefile": "V = 0.15.0\nCONTROLLER_GEN_VERSION := v$(V)"}, "v0.15.0", "Makefile"),
        ({"go.mod": f"{MODULE}require {TOOLS} v0.19.0"}, "v0.19.0", "go.mod"),
        (
            {"tools/go.mod": AS_TOOL},
            "v0.20.0",
            "tools/go.mod",
        ),
        ({"go.mod": f"require {TOOLS} v0.19.0 // indirect"}, "v0.16.1", "config/crd/bases/a.yaml"),
        ({"Makefile": "CONTROLLER_GEN_VERSION = $(shell x)"}, "v0.16.1", "config/crd/bases/a.yaml"),
    ],
)
def test_where_the_version_is_found(files, version, file):
    build = build_of({"config/crd/bases/a.yaml": COMMITTED} | files, "")
    assert (build.version.value, build.version.file) == (version, Path(file))
    assert build.output == Path("config/crd/bases")


@pytest.mark.parametrize(("pinned", "nearest"), [("v0.9.2", "0.14"), ("v1.0.0", "0.23")])
def test_a_release_that_is_not_followed(pinned, nearest):
    options, findings = applied({"Makefile": f"CONTROLLER_TOOLS_VERSION = {pinned}"})
    assert options.controller_gen == nearest
    assert findings == [("controller-gen-unsupported", "Makefile", 1)]


@pytest.mark.parametrize(
    "recipe",
    [
        ["controller-gen crd:maxDescLen=$(shell touch ran) paths=./..."],
        ["controller-gen $(FROM_OUTSIDE) paths=./... output:crd:dir=crds"],
        ["controller-gen crd:trivialVersions=true paths=./..."],
        ["controller-gen crd paths=./...", "controller-gen crd:maxDescLen=0 paths=./api/..."],
    ],
)
def test_what_cannot_be_followed_is_reported(recipe):
    options, findings = applied(with_recipe(*recipe))
    assert options == PreviewOptions()
    assert findings == [("project-setting-not-followed", "Makefile", len(recipe) + 1)]


def test_another_folder_a_header_and_later_steps():
    run = "cd api; controller-gen crd:headerFile=../top,year=2030 output:dir=../out && ./edit.sh"
    build = build_of(with_recipe(run, "echo done") | {"top": "# In YEAR\n"}, "")
    assert (build.paths, build.output) == ((Path("api"),), Path("out"))
    assert (build.header, build.later_steps) == ("# In 2030\n", ("./edit.sh",))


def test_variables_that_never_end_are_unknown():
    doubling = "".join(f"V{n} = $(V{n + 1})$(V{n + 1})\n" for n in range(25))
    variables = f"include Makefile\n{doubling}V25 = x\nSELF = $(SELF)\n"
    run = "all:\n\tcontroller-gen crd:maxDescLen=$(SELF),allowDangerousTypes=$(V0)\n"
    _, findings = applied({"Makefile": variables + run})
    assert [code for code, _, _ in findings] == ["project-setting-not-followed"] * 2
