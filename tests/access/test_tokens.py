"""Tokens in the database and in backups, and the keys in schemas' URLs."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core import serializers
from django.test import Client, RequestFactory

from explorer.access.models import RevokedToken, Token
from explorer.access.schema_keys import schema_url
from explorer.access.tokens import make_token, owner_of, revoke_token
from explorer.catalog.backups.restoring import restore_backup
from explorer.catalog.backups.writing import write_backup

FIRST_FORMAT = (Path(__file__).parents[1] / "catalog/fixtures/backup-v1.zip").read_bytes()
SCHEMA = "/api/v1/exports/jsonschema/demo/example.com/widget_v1.json"


def backed_up():
    stream = io.BytesIO()
    write_backup(stream)
    return stream.getvalue()


def manifest(backup):
    return zipfile.ZipFile(io.BytesIO(backup)).read("manifest.json").decode()


def restore(backup):
    restore_backup(io.BytesIO(backup), replace=True)


def forget_everything():
    User.objects.all().delete()
    RevokedToken.objects.all().delete()


def test_a_token_is_in_neither_the_database_nor_a_backup_and_works_after_a_restore(sign_in, client):
    sign_in()
    client.post("/account/token/")
    sessions = str([each.get_decoded() for each in Session.objects.all()])
    key = client.get("/account/").context["new_token"]
    backup = backed_up()
    assert key not in serializers.serialize("json", Token.objects.all()) + sessions
    assert key not in manifest(backup)
    forget_everything()
    restore(backup)
    assert owner_of(key).username == "ada"


def reset(user):
    user.set_password("battery staple")
    user.save()


@pytest.mark.parametrize("end", [revoke_token, make_token, reset])
def test_a_token_that_was_ended_stays_so_through_every_restore(ada, end):
    key = make_token(ada)
    older = backed_up()
    end(ada)
    assert owner_of(key) is None
    held, newer = list(Token.objects.all()), backed_up()
    restore(older)
    assert (owner_of(key), list(Token.objects.all())) == (None, held)
    for order in ((older, newer), (newer, older)):
        forget_everything()
        for backup in order:
            restore(backup)
        assert (owner_of(key), list(Token.objects.all())) == (None, held)


def test_a_clear_token_of_the_first_format_is_restored_unless_its_account_has_lost_it(db):
    key = json.loads(manifest(FIRST_FORMAT))["users"][0]["token"]["key"]
    for _ in range(2):
        restore(FIRST_FORMAT)
        assert owner_of(key).username == "ada"
    assert key not in manifest(backed_up())
    # As the version that made the backup revoked it, with no record.
    Token.objects.all().delete()
    restore(FIRST_FORMAT)
    assert owner_of(key) is None


def test_a_schema_url_opens_its_sources_schemas_alone_until_the_password_changes(
    ada, sign_in, client, widgets
):
    sign_in()
    request = RequestFactory().get("/")
    request.user = ada
    url = schema_url(request, SCHEMA)
    assert url.endswith(".json") and "spec" in Client().get(url).json()["properties"]
    assert url.partition("example.com")[0] + "{{.Group}}" in client.get("/account/").text
    assert Client().get(url.replace("/demo/", "/demo@default/")).status_code == 200
    editor_line = client.get("/kinds/demo/default/example.com/v1/Widget/").context["schema_url"]
    assert Client().get(editor_line).status_code == 200
    key = re.search("key-([0-9a-f]+)", url)[1]
    for other in (SCHEMA, url.replace("/demo/", "/other/"), url.replace(key, "0" * 32)):
        assert Client().get(other).status_code == 401
    assert Client().post(url).status_code == 401
    reset(ada)
    assert Client().get(url).status_code == 401
