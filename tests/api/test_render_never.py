import subprocess

import pytest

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
    for asked, status in (({}, 200), ({"render": True}, 400)):
        reply = client.post(f"/api/v1/{route}/", UPLOADS[route] | asked, "application/json")
        assert (reply.status_code, started) == (status, [])
