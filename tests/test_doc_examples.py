"""Every command that the docs show is run, in a project that has the files they name."""

import re
import shlex
import shutil
import subprocess

import pytest

from tests.environment import ROOT, tool
from tests.product import command
from tests.samples import STRING, WIDGET, crd_yaml, obj, tarred

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These never end, or need a terminal, a network or a cluster. Each has tests of its own.
NOT_RUN = re.compile(r"^(serve|worker|user|token)\b|--watch|--cluster|https://")
MANIFEST = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {size: 1}\n"
TYPES = (ROOT / "examples/types.go").read_text(encoding="utf-8")
PORTS = {"type": "array", "items": obj(containerPort={"type": "integer"}, protocol=STRING)}
CONTAINERS = {"type": "array", "items": obj(name=STRING, ports=PORTS)}
FILES = {
    **dict.fromkeys(
        (
            "crds/w.yaml",
            "old-crds/w.yaml",
            "new-crds/w.yaml",
            "config/crd/bases/w.yaml",
            "widgets.yaml",
        ),
        WIDGET,
    ),
    **dict.fromkeys(
        ("widget.yaml", "live.yaml", "config/samples/w.yaml", "deploy/w.yaml"), MANIFEST
    ),
    "config/samples/kustomization.yaml": "resources: [w.yaml]\n",
    "crds/prometheus.yaml": crd_yaml("Prometheus", spec=obj(containers=CONTAINERS)),
    "api/v1/widget_types.go": TYPES,
    "types.go": TYPES.replace("*runtime.RawExtension", "map[string]any"),
}


def examples(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith(("crd-explorer ", "cd "))]


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "chart.tgz").write_bytes(tarred({"chart/crds/gadget.yaml": crd_yaml()}))
    return folder


def make_repository(folder):
    git = [tool("git"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (
        "init -q",
        "add .",
        "commit -qm first",
        "update-ref refs/remotes/origin/main HEAD",
    ):
        subprocess.run([*git, *step.split()], cwd=folder, check=True)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_commands_run(page, project, tmp_path):
    home, lines = tmp_path / "home", examples(page)
    if any("origin/main" in line for line in lines):
        make_repository(project)
    if any("my-operator@1.4" in line for line in lines):
        command(
            home, "import", "crds", "--name=my-operator", "--release=1.4", cwd=project, check=True
        )
    for line in lines:
        program, *arguments = shlex.split(re.sub(r" >+ \S+", "", line), comments=True)
        if program == "cd":
            project /= arguments[0]
        elif not NOT_RUN.search(" ".join(arguments)):
            ran = command(home, *arguments, cwd=project)
            # These report what breaks or is refused, which is what their examples show.
            allowed = (0, 1) if arguments[0] in ("diff", "merge", "review") else (0,)
            assert ran.returncode in allowed, f"{line}\n{ran.stderr}"
            assert "Traceback" not in ran.stderr
