import subprocess
from pathlib import Path

import pytest

import explorer
from tests.rendering.building import BASE, CHART, CONFIG_MAP
from tests.samples import WIDGET

FILES = BASE | {"chart/Chart.yaml": CHART, "chart/templates/a.yaml": CONFIG_MAP + "{{ 1 }}\n"}
SIDES = {"old": {"old.yaml": WIDGET}, "new": {"new.yaml": WIDGET}}
UPLOADS = {"dry-run": {"files": FILES}, "diff": SIDES | {"manifests": FILES, "gate": "manifests"}}


@pytest.mark.django_db
@pytest.mark.parametrize("route", UPLOADS)
def test_the_server_runs_no_program_on_uploads(client, monkeypatch, route):
    started = []
    monkeypatch.setattr(
        subprocess.Popen, "__init__", lambda _, command, **__: started.append(command)
    )
    asked = UPLOADS[route] | {"render": True}
    reply = client.post(f"/api/v1/{route}/", asked, "application/json")
    assert (reply.status_code, started) == (200, [])


def test_only_commands_import_the_code_that_runs_them():
    top = Path(explorer.__file__).parent
    importing = [x for x in top.rglob("*.py") if "explorer.rendering" in x.read_text()]
    assert {each.parent.name for each in importing} == {"cli", "rendering"}
