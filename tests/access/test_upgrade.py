"""A home as an older version left it: open to all, with tokens in clear and a job in the queue."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from explorer.home import make_private
from tests.environment import tool, wait_for
from tests.product import command, environment, serving
from tests.samples import WIDGET

KEY = "0123456789abcdef" * 2 + "01234567"
OLDER_VERSION = """
import sys, zlib, django
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

settings.INSTALLED_APPS += ["rest_framework.authtoken"]
django.setup()
executor = MigrationExecutor(connection)
ours = {"explorer": "0003_index_parts", "access": "0001_initial"}
targets = dict(executor.loader.graph.leaf_nodes()) | ours
model = executor.migrate(list(targets.items())).apps.get_model
ada = model("auth.User").objects.create(username="ada", password="!salted")
model("authtoken.Token").objects.create(key=sys.argv[1], user_id=ada.pk)
model("explorer.Seeded").objects.create()
job = model("explorer.Job").objects.create(state="queued", source="queued")
text = sys.argv[2].encode()
uploads = model("explorer.Upload").objects
uploads.create(job_id=job.pk, name="a", size=len(text), content=zlib.compress(text))
print(job.pk)
"""


def modes(home):
    return {each.stat().st_mode & 0o077 for each in (home, *home.glob("catalog.sqlite3"))}


def test_tokens_and_queued_jobs_outlive_the_upgrade(tmp_path, database):
    variables = database | {"CRD_EXPLORER_LOGIN": 1}
    older = environment(tmp_path, DJANGO_SETTINGS_MODULE="explorer.settings", **variables)
    job = subprocess.check_output([sys.executable, "-c", OLDER_VERSION, KEY, WIDGET], env=older)
    for each in (tmp_path, *tmp_path.iterdir()):
        each.chmod(0o755)

    command(tmp_path, "sources", check=True, **database)
    assert modes(tmp_path) == {0}
    assert not any(KEY.encode() in each.read_bytes() for each in tmp_path.iterdir())

    with serving(tmp_path, **variables) as site:

        def result():
            with closing(HTTPConnection(urlsplit(site.url).netloc)) as connection:
                path = f"/api/v1/jobs/{job.decode().strip()}/"
                connection.request("GET", path, headers={"Authorization": f"Bearer {KEY}"})
                return json.load(connection.getresponse())["result"]

        assert wait_for(result, "the job")["kinds"] == 2
    if not database:
        assert sources_in_a_copy(tmp_path) == [("queued",)]


def sources_in_a_copy(home):
    with closing(sqlite3.connect(shutil.copy(home / "catalog.sqlite3", home / "copy"))) as copy:
        return copy.execute("SELECT name FROM explorer_source").fetchall()


def test_a_new_home_is_private_and_its_one_file_is_whole_after_a_command(tmp_path):
    home = tmp_path / "new"
    command(home, "import", "-", "--name", "widgets", stdin=WIDGET, check=True)
    assert modes(home) == {0}
    assert sources_in_a_copy(home) == [("widgets",)]


def test_a_home_that_holds_other_files_keeps_its_mode_and_theirs(tmp_path):
    paths = [tmp_path, tmp_path / "notes.txt", tmp_path / "catalog.sqlite3"]
    for path in paths:
        path.touch()
        path.chmod(0o755)
    make_private(tmp_path)
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o755, 0o755, 0o700]


def test_kubeconform_reads_schemas_from_a_server_with_login(new_home):
    kubeconform, home = tool("kubeconform"), new_home()
    command(home, "import", "-", "--name", "demo", stdin=WIDGET, check=True)
    command(home, "user", "add", "ada", "--password-stdin", stdin="correct horse", check=True)
    path = command(home, "token", "schema-url", "ada", "demo", check=True).stdout.strip()
    manifest = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: 1\n"
    with serving(home, worker=False, CRD_EXPLORER_LOGIN=1) as site:
        arguments = [kubeconform, "-output", "json", "-schema-location", site.url + path]
        done = subprocess.run(arguments, input=manifest, capture_output=True, text=True)
    assert json.loads(done.stdout)["resources"][0]["status"] == "statusInvalid", done.stdout
