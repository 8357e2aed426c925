import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.environment import tool
from tests.product import EXECUTABLE, command, environment
from tests.samples import WIDGET


def test_users_and_tokens(tmp_path):
    def run(line, password=None):
        done = command(tmp_path, *line.split(), "--json", stdin=password)
        return json.loads(done.stdout) | {"status": done.returncode}

    weak = run("user add ada --password-stdin", "12345\n")
    assert (weak["status"], weak["findings"][0]["code"]) == (2, "account-refused")
    assert run("user add ada --password-stdin", "correct horse\r\n")["status"] == 0
    assert "already exists" in str(run("user add ada --password-stdin", "correct horse"))
    assert len(run("token create ada")["token"]) == 40
    assert run("user list")["results"] == [{"name": "ada", "signed_in_at": None, "has_token": True}]
    assert run("token revoke ada")["revoked"]
    run("token create ada")
    run("user password ada --password-stdin", "battery staple")
    assert not run("user list")["results"][0]["has_token"]
    assert run("user remove ada")["status"] == 0
    assert run("user password ada --password-stdin", "battery staple")["status"] == 2


@pytest.mark.parametrize("login", ["0", "1"])
def test_catalog_commands_create_no_tables_for_login(tmp_path, login):
    command(tmp_path, "sources", check=True, CRD_EXPLORER_LOGIN=login)
    with closing(sqlite3.connect(tmp_path / "catalog.sqlite3")) as database:
        assert set(database.execute("SELECT app FROM django_migrations")) == {("explorer",)}


@pytest.mark.parametrize("name", ["LOGIN", "READS", "TLS", "RATE_LIMIT", "PROXY", "OPEN"])
def test_a_misspelt_setting_stops_the_server(tmp_path, name):
    done = command(tmp_path, "serve", "--port", "0", **{f"CRD_EXPLORER_{name}": "ture"})
    assert (done.returncode, f"CRD_EXPLORER_{name} is 'ture'" in done.stderr) == (2, True)


# Each loads the script and prints what the shell would offer for the line in $LINE. zsh offers
# only inside its line editor, so there the editor's two functions are replaced.
SHELLS = {
    "bash": """eval "$(crd-explorer completion bash)"; COMP_WORDS=($LINE)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _crd_explorer
        if [ -z "$COMPREPLY" ] && complete -p crd-explorer | grep -q -- '-o default'
        then compgen -f -- "${COMP_WORDS[COMP_CWORD]}"; else printf '%s\n' "${COMPREPLY[@]}"; fi""",
    "zsh": """autoload compinit; compinit -u -D; eval "$(crd-explorer completion zsh)"
        _describe() { print -l ${${(P)2}%%:*} }; _files() { print -l $words[-1]* }
        words=(${=LINE}); CURRENT=$#words; $_comps[crd-explorer]""",
    "fish": "crd-explorer completion fish | source; complete --do-complete $LINE | cut -f1",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "widget.yaml").write_text(WIDGET, encoding="utf-8")
    command(folder, "import", "widget.yaml", "--name", "gadgets", cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("shell", SHELLS)
def test_completion(project, shell):
    path = f"{EXECUTABLE.parent}{os.pathsep}{os.environ['PATH']}"
    for line, offered in {
        "dry": "dry-run",
        "check --format sa": "sarif",
        "check wid": "widget.yaml",
        "fields --source ga": "gadgets",
    }.items():
        variables = environment(project, PATH=path, HOME=project, LINE=f"crd-explorer {line}")
        output = subprocess.check_output(
            [tool(shell), "-c", SHELLS[shell]], env=variables, cwd=project, text=True
        )
        assert output.split() == [offered]
