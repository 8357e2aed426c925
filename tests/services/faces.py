"""Puts one request to the command, the API and the page of a job."""

import html
import io
import json
import re
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from django.conf import settings
from django.test import Client

from explorer.cli.main import cli, run
from schemas.reports import findings_in


@dataclass
class Job:
    """A case is a dict of the request's fields as the API takes them, files as {name: text}."""

    request: type
    command: str
    route: str
    # The pages with the controls, and the address that their state is posted to.
    pages: tuple
    result: str
    # From the API's answer, texts that the page must show.
    shown: object
    # Fields that need the user's own machine.
    own_machine: set = field(default_factory=lambda: {"beside"})
    # For a field that a page's script sends under another of the API's names, that name.
    sent_as: dict = field(default_factory=dict)
    # For a field that the command takes in a form of its own: from its value to the words.
    words: dict = field(default_factory=dict)
    offers_sarif: bool = False

    def by_command(self, case):
        command = cli
        for name in self.command.split():
            command = command.get_command(None, name)
        parameters = {each.name: each for each in command.params}
        out = io.TextIOWrapper(io.BytesIO(), "utf-8")
        with TemporaryDirectory() as folder, chdir(folder):
            words = [*self.command.split(), "--json"]
            for name, value in case.items():
                own = self.words.get(name)
                words += own(value) if own else _words(parameters[name], value)
            with redirect_stdout(out), redirect_stderr(io.StringIO()):
                run(words)
        return json.loads(out.detach().getvalue())

    def by_api(self, case):
        return Client().post(f"/api/v1/{self.route}", case, "application/json").json()

    def by_page(self, case):
        reply = Client().post(self.result, {"state": json.dumps(case)})
        assert reply.status_code == 200, reply.content
        return reply.content.decode()

    def assert_one_answer(self, case):
        """Holds the three faces to one answer, and returns it."""
        answer = self.by_api(case)
        assert self.by_command(case) == answer
        page = self.by_page(case)
        if outcome := re.search(r'<script id="outcome"[^>]*>(.*?)</script>', page, re.DOTALL):
            on_page = json.loads(outcome[1]).get("findings")
            findings = findings_in(answer) if "coverage" in answer else answer["findings"]
            assert on_page is None or _told(on_page) == _told(findings)
        if "coverage" in answer and self.offers_sarif:
            log = Client().post(self.result, {"state": json.dumps(case), "format": "sarif"}).json()
            assert _results(log) == _results(self.by_api(case | {"format": "sarif"}))
        text = " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())
        expected = list(self.shown(answer))
        assert expected
        assert [each for each in expected if each not in text] == []
        return answer

    def assert_every_field_is_reachable(self, cases):
        """Each field changes the answer to one of the cases, and has a control on a page."""
        names = set(self.request.field_names()) - self.own_machine
        idle = {name for name in names if not any(self._changes(case, name) for case in cases)}
        assert idle == set(), "No case shows that these fields reach the job."
        controls = "".join(map(_controls, self.pages))
        sent = {self.sent_as.get(name, name) for name in names}
        absent = {name for name in sent if not re.search(_control(name), controls)}
        assert absent == set(), "No page has a control for these fields."

    def _changes(self, case, name):
        without = {key: value for key, value in case.items() if key != name}
        return name in case and self.by_api(case) != self.by_api(without)


def written(files):
    """Writes {name: text} in the working folder, and returns the names."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return list(files)


def _words(parameter, value):
    if isinstance(value, bool):
        return parameter.opts[:1] if value else parameter.secondary_opts[:1]
    values = written(value) if isinstance(value, dict) else value
    values = values if isinstance(values, list) else [str(values)]
    if isinstance(parameter, click.Argument):
        return values
    flag = parameter.opts[0]
    return [flag, *values] if parameter.nargs > 1 else [f"{flag}={each}" for each in values]


def _results(sarif):
    return sorted(map(json.dumps, sarif["runs"][0]["results"]))


def _told(findings):
    return sorted((each["code"], each["message"], each["line"] or 0) for each in findings)


def _controls(address):
    """A page and its own scripts."""
    page = Client().get(address).content.decode()
    scripts = re.findall(r'<script type="module" src="/static/((?!base/)[^"]+)"', page)
    scripts += ["editor/options.js"] if 'id="source"' in page else []
    folder = Path(settings.STATICFILES_DIRS[0])
    main = page[page.index("<main") :]
    return re.sub(r"<script.*?</script>", "", main, flags=re.DOTALL) + "".join(
        (folder / name).read_text() for name in scripts
    )


def _control(name):
    """A form's field, a link's parameter, or a key of the state that a script sends."""
    return rf'name="{name}"|[?&;]{name}=|[{{,]\s*{name}(:|,| }})'
