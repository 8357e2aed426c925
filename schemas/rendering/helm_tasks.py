"""Builds of local charts, with their own values or with those of a HelmRelease.

Upstream: github.com/fluxcd/helm-controller
"""

from __future__ import annotations

import base64
import hashlib
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

import orjson

from schemas.apiserver import served
from schemas.apiserver.codes import VERSION_DEPRECATED
from schemas.apiserver.release import Release
from schemas.documents import write_yaml
from schemas.documents.yaml_reader import split_documents
from schemas.findings import Finding
from schemas.rendering import codes
from schemas.rendering.charts import CHART_FILE, Chart
from schemas.rendering.disk import names_of
from schemas.rendering.helm_origins import HelmOrigin, Template
from schemas.rendering.located import Located, Place
from schemas.rendering.secrets import secrets_in, without_input, without_secrets
from schemas.rendering.tasks import Job, Origin, Task

_COPY = "chart"
_DEFAULT_NAME = "release-name"
_LONGEST_NAME = 53
_CHARACTERS = 600
_SOURCE = re.compile(r"\A(?:---\n)?# Source: (.*)\n")
_POSITION = re.compile(r"([^\s(:\"]+/templates/[^\s:)\"]+)(?::(\d+))?")
_SCHEMA_PATH = re.compile(r"- at '/([^']+)': ")
# What `required` and `fail` give, and values that break the chart's own schema by being absent.
_WANTS_VALUES = re.compile(r"execution error at|missing propert|is required")

# Finds a ConfigMap or a Secret by kind and name.
Lookup = Callable[[str, str], Located | None]


@dataclass
class Settings:
    """How a chart is installed."""

    name: str = _DEFAULT_NAME
    namespace: str = "default"
    # Files that stand in for the chart's values.yaml.
    defaults: list[Located] = field(default_factory=list)
    values: list[Located] = field(default_factory=list)
    # As `--set` takes them.
    assignments: list[str] = field(default_factory=list)
    # The values that Secrets gave.
    secrets: set[str] = field(default_factory=set)
    # Whether these are all the values that it is installed with.
    is_whole: bool = False
    findings: list[Finding] = field(default_factory=list)


@dataclass(eq=False, kw_only=True)
class HelmTask(Task):
    chart: Chart
    settings: Settings

    def _template(self, source: str) -> Template:
        return Template(self.chart, source, [*self.settings.defaults, *self.settings.values])

    def objects(self, output: str) -> Iterator[tuple[str, Origin]]:
        template, source = cache(self._template), ""
        for _, chunk in split_documents(output):
            # Of the documents in a file of crds/, only the first is marked.
            if marked := _SOURCE.match(chunk):
                source, chunk = marked[1], chunk[marked.end() :]
            content = chunk.removeprefix("---\n")
            yield content, HelmOrigin(template(source), content, self.settings.secrets)

    def refusal(self, error: str) -> list[Finding]:
        if any(each.code is codes.DEPENDENCY_MISSING for each in self.findings):
            return []
        error = error.partition("Error: ")[2] or error
        given = [self.chart.written("values.yaml"), *self.settings.defaults, *self.settings.values]
        secrets = self.settings.secrets.union(*(secrets_in(each.value) for each in given))
        said = without_secrets(error.partition("Use --debug")[0], secrets)
        said = without_input(said)[:_CHARACTERS]
        place = _refused_value(given, error) or self.place
        # The last with a line is the innermost. An error in the YAML has no line in the template.
        for source, line in sorted(_POSITION.findall(error), key=lambda each: bool(each[1]))[-1:]:
            place = self._template(source).place
            if not place.file.endswith(CHART_FILE):
                place = Place(place.file, int(line) if line else None)
        is_short = _WANTS_VALUES.search(error) and not self.settings.is_whole
        return [
            place.finding(codes.VALUES_NEEDED if is_short else codes.FAILED, f"helm says: {said}")
        ]


def _refused_value(given: list[Located], error: str) -> Place | None:
    """Where the strongest values have what the chart's values.schema.json refuses."""
    for path in _SCHEMA_PATH.findall(error)[:1]:
        steps = [int(each) if each.isdigit() else each for each in path.split("/")]
        found = (each.at(*steps) for each in reversed(given))
        return next((each.place for each in found if each.value is not None), None)
    return None


def chart_task(
    chart: Chart, release: Release, settings: Settings, owner: Located | None = None
) -> HelmTask:
    """Renders a chart where it is, or a copy if it needs dependencies or other defaults."""
    files, folder = {}, chart.folder
    missing = [each for one in chart.with_linked() for each in one.missing]
    if missing or chart.linked or settings.defaults:
        files = {f"{_COPY}/{name}": content for name, content in chart.copy().items()}
        folder = _COPY
    values = [write_yaml(each.value or {}).encode() for each in settings.defaults + settings.values]
    if settings.defaults:
        files[f"{_COPY}/values.yaml"] = values.pop(0)
    given = {f"values-{count}.yaml": content for count, content in enumerate(values)}
    arguments = (
        "--include-crds",
        f"--kube-version={release}.0",
        f"--api-versions={','.join(_api_versions(release))}",
        f"--namespace={settings.namespace}",
        *(f"--values={name}" for name in given),
        *(f"--set={each}" for each in settings.assignments),
        "--",
        settings.name,
        folder,
    )
    tree = chart.disk.tree
    title = posixpath.dirname(tree.name(f"{chart.folder}/{CHART_FILE}")) or "."
    defaults = (posixpath.normpath(each.place.file) for each in settings.defaults)
    return HelmTask(
        tool="helm",
        place=(owner or chart.written(CHART_FILE)).place,
        title=f"HelmRelease {owner.at('metadata', 'name').text}" if owner else title,
        consumed=names_of(tree, chart.paths_read()).union(defaults),
        job=Job("helm", arguments, tuple((files | given).items())),
        findings=[*map(_missing, missing), *settings.findings],
        chart=chart,
        settings=settings,
    )


def _missing(dependency: Located) -> Finding:
    message = f"{dependency.at('name').text} is not in charts/. Run `helm dependency build`."
    return dependency.place.finding(codes.DEPENDENCY_MISSING, message)


@cache
def _api_versions(release: Release) -> list[str]:
    """With no cluster helm knows no kind, so a chart that asks for one takes its oldest branch."""
    found: dict[str, None] = {}
    for name in orjson.loads(served.TABLE.read_bytes()):
        api_version, kind = name.split()
        problem = served.served_problem(api_version, kind, release)
        if not problem or problem.code is VERSION_DEPRECATED:
            found |= {api_version: None, f"{api_version}/{kind}": None}
    return list(found)


def release_settings(owner: Located, defaults: Sequence[Located], lookup: Lookup) -> Settings:
    """What a HelmRelease installs its chart with."""
    spec = owner.at("spec")
    target, name = spec.at("targetNamespace").text, owner.at("metadata", "name").text
    name = spec.at("releaseName").text or "-".join(filter(None, (target, name)))
    if len(name) > _LONGEST_NAME:
        name = f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    namespace = target or owner.at("metadata", "namespace").text or "default"
    settings = Settings(_DEFAULT_NAME if "${" in name else name, namespace, list(defaults))
    for entry in spec.at("valuesFrom").items():
        kind, name = entry.at("kind").text, entry.at("name").text
        held = _held(lookup(kind, name), entry.at("valuesKey").text or "values.yaml")
        if held and kind == "Secret":
            parts = [held] if entry.at("targetPath").text else held.inline()
            settings.secrets.update(secrets_in([each.value for each in parts], is_secret=True))
        if held and (path := entry.at("targetPath").text):
            settings.assignments.append(f"{path}={held.text}")
        elif held:
            settings.values += held.inline()[:1]
        else:
            message = f"The values in the {kind} {name} are not among the files, or are encrypted."
            settings.findings.append(entry.place.finding(codes.PARTIAL, message))
    settings.values.append(spec.at("values"))
    settings.is_whole = not settings.findings and "${" not in str(spec.value)
    if (renderers := spec.at("postRenderers")).value:
        settings.findings.append(
            renderers.place.finding(codes.PARTIAL, "`postRenderers` are not run.")
        )
    return settings


def _held(holder: Located | None, key: str) -> Located | None:
    if holder is None or holder.at("sops").value:
        return None
    plain, data = holder.at("stringData", key), holder.at("data", key)
    if holder.at("kind").value == "Secret" and not plain.text:
        with suppress(ValueError):
            plain = Located(base64.b64decode(data.text).decode(), data.place_of)
    found = plain if holder.at("kind").value == "Secret" else data
    return found if found.text and "ENC[" not in found.text else None
