"""The last commit as a user gets it: installed outside the checkout, and as hooks and CI steps."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import urljoin

import pytest
import yaml

from tests import product
from tests.environment import ROOT, tool

CONFIG, WORKFLOW = map(
    yaml.safe_load,
    re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(encoding="utf-8"), re.S),
)
SAMPLE = "config/samples/charts_v1_release.yaml"
PAGES = ("/", "/fields/", "/sources/kubernetes/", "/preview/", "/check/", "/dry-run/", "/api/docs/")


def run(*arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def git(folder, *arguments):
    person = ("-c", "user.name=Test", "-c", "user.email=test@example.test")
    return run(tool("git"), *person, *arguments, cwd=folder).strip()


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("clone")
    git(folder, "clone", str(ROOT), ".")
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """The command, in an environment that has only what the package asks for."""
    if not os.environ.get("CRD_EXPLORER_NO_SKIPS"):
        pytest.skip("installing needs a package index: set CRD_EXPLORER_NO_SKIPS=1, as CI does")
    clone, folder = request.getfixturevalue("clone"), tmp_path_factory.mktemp("installed")
    uv = (sys.executable, "-m", "uv")
    run(*uv, "venv", "--python", sys.executable, folder / "venv")
    package = f"git+{clone.as_uri()}"
    if request.param == "wheel":
        run(*uv, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, clone)
        (package,) = folder.glob("*.whl")
    pins = ("--constraint", clone / "requirements/runtime.txt")
    run(*uv, "pip", "install", "--python", folder / "venv", *pins, package, cwd=folder)
    return folder / "venv/bin/crd-explorer"


def assets_of(site, path, seen):
    """Fetches what a page links to, and the modules that its scripts import."""
    text = site.fetch(path).decode(errors="replace")
    pattern = r'from "(\.[^"]+)"' if path.endswith(".js") else r'(?:src|href)="(/static/[^"]+)"'
    for found in {urljoin(path, each) for each in re.findall(pattern, text)} - seen:
        seen.add(found)
        assets_of(site, found, seen)


def test_an_installed_package_serves_imports_and_previews(installed, clone, tmp_path, monkeypatch):
    monkeypatch.setattr(product, "EXECUTABLE", installed)
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(shutil.copytree(clone / "examples", tmp_path / "work"))

    def output(line, **more):
        return product.command(tmp_path, *line.split(), check=True, **more).stdout

    project = tomllib.loads((clone / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["version"] in output("--version")
    assert json.loads(output("import crd.yaml --name mine --json"))["kinds"] == 1
    for source in ("types.go", "models.py"):
        assert json.loads(output(f"preview {source} --json"))["crds"]
    with product.serving(tmp_path, CRD_EXPLORER_LOGIN=1, CRD_EXPLORER_READS="public") as site:
        seen = set()
        for path in (*PAGES, "/account/sign-in/"):
            assets_of(site, path, seen)
        names = {Path(path).name for path in seen}
        assert {"base.css", "ace.js", "share.js", "swagger-ui-bundle.js", "access.css"} <= names
        assert site.fetch("/static/django_ace/ace/mode-golang.js")
        assert b"Deployment" in site.fetch("/sources/kubernetes/")
        assert b"RawMessage" in site.fetch("/preview/?example=raw-message")
        assert b"Release" in site.fetch("/sources/mine/")


@pytest.fixture
def operator(tmp_path):
    """A repository in Kubebuilder's layout, and the environment to run commands in it."""
    folder = tmp_path / "operator"
    for example, place in {
        "types.go": "api/v1",
        "crd.yaml": "config/crd/bases",
    }.items():
        (folder / place).mkdir(parents=True)
        shutil.copy(ROOT / "examples" / example, folder / place)
    (folder / SAMPLE).parent.mkdir()
    (folder / SAMPLE).write_text(
        "apiVersion: charts.example.com/v1\nkind: Release\n"
        "metadata: {name: shop}\nspec: {chart: shop}\n"
    )
    (folder / "config/samples/kustomization.yaml").write_text("resources: []\n")
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "--message", "Start")
    git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    path = f"{product.EXECUTABLE.parent}{os.pathsep}{os.environ['PATH']}"
    more = {"PATH": path, "PRE_COMMIT_HOME": tmp_path / "cache", "GITHUB_BASE_REF": "main"}
    return {"cwd": folder, "env": product.environment(tmp_path, **more)}


def spoil(folder):
    """A fault for each of preview, check, dry-run and diff."""
    for file, good, bad in (
        ("api/v1/types.go", " string `", " float64 `"),
        ("config/crd/bases/crd.yaml", "scope: Namespaced", "scope: Cluster"),
        ("config/crd/bases/crd.yaml", "storage: true", "storage: false"),
        (SAMPLE, "chart: shop", "chart: 1"),
    ):
        text = (folder / file).read_text(encoding="utf-8")
        (folder / file).write_text(text.replace(good, bad), encoding="utf-8")


def with_hooks(clone, tmp_path, of_review=False):
    """The command line of pre-commit, with the hooks that the docs show."""
    # `system` takes the command from PATH, where pre-commit would install it from an index.
    hooks = [hook | {"language": "system"} for hook in CONFIG["repos"][0]["hooks"]]
    hooks = [hook for hook in hooks if (hook["id"] == "crd-review") is of_review]
    repo = {"repo": str(clone), "rev": git(clone, "rev-parse", "HEAD"), "hooks": hooks}
    (tmp_path / "hooks.yaml").write_text(json.dumps({"repos": [repo]}))
    return sys.executable, "-m", "pre_commit", "run", "--config", tmp_path / "hooks.yaml"


def test_the_hooks_pass_a_sound_repository_and_fail_a_spoilt_one(clone, operator, tmp_path):
    pre_commit = with_hooks(clone, tmp_path)
    assert run(*pre_commit, "--all-files", **operator).count("Passed") == 4
    spoil(operator["cwd"])
    git(operator["cwd"], "add", ".")
    done = subprocess.run(pre_commit, capture_output=True, text=True, **operator)
    assert done.stdout.count("- exit code: 1") == 4, done.stdout


def test_the_review_hook_fails_until_the_crds_are_generated(clone, operator, tmp_path):
    pre_commit = [*with_hooks(clone, tmp_path, of_review=True), "--all-files"]
    done = subprocess.run(pre_commit, capture_output=True, text=True, **operator)
    assert (done.returncode, "The committed CRDs are stale" in done.stdout) == (1, True)
    git(operator["cwd"], "rm", "config/crd/bases/crd.yaml")
    run(product.EXECUTABLE, "preview", "api", "-o", "config/crd/bases", **operator)
    assert "Passed" in run(*pre_commit, **operator)


def test_the_ci_recipe_passes_a_sound_repository_and_annotates_a_spoilt_one(operator):
    steps = [step.get("run", "") for step in WORKFLOW["jobs"]["crds"]["steps"]]
    lines = [line for line in steps if line.startswith("crd-explorer")]
    assert len(lines) == 4
    assert all(step["if"] == "always()" for step in WORKFLOW["jobs"]["crds"]["steps"][3:])
    for line in lines:
        run(tool("bash"), "-c", line, **operator)
    spoil(operator["cwd"])
    for line in lines:
        done = subprocess.run(["bash", "-c", line], capture_output=True, text=True, **operator)
        assert (done.returncode, "::error " in done.stdout) == (1, True), line


def test_the_hooks_follow_a_changed_crd_and_pass_over_a_charts_own_files(clone, operator, tmp_path):
    folder, pre_commit = operator["cwd"], with_hooks(clone, tmp_path)
    (folder / "chart/crds").mkdir(parents=True)
    (folder / "chart/crds/Chart.yaml").write_text("apiVersion: v2\nname: crds\nversion: 1.0.0\n")
    git(folder, "add", ".")
    run(*pre_commit, **operator)
    crd = folder / "config/crd/bases/crd.yaml"
    crd.write_text(
        crd.read_text(encoding="utf-8").replace("chart", "source").replace("sources.", "charts.")
    )
    git(folder, "add", ".")
    done = subprocess.run([*pre_commit, "crd-dry-run"], capture_output=True, text=True, **operator)
    assert (done.returncode, "spec.chart is unknown" in done.stdout) == (1, True), done.stdout
    git(folder, "commit", "--message", "Break")
    in_ci = [*pre_commit, "crd-diff", "--from-ref", "origin/main", "--to-ref", "HEAD"]
    done = subprocess.run(in_ci, capture_output=True, text=True, **operator)
    assert (done.returncode, "spec.chart" in done.stdout) == (1, True), done.stdout
