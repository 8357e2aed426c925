import json
import re
import shlex
import subprocess
from collections import Counter

import pytest

from explorer.cli.main import cli
from scripts.findings_doc import codes_by_area, page
from tests.environment import ROOT, tool
from tests.product import serving

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_findings_page_is_current_and_no_two_codes_share_a_name():
    assert read("docs/findings.md") == page(), "run `make docs`"
    names = Counter(code.name for codes in codes_by_area().values() for code in codes)
    assert [name for name, count in names.items() if count > 1] == []


def test_every_setting_and_command_is_documented():
    source = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("explorer/**/*.py"))
    settings = set(re.findall(r"CRD_EXPLORER_[A-Z_]+", source))
    assert settings == set(re.findall(r"^\| `(CRD_EXPLORER_\w+)", read("docs/running.md"), re.M))
    commands = read("docs/command.md").partition("\n## ")[0]
    assert set(cli.list_commands(None)) == set(re.findall(r"^\| `([a-z-]+)", commands, re.M))


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    links = re.findall(r"\]\((?!https?:|#)([\w./-]+\.(?:md|png))", file.read_text(encoding="utf-8"))
    assert [link for link in links if not (file.parent / link).exists()] == []
    assert file.name == "README.md" or f"(docs/{file.name})" in read("README.md")


def test_the_api_pages_requests_run(tmp_path):
    requests = re.findall(r"^curl (.*)", read("docs/api.md"), re.M)
    assert requests
    with serving(tmp_path) as site:
        for line in requests:
            arguments = shlex.split(line.replace("http://127.0.0.1:8000", site.url))
            curl = [tool("curl"), "--silent", "--fail", "--noproxy", "*", *arguments]
            assert json.loads(subprocess.check_output(curl, cwd=ROOT))
