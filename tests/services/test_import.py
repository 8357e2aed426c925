"""Importing, renaming, choosing and removing leave the same catalog on every face."""

import io
import json
from contextlib import redirect_stdout

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from explorer.cli.main import run
from tests.samples import WIDGET, crd_yaml
from tests.services.faces import written

SOURCES = "/api/v1/sources/"
FILES = {"widget.yaml": WIDGET, "gadget.yaml": crd_yaml()}


def command(*words):
    with redirect_stdout(out := io.TextIOWrapper(io.BytesIO(), "utf-8")):
        assert run([*words, "--json"]) == 0
    return json.loads(out.detach().getvalue())


def upload(file):
    return SimpleUploadedFile(file, FILES[file].encode())


class Command:
    def import_(self, file, **options):
        flags = (
            f"--{name.replace('_', '-')}" + f"={x}" * (x is not True) for name, x in options.items()
        )
        command("import", *written({file: FILES[file]}), *flags)

    def rename(self, old, new):
        command("rename", f"demo@{old}", f"demo@{new}")

    def current(self, release):
        command("current", f"demo@{release}")

    def remove(self, release):
        command("remove", f"demo@{release}")


class Api:
    def import_(self, file, **options):
        Client().post(SOURCES, {"files": upload(file), **options})

    def rename(self, old, new):
        Client().patch(f"{SOURCES}demo/?release={old}", {"new_release": new}, "application/json")

    def current(self, release):
        Client().patch(f"{SOURCES}demo/?release={release}", {"current": True}, "application/json")

    def remove(self, release):
        Client().delete(f"{SOURCES}demo/?release={release}")


class Pages:
    def import_(self, file, **options):
        Client().post("/import/", {"files": upload(file), **options})

    def rename(self, old, new):
        Client().post("/rename/", {"old": f"demo@{old}", "name": "demo", "release": new})

    def current(self, release):
        Client().post("/current/", {"release": f"demo@{release}"})

    def remove(self, release):
        Client().post("/remove/", {"release": f"demo@{release}"})


def catalog():
    """Each release's kinds, starred if it is current, as all three faces list them."""
    sources = Client().get(SOURCES).json()["results"]
    assert command("sources")["results"] == sources
    releases = {f"{x['name']}@{each['name']}": each for x in sources for each in x["releases"]}
    on_page = Client().get("/").context["sources"]
    assert [str(each) for source in on_page for each in source] == list(releases)
    return {name + "*" * each["current"]: kinds_of(name) for name, each in releases.items()}


def kinds_of(reference):
    rows = Client().get("/api/v1/kinds/", {"source": reference}).json()["results"]
    return {row["kind"] for row in rows}


@pytest.mark.django_db
@pytest.mark.parametrize("face", [Command(), Api(), Pages()], ids=lambda face: type(face).__name__)
def test_one_catalog(face, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    widget, gadget = {"Widget"}, {"Gadget"}
    face.import_("widget.yaml", name="demo", release="1")
    face.import_("gadget.yaml", name="demo", release="2", draft=True)
    assert catalog() == {"demo@1*": widget, "demo@2": gadget}
    face.import_("gadget.yaml", name="demo", release="1", if_exists="add")
    face.rename("2", "3")
    assert catalog() == {"demo@1*": widget | gadget, "demo@3": gadget}
    face.current("3")
    assert catalog() == {"demo@1": widget | gadget, "demo@3*": gadget}
    face.remove("3")
    face.import_("widget.yaml")
    assert catalog() == {"demo@1*": widget | gadget, "widget@default*": widget}
