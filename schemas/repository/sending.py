"""Tries the documents that SOPS or Flux change before they are sent, among all the others."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document
from schemas.dry_run.manifests import Manifest, manifests_in
from schemas.dry_run.outcome import Outcome
from schemas.json_types import JsonValue
from schemas.problems import Problem
from schemas.repository import codes
from schemas.repository.alone import Run, tried_alone
from schemas.repository.filling import Filled, Variables, filled, is_encrypted, put
from schemas.repository.reading import Contents
from schemas.repository.unknown_values import settled
from schemas.repository.variables import MOST_SETS, FluxVariables


class Sender:
    """Tries all documents together, and then again each object that needs it."""

    def __init__(self, documents: Sequence[Document], contents: Contents, run: Run) -> None:
        self._documents, self._run = documents, run
        has_variables = any("${" in each.text for each in documents)
        self._flux = FluxVariables(contents) if has_variables else None
        # By the id of a document as it is first tried: its objects, each with its readings.
        self._readings: dict[int, list[tuple[Manifest, list[Filled]]]] = {}

    def outcomes(self) -> list[Outcome]:
        sent = list(map(self._as_first_sent, self._documents))
        outcomes: list[Outcome] = []
        for key, group in groupby(self._run(sent), lambda each: id(each.document)):
            found = list(group)
            if key in self._readings:
                pairs = zip(self._readings[key], found, strict=True)
                found = [self._of_readings(*pair, first) for pair, first in pairs]
            elif "${" in found[0].document.text and any(each.refused for each in found):
                objects = zip(manifests_in([found[0].document]), found, strict=True)
                found = [self._unexplained(*each) for each in objects]
            outcomes += found
        return outcomes

    def _as_first_sent(self, document: Document) -> Document:
        sets = self._flux.of(document) if self._flux and "${" in document.text else []
        if not (any(sets) or is_encrypted(document.value)):
            return document
        readings = [(each, _distinct(each, sets or [None])) for each in manifests_in([document])]
        value = document.value
        for manifest, (first, *_) in readings:
            value = put(value, manifest.base, first.value)
        sent = replace(document, value=value)
        self._readings[id(sent)] = readings
        return sent

    def _of_readings(self, manifest: Manifest, readings: list[Filled], first: Outcome) -> Outcome:
        """One outcome, with the findings of all. The object shown is the first that is refused."""
        each = [self._settled(manifest, readings[0], first)]
        each += (self._settled(manifest, x, None) for x in readings[1:])
        return replace(
            next((one for one in each if one.refused), each[0]),
            findings=tuple(dict.fromkeys(x for one in each for x in one.findings)),
            unknown=tuple(dict.fromkeys(x for one in each for x in one.unknown)),
        )

    def _unexplained(self, manifest: Manifest, as_written: Outcome) -> Outcome:
        """Where no Flux Kustomization is in sight, text that the server takes is just text."""
        if not as_written.refused or (self._flux and self._flux.of(manifest.document)):
            return as_written
        reading = filled(manifest, Variables())
        if reading.value == manifest.value:
            return as_written
        outcome = self._settled(manifest, reading, None)
        before, after = (
            [x for x in each.findings if x.severity == "error"] for each in (as_written, outcome)
        )
        # A message does not show a Secret's value.
        is_mended = any("${" in x.message or x.path in outcome.unknown for x in before)
        if not (is_mended or len(after) < len(before)):
            return as_written
        message = (
            "As it is written, the object is refused, and no Flux Kustomization here fills in its "
            "${VARIABLE}. If something else does, give --allow-variables."
        )
        at = next(iter(reading.unknown), ())
        note = replace(
            manifest.finding(Problem(codes.VARIABLE_UNEXPLAINED, message, at)), path=None
        )
        if not (self._flux and self._flux.is_in_use):
            return replace(as_written, findings=(*as_written.findings, note))
        others = (each for each in outcome.findings if each.code is not codes.VALUE_UNKNOWN)
        return replace(outcome, findings=(*others, note), is_guessed=True)

    def _settled(self, manifest: Manifest, reading: Filled, first: Outcome | None) -> Outcome:
        def trial(value: JsonValue) -> Outcome:
            return tried_alone(manifest, value, self._run)

        return settled(manifest, reading, first or trial(reading.value), trial)


def _distinct(manifest: Manifest, sets: list[Variables | None]) -> list[Filled]:
    readings: list[Filled] = []
    for variables in sets:
        reading = filled(manifest, variables)
        if any(each.value == reading.value for each in readings):
            continue
        if len(readings) == MOST_SETS:
            message = f"Its variables are filled in over {MOST_SETS} ways. The rest were not tried."
            readings[0].problems.append(Problem(LIMIT_EXCEEDED, message))
            break
        readings.append(reading)
    return readings
