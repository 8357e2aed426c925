"""A type comes from the copy of its package that the real go command builds."""

import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.environment import tool
from tests.generators.previews import preview, schema, struct

LIB = "example.org/lib"
PUBLISHED = {
    **{(LIB, version): "" for version in ("v1.2.0", "v1.9.0", "v1.10.0-rc.1", "v1.10.0")},
    ("example.org/fork", "v1.0.0"): "",
    ("example.org/newer", "v1.0.0"): f"require {LIB} v1.10.0\n",
    ("example.org/a/api", "v1.0.0"): "",
}


def library(copy):
    return f"package shared\n\n// {copy}\ntype Ref string\n"


def go_mod(path, rest=""):
    return f"module {path}\n\ngo 1.22\n\n{rest}\n"


def app(name, rest, imported=LIB):
    types = f'package v1\n\nimport "{imported}/shared"\n\n' + struct(
        f"{name.upper()}Spec", "Ref shared.Ref"
    )
    return {f"{name}/go.mod": go_mod(f"example.org/{name}", rest), f"{name}/v1/types.go": types}


def needs(version):
    return f"require {LIB} {version}\n"


def work(rest=""):
    return {"go.work": f"go 1.22\n\nuse (\n\t./a\n\t./b\n)\n{rest}"}


def local(folder, path=LIB):
    return {f"{folder}/go.mod": go_mod(path), f"{folder}/shared/a.go": library(folder)}


OLD = app("a", needs("v1.2.0"))
BOTH = OLD | app("b", needs("v1.9.0"))
TO_LOCAL = f"replace {LIB} => ../one\n"
# The files, the environment, and go commands to run first.
CASES = {
    "several versions": (app("a", needs("v1.9.0")) | app("b", needs("v1.10.0")) | work(),),
    "a pre-release": (app("a", needs("v1.10.0-rc.1")) | app("b", needs("v1.10.0")) | work(),),
    "a dependency raises it": (BOTH | app("b", "require example.org/newer v1.0.0") | work(),),
    "separate modules": (BOTH,),
    "GOWORK off": (BOTH | work(), {"GOWORK": "off"}),
    "GOWORK named": (BOTH | {"other.work": work()["go.work"]}, {"GOWORK": "{top}/other.work"}),
    "replace of another version": (
        app("a", needs("v1.2.0") + f"replace {LIB} v1.9.0 => ../one") | local("one"),
    ),
    "replace of this version first": (
        app("a", needs("v1.2.0") + TO_LOCAL + f"replace {LIB} v1.2.0 => example.org/fork v1.0.0")
        | local("one"),
    ),
    "replace of a version that loses": (
        BOTH
        | app("a", needs("v1.2.0") + f"replace {LIB} v1.2.0 => ../one")
        | local("one")
        | work(),
    ),
    "replace in the other module": (
        OLD | app("b", needs("v1.2.0") + TO_LOCAL) | local("one") | work(),
    ),
    "replace in go.work": (
        BOTH
        | app("a", needs("v1.2.0") + TO_LOCAL)
        | local("one")
        | local("two")
        | work(f"replace {LIB} => ./two"),
    ),
    "a nested module": (
        app("a", "require example.org/a/api v1.0.0", "example.org/a/api")
        | local("a/api", "example.org/a/api"),
    ),
    "work vendor": (BOTH | work(), {}, (".", "work", "vendor")),
    "a module's vendor in a workspace": (BOTH | work(), {}, ("a", "mod", "vendor")),
    "vendor before replace": (
        app("a", needs("v1.2.0") + TO_LOCAL) | local("one"),
        {},
        ("a", "mod", "vendor"),
    ),
    "-mod=mod": (OLD, {"GOFLAGS": "-mod=mod"}, ("a", "mod", "vendor")),
}


@pytest.fixture(scope="module")
def offline(tmp_path_factory):
    """Settings with which go fetches only the modules above, from a folder."""
    proxy, cache = tmp_path_factory.mktemp("proxy"), tmp_path_factory.mktemp("cache")
    for (path, version), rest in PUBLISHED.items():
        (folder := proxy / path / "@v").mkdir(parents=True, exist_ok=True)
        text = go_mod(LIB if "fork" in path else path, rest)
        (folder / f"{version}.mod").write_text(text)
        (folder / f"{version}.info").write_text(f'{{"Version": "{version}"}}')
        with zipfile.ZipFile(folder / f"{version}.zip", "w") as archive:
            archive.writestr(f"{path}@{version}/go.mod", text)
            archive.writestr(f"{path}@{version}/shared/a.go", library(f"{path}@{version}"))
    settings = {"GOPROXY": proxy.as_uri(), "GOSUMDB": "off", "GOTOOLCHAIN": "local"}
    return settings | {"GOMODCACHE": str(cache), "GOFLAGS": "-modcacherw", "GOWORK": ""}


def go(folder, *arguments, **settings):
    command, environment = [tool("go"), *arguments], os.environ | settings
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("name", CASES)
def test_the_copy_that_go_builds(name, offline, tmp_path, monkeypatch):
    files, settings, first = (*CASES[name], *({}, ())[len(CASES[name]) - 1 :])
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    apps = [each for each in "ab" if (tmp_path / each).exists()]
    for variable, value in offline.items():
        monkeypatch.setenv(variable, value)
    for each in apps:
        go(tmp_path / each, "mod", "download", "all", GOWORK="off")
    if first:
        go(tmp_path / first[0], *first[1:], GOWORK="off" if first[1] == "mod" else "")
        for copy in tmp_path.glob("**/vendor/**/a.go"):
            copy.write_text(library("vendored"))
    for variable, value in settings.items():
        monkeypatch.setenv(variable, value.format(top=tmp_path))
    expected = []
    for each in apps:
        imported = re.search('import "(.*)"', files[f"{each}/v1/types.go"])[1]
        folder = go(tmp_path / each, "list", "-f", "{{.Dir}}", imported)
        expected.append(re.search("// (.*)", Path(folder, "a.go").read_text())[1])
    result = preview([tmp_path / each for each in apps])
    assert [schema(result, "spec.ref", n)["description"] for n in range(len(apps))] == expected
