"""The Merge pages: each tool's result side by side, and a sequence of managers."""

from collections.abc import Callable
from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from explorer.catalog.kinds import current_kinds, kind_json, with_release
from explorer.catalog.lookup import CATALOG
from explorer.parameters.objects import MergeParameters
from explorer.services import merge as service
from explorer.services.ignoring import heeding_comments
from explorer.services.kubernetes import ReleasesRequest
from explorer.services.merge import Merged, MergeRequest
from explorer.web.base import (
    Context,
    by_severity,
    editor_page,
    editor_result,
    findings_and_notes,
    options_apart,
    page,
)
from explorer.web.defaults import folds
from explorer.web.overlays import losses_context
from schemas import paths
from schemas.apiserver.codes import SCHEMA_UNUSED
from schemas.apiserver.origins import StoredKind, origin_of
from schemas.builtin.resources import is_builtin
from schemas.documents import Pointer, decode, read_documents, write_yaml, write_yaml_documents
from schemas.dry_run.files import documents_in
from schemas.findings import Finding, has_errors
from schemas.index.fields import Field
from schemas.index.server_rules import packaged_release
from schemas.json_types import JsonObject, JsonValue, mapping, mappings
from schemas.merge.account import Account
from schemas.merge.codes import DATA_LOST
from schemas.merge.engines import ENGINES
from schemas.merge.inputs import title_of
from schemas.merge.listing import Line, listing
from schemas.merge.managers import StepResult, Steps
from schemas.merge.pairing import Difference, difference
from schemas.merge.results import Result
from schemas.model import Kind
from schemas.project_file.codes import IGNORE_IDLE
from schemas.reports import finding_key, findings_in

Linker = Callable[[Field], Context]

_TONES = ("error", "warning", "good", "muted")


@require_safe
@page
def merge(request: HttpRequest) -> HttpResponse:
    examples = _examples("merge/examples.yaml")
    return editor_page(request, "merge/page.html", examples=examples, **options_apart(MergeRequest))


@require_safe
@page
def managers(request: HttpRequest) -> HttpResponse:
    examples = _examples("merge/manager_examples.yaml")
    return editor_page(
        request, "merge/managers.html", examples=examples, **options_apart(ReleasesRequest)
    )


@require_safe
@page
def overlays(request: HttpRequest) -> HttpResponse:
    examples = _examples("merge/overlay_examples.yaml")
    return editor_page(
        request, "merge/overlays.html", examples=examples, source_label="Schemas from"
    )


def _examples(template: str) -> JsonObject:
    return mapping(read_documents(str(render_to_string(template)), template)[0].value)


@editor_result
def result(request: HttpRequest, state: JsonObject) -> tuple[str, Context]:
    asked = MergeParameters.of_page(state).request()
    answer = service.merge(asked, CATALOG, skip_bad_keys=True)
    if not isinstance(answer, Merged):
        return "merge/losses.html", losses_context(
            heeding_comments(answer.to_json(), "merge", asked)
        )
    if isinstance(merged := answer.run, Steps):
        return "merge/steps.html", _steps(merged, answer, _heeded(answer, asked))
    examples = _examples("merge/examples.yaml").values()
    if state.get("schema") in [{"schema.yaml": mapping(each).get("schema")} for each in examples]:
        # Who pastes an object over an example's never meant its schema to be used.
        account = merged.account
        account.findings = [each for each in account.findings if each.code is not SCHEMA_UNUSED]
    told = _heeded(answer, asked)
    links = {kind: _linker(kind, asked) for kind in (None, *merged.account.kinds)}
    results = sorted(
        zip(merged.results, answer.standings, strict=True), key=lambda x: not x[0].applies
    )
    cards = [
        _card(each, links[each.subject.kind], bool(merged.subjects[1:]))
        | {"releases": each.applies and standing.to_json()["releases"]}
        for each, standing in results
    ]
    carried = _export_state(merged.account.kinds, asked)
    return "merge/result.html", _context(told, merged.account, cards, carried=carried)


def _heeded(answer: Merged, asked: MergeRequest) -> JsonObject:
    """The job's JSON less what comments ignore, which the run's own findings then lose too."""
    told, run = heeding_comments(answer.to_json(), "merge", asked), answer.run
    if ignored := set(map(finding_key, mappings(told.get("ignored")))):
        for findings in (run.account.findings, *(each.findings for each in run.results)):
            findings[:] = [x for x in findings if finding_key(x.to_json()) not in ignored]
    return told


def _context(
    answer: JsonObject, account: Account, cards: list[Context], **outcome: object
) -> Context:
    """Nothing is green unless all of the input was read and judged."""
    is_sound = bool(mapping(answer["coverage"])["complete"]) and not has_errors(account.findings)
    for number, card in enumerate(cards, 1):
        card["id"] = f"result-{number}"
        if card["tone"] == "good" and not is_sound:
            card["tone"] = "muted"
    idle = (x for x in mappings(answer["findings"]) if x["code"] == IGNORE_IDLE.name)
    return {
        "findings": by_severity([*(each.to_json() for each in account.findings), *idle]),
        "coverage": answer["coverage"],
        **{key: answer[key] for key in ("kubernetes", "releases", "shown_release")},
        "answer": answer,
        "cards": cards,
        "leads": sorted(cards, key=lambda card: _TONES.index(card["tone"])),
        "outcome": {"findings": findings_in(answer), **outcome},
    }


def _tone(findings: list[Finding], is_notable: bool) -> str:
    is_warned = any(each.severity == "warning" for each in findings)
    return "error" if has_errors(findings) else "warning" if is_warned or is_notable else "good"


def _export_state(kinds: list[Kind], asked: MergeRequest) -> Context:
    """What the Export page needs to make its file from the very schemas that were used here."""
    sources = list(dict.fromkeys(kind.release for kind in kinds if isinstance(kind, StoredKind)))
    files = {each.name: decode(each.read(), each.name) for each in asked.schema}
    if not any(_is_pasted(kind, asked) for kind in kinds):
        files = {}
    # CRDs in base.yaml.
    others = {
        id(kind.document): kind.document
        for kind in kinds
        if not (_is_pasted(kind, asked) or origin_of(kind) in sources or packaged_release(kind))
    }
    if others:
        files["crds.yaml"] = write_yaml_documents(others.values())
    kubernetes = [str(each) for each in asked.releases if asked.kubernetes]
    return {
        "source": sources,
        "schema": files,
        "merge_key": asked.merge_key,
        "kubernetes": kubernetes,
    }


def _is_pasted(kind: Kind, asked: MergeRequest) -> bool:
    return not isinstance(kind, StoredKind) and any(kind.file == x.name for x in asked.schema)


def _linker(kind: Kind | None, asked: MergeRequest) -> Linker:
    """Where to see a field: at its line in the pasted schema, or on its page in the catalog."""
    if kind and _is_pasted(kind, asked):
        documents = documents_in(asked.schema, [])
        home = next((each for each in documents if each.line == kind.line), None)
        return lambda field: {"file": kind.file, "line": home and home.line_of(*_pointer(field))}
    if not isinstance(kind, StoredKind):
        return lambda field: {}
    rows = current_kinds([kind.release], kind.name).filter(group=kind.group, version=kind.version)
    row = with_release(rows).first()
    return lambda field: {"page": kind_json(row) | {"path": field.path}} if row else {}


def _pointer(field: Field) -> Pointer:
    if field.parent is None:
        return field.kind.pointer
    keyword = paths.ELEMENT_KEYWORDS.get(field.name)
    return *_pointer(field.parent), *((keyword,) if keyword else ("properties", field.name))


def _card(result: Result, link: Linker, names_object: bool) -> Context:
    causes = []
    for (why, _), group in groupby(result.losses, lambda loss: (loss.why, loss.replaced)):
        losses = list(group)
        cause: Context = {"why": why, "paths": [loss.path for loss in losses]}
        field = losses[0].field
        causes.append(cause | {"field": field.to_json(), **link(field)} if field else cause)
    title = ENGINES[result.engine]
    # The causes say what that finding says, with the markers.
    return {
        **findings_and_notes(x.to_json() for x in result.findings if x.code is not DATA_LOST),
        "title": f"{title_of(result.subject.manifest)}: {title}" if names_object else title,
        "verdict": result.outcome,
        "tone": _tone(result.findings, bool(result.losses)) if result.applies else "muted",
        "detail": result.reason,
        "lines": _with_folds(result.lines(), result.subject.kind),
        "engine": result.engine,
        "causes": causes,
        "sent": result.sent and write_yaml(result.sent["patch"]),
    }


def _with_folds(lines: list[Line], kind: Kind | None) -> list[Context]:
    """A built-in kind's defaults fold away, and the line above them says how many they are."""
    shown: list[Context] = [{**vars(line)} for line in lines]
    starts = [number for number, line in enumerate(lines, 1) if line.note == "default"]
    for fold in folds([x.text for x in lines], starts) if kind and is_builtin(kind) else ():
        inside = slice(fold.first - 1, fold.last)
        if all(line.mark != "lost" for line in lines[inside]):
            shown[fold.first - 2]["folds"] = fold.defaults
            for line in shown[inside]:
                line["is_folded"] = True
    return shown


def _steps(steps: Steps, answer: Merged, told: JsonObject) -> Context:
    cards, stored = [], None
    for number, each in enumerate(steps.results, 1):
        cards.append(_step_card(f"{number}. {each.title}", each, stored, steps.root))
        cards[-1]["releases"] = answer.standings[number - 1].to_json()["releases"]
        stored = each.outcome.object or stored
    return _context(told, steps.account, cards) | {"leads": cards}


def _step_card(title: str, result: StepResult, before: JsonValue, root: Field) -> Context:
    outcome, lines = result.outcome, []
    if outcome.object is not None:
        changes = difference(before, outcome.object, root, "apply") if before else Difference()
        owners = {at: ", ".join(names) for at, names in outcome.owners.items()}
        lines = listing(
            outcome.object, changes, dict.fromkeys(outcome.defaulted, "default") | owners
        )
    return {
        **findings_and_notes(each.to_json() for each in result.findings),
        "title": title,
        "verdict": result.verdict,
        "tone": _tone(result.findings, bool(outcome.removed or outcome.taken)),
        "detail": result.reason,
        "lines": _with_folds(lines, root.kind),
        "changes": result.changes,
    }
