"""Types from Kubernetes' clients, from the project's other files and from its environment."""

import pytest

from schemas.generators.python import environment
from schemas.generators.verdicts import judged
from tests.generators.previews import code_names, only, preview, schema

USER = "from pydantic import BaseModel\n{}\nclass FooSpec(BaseModel):\n    it: {}\n"
SHARED = "from pydantic import BaseModel\nclass Base(BaseModel):\n    size: int\n"


@pytest.mark.parametrize(
    ("imports", "name"),
    [
        ("from kubernetes import client", "client.V1PodTemplateSpec"),
        ("from kubernetes_asyncio.client.models import V1PodTemplateSpec as T", "T"),
        ("from lightkube.models import core_v1", "core_v1.PodTemplateSpec"),
        ("from cloudcoil.models.kubernetes.core.v1 import PodTemplateSpec", "PodTemplateSpec"),
        ("import cloudcoil.models.kubernetes as k8s", "k8s.core.v1.PodTemplateSpec"),
    ],
)
def test_a_type_of_a_client_has_kubernetes_own_schema(imports, name):
    result = preview({"a.py": USER.format(imports, name)})
    container = schema(result, "spec.it.spec.containers")["items"]
    assert container["required"] == ["name"]
    assert container["properties"]["ports"]["x-kubernetes-list-map-keys"] == [
        "containerPort",
        "protocol",
    ]
    assert "labels" in schema(result, "spec.it.metadata")["properties"]
    assert only(result, "python-kubernetes-type").line == 4


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("kubernetes.client.V1DeploymentSpec", "strategy"),
        ("kubernetes.client.V1LabelSelector", "matchLabels"),
        ("kubernetes.client.V2MetricSpec", "containerResource"),
        ("kubernetes.client.RbacV1Subject", "apiGroup"),
        ("kubernetes.client.V1JSONSchemaProps", "allOf"),
        ("lightkube.models.meta_v1.Condition", "lastTransitionTime"),
        ("cloudcoil.apimachinery.Condition", "observedGeneration"),
    ],
)
def test_the_server_accepts_the_schema_of_such_a_type(name, field):
    result = judged(preview({"a.py": USER.format(f"import {name.partition('.')[0]}", name)}))
    assert field in schema(result, "spec.it")["properties"]
    assert [each.message for each in result.findings if each.severity == "error"] == []


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)

    def written(imports, name, **files):
        texts = {"pyproject.toml": "", ".venv/pyvenv.cfg": "", "app/__init__.py": ""}
        texts["app/models.py"] = USER.format(imports, name)
        texts |= {f".venv/lib/python3.12/site-packages/{x}": files[x] for x in files}
        for file, text in texts.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(text)
        return tmp_path / "app/models.py"

    return written


def test_an_import_is_followed_into_the_environment_and_never_run(project, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    files = {
        "acme/__init__.py": f"{trap}from .inner.parts import Part\n",
        "acme/inner/parts.py": "from shared import Base\nclass Part(Base):\n    snake_case: Lost\n",
        "shared.py": SHARED,
        "trap.pth": f"import os; {trap}",
    }
    result = preview([file := project("import acme", "acme.Part", **files)])
    assert list(schema(result, "spec.it")["properties"]) == ["size", "snake_case"]
    unknown = only(result, "python-unknown-type")
    assert (unknown.file, unknown.line, "parts.py, line 3" in unknown.message) == (
        str(file),
        4,
        True,
    )
    assert {each.file for each in result.findings} == {str(file)}
    assert not (tmp_path / "ran").exists()


def test_an_installed_base_class_gives_its_fields(project):
    file = project("from shared import Base as BaseModel", "str", **{"shared.py": SHARED})
    result = judged(preview([file]))
    assert schema(result, "spec")["required"] == ["it", "size"]
    assert {span.file for span in result.origins["foos.example.com"]["v1"].values()} == {str(file)}


@pytest.mark.parametrize("module", [".common", "app.common", "edited"])
def test_files_that_were_not_given_lend_types_and_make_no_kind(project, tmp_path, module):
    file = project(f"from {module} import Base", "Base", **{"a.pth": str(tmp_path / "other")})
    (tmp_path / "other").mkdir()
    for name in ("app/common.py", "other/edited.py"):
        (tmp_path / name).write_text(SHARED + "class BarSpec(Base): ...\n")
    result = preview([file])
    assert (len(result.crds), schema(result, "spec.it")["required"]) == (1, ["size"])


def test_text_that_is_given_never_leads_to_the_disk(project, tmp_path, monkeypatch):
    file = project("from shared import Base", "Base", **{"shared.py": SHARED})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / ".venv"))
    assert "python-unknown-type" in code_names(preview({str(file): file.read_text()}))


def test_only_so_many_modules_are_read(project, monkeypatch):
    monkeypatch.setattr(environment, "MOST_FILES", 2)
    files = {f"m{n}.py": f"from m{n + 1} import Base" for n in range(2)} | {"m2.py": SHARED}
    result = preview([project("from m0 import Base", "Base", **files)])
    assert only(result, "python-unknown-type").line == 4


def test_an_installed_module_that_is_not_python_is_taken_to_be_absent(project):
    result = preview([project("from broken import Base", "Base", **{"broken.py": "class ("})])
    assert "was not found" in only(result, "python-unknown-type").message
