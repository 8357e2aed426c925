"""Written sequences of writes. Unit tests hold their results, and a real server confirms them."""

from pathlib import Path

from schemas.documents import read_documents
from schemas.loaders import default_kinds
from schemas.merge.apply.steps import Step
from schemas.merge.running import applied_in_turn
from tests.samples import loaded

FIXTURES = Path(__file__).with_name("fixtures")


def _read(name):
    return read_documents((FIXTURES / name).read_text(encoding="utf-8"), name)[0].value


GADGET_CRD = _read("gadget.yaml")
(GADGET,) = loaded(GADGET_CRD).kinds
STORIES = _read("stories.yaml")


def builtin(name):
    return next(kind for kind in default_kinds() if kind.name == name)


def manifest(kind, body, name="one"):
    head = {"apiVersion": kind.api_version, "kind": kind.name}
    return head | body | {"metadata": {"name": name} | body.get("metadata", {})}


def kind_and_steps(story):
    kind = builtin(story[0]["kind"]) if "kind" in story[0] else GADGET
    steps = []
    for told in story:
        (verb,) = told.keys() & {"applies", "forces", "updates"}
        operation = "update" if verb == "updates" else "apply"
        steps.append(Step(told[verb], manifest(kind, told["with"]), verb == "forces", operation))
    return kind, steps


def two_file_apply(base, patch, kind):
    return next(applied_in_turn(base, [patch], kind))
