"""Where an import's source is found."""

import os
from pathlib import Path

import pytest

from schemas.findings import InputError
from tests.generators.previews import code_names, only, preview, schema, struct

USER = 'package v1\n\nimport "example.org/Lib/shared"\n\n' + struct("FooSpec", "Ref shared.Ref")
REQUIRES = "module example.org/app\n\nrequire (\n\texample.org/Lib v1.2.0 // indirect\n)\n"


def library(description):
    return f"package shared\n\n// {description}\ntype Ref string\n"


def found(result):
    return schema(result, "spec.ref")["description"]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")

    return write


def test_the_module_cache_then_a_replacement_then_vendor(write):
    write({"app/go.mod": REQUIRES, "app/v1/types.go": USER})
    steps = [
        ({"cache/example.org/!lib@v1.2.0/shared/a.go": library("cached")}, "cached"),
        (
            {
                "app/go.mod": REQUIRES + "replace example.org/Lib v1.2.0 => fork.org/lib v2.0.0\n",
                "cache/fork.org/lib@v2.0.0/shared/a.go": library("forked"),
            },
            "forked",
        ),
        (
            {
                "app/go.mod": REQUIRES + "go 1.22\nreplace example.org/Lib => ../lib\r\n",
                "lib/shared/a.go": library("local"),
            },
            "local",
        ),
        ({"app/vendor/example.org/Lib/shared/a.go": library("vendored")}, "vendored"),
    ]
    assert only(preview([Path("app")]), "type-unresolved").file == "app/v1/types.go"
    for files, expected in steps:
        write(files)
        assert found(preview([Path("app")])) == expected


def test_a_workspace_file_names_other_modules(write):
    write({"go.work": "use (\n\t./app\n\t./lib\n)\n", "app/go.mod": REQUIRES, "app/types.go": USER})
    write({"lib/go.mod": "module example.org/Lib\n", "lib/shared/a.go": library("beside")})
    assert found(preview([Path("app")])) == "beside"


def test_the_module_cache_that_go_env_saved(write, tmp_path, monkeypatch):
    monkeypatch.delenv("GOMODCACHE")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    write({"config/go/env": f"GOMODCACHE={tmp_path}/saved\n", "app/go.mod": REQUIRES})
    write({"app/a.go": USER, "saved/example.org/!lib@v1.2.0/shared/a.go": library("saved")})
    assert found(preview([Path("app")])) == "saved"


def test_the_bundled_table_is_last_and_says_so(write):
    source = 'package v1\nimport c "k8s.io/api/core/v1"\n' + struct("FooSpec", "Env c.EnvVar")
    write({"go.mod": "module app\nrequire k8s.io/api v0.30.1\n", "v1/types.go": source})
    note = only(preview([Path("v1")]), "bundled-types")
    assert (note.line, note.path) == (4, "spec.env")
    assert "1.36" in note.message and "v0.30.1" in note.message


def test_one_file_of_a_module_has_the_rest_of_its_package(write):
    write({"go.mod": "module app\n", "v1/foo.go": "package v1\n" + struct("FooSpec", "Ref Ref")})
    rest = "// +groupName=toys.io\npackage v1\n\n// beside\ntype Ref string\n" + struct("BarSpec")
    write({"v1/rest.go": rest})
    result = preview([Path("v1/foo.go")])
    assert [crd["metadata"]["name"] for crd in result.crds] == ["foos.toys.io"]
    assert found(result) == "beside"


def test_a_folder_leaves_out_what_go_does(write):
    others = ["a_test.go", "a_windows.go", "_a.go", "_b/a.go", ".b/a.go", "testdata/a.go"]
    files = {"types.go": struct("FooSpec")} | dict.fromkeys(others, struct("BarSpec"))
    files["new.go"] = "//go:build ignore\n\n" + struct("BarSpec")
    files["old.go"] = "// +build tools linux,!cgo\n\n" + struct("BarSpec")
    write(files)
    for result in (preview([Path()]), preview(files)):
        assert [crd["spec"]["names"]["kind"] for crd in result.crds] == ["Foo"]


def test_a_missing_path_and_a_mix_of_languages_are_unusable(write):
    write({"a.go": struct("FooSpec"), "a.py": "class FooSpec: ..."})
    for paths, code in ((["absent"], "file-unreadable"), (["a.go", "a.py"], "bad-argument")):
        with pytest.raises(InputError) as raised:
            preview([Path(path) for path in paths])
        assert raised.value.findings[0].code.name == code


@pytest.mark.parametrize(
    "files",
    [
        {"top/go.mod": REQUIRES + "replace example.org/Lib => ./lib", "top/lib/shared/a.go": None},
        {"top/go.mod": REQUIRES, "top/vendor/example.org/Lib/shared/a.go": None},
        {"top/go.mod": "module example.org/Lib", "top/shared/a.go": None},
    ],
)
def test_given_files_resolve_among_themselves(files):
    files = {name: text or library("given") for name, text in files.items()}
    result = preview(files | {"top/v1/types.go": USER})
    assert found(result) == "given"
    assert "assumed-import" not in code_names(result)


@pytest.mark.parametrize("name", ["shared.go", "pkg/shared/a.go"])
def test_with_no_go_mod_a_package_is_matched_by_name(name):
    result = preview({"types.go": USER, name: library("matched")})
    assert found(result) == "matched"
    assert only(result, "assumed-import").line == 3


def test_given_files_never_reach_the_disk(write, tmp_path, monkeypatch):
    write({"lib/shared/a.go": library("on disk")})
    write({"cache/example.org/!lib@v1.2.0/shared/a.go": library("on disk")})
    monkeypatch.setattr(os, "scandir", None)
    for replacement in (
        "",
        f"replace example.org/Lib => {tmp_path}/lib",
        "replace example.org/Lib => ./lib",
    ):
        result = preview({"go.mod": REQUIRES + replacement, "types.go": USER})
        assert found(result).startswith("PLACEHOLDER")
