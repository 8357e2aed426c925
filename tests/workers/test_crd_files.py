import pytest

from schemas import limits
from schemas.documents import ParseBudget, read_many
from schemas.loaders import load
from tests.samples import inputs
from tests.workers.sample import large_crd

GIZMO = large_crd("Gizmo")


def loaded(wanted, **files):
    found = load(inputs({f"{name}.yaml": text for name, text in files.items()}), wanted=wanted)
    return [kind.name for kind in found.kinds], [each.message for each in found.findings]


def test_a_large_crd_that_no_object_needs_is_not_parsed_and_the_answer_says_so():
    note = "Not parsed, as no object is of their kinds: b.yaml."
    assert loaded({"Gadget"}, a=large_crd(), b=GIZMO) == (["Gadget"], [note])
    assert loaded({"Gadget"}, b=GIZMO) == ([], [note])
    assert loaded(None, a=large_crd(), b=GIZMO) == (["Gadget", "Gizmo"], [])


@pytest.mark.parametrize(
    "gadget",
    [
        large_crd(),
        large_crd().replace("\n", "\r\n"),
        large_crd().replace("kind: Gadget", "kind: 'Gadget'"),
        large_crd().replace("  names:\n    kind: Gadget\n", "  names:\n# x\n    kind: Gadget\n"),
        large_crd().replace("\n  ", "\n   "),
        "kind: List\nitems:\n- " + large_crd().replace("\n", "\n  "),
    ],
    ids=["plain", "crlf", "quoted", "comment", "indent", "list"],
)
def test_a_wanted_crd_is_found_however_it_is_written(gadget):
    assert "Gadget" in loaded({"Gadget"}, both=f"# Two CRDs\n---\n{GIZMO}---\n{gadget}")[0]


def test_the_limit_on_aliases_holds_for_many_files_together(monkeypatch):
    monkeypatch.setattr(limits, "ALIASED_VALUES_PER_INPUT", 10)
    texts = [(f"{number}.yaml", "a: &a [1, 2, 3]\nb: *a\n") for number in range(4)]
    read = read_many(texts, ParseBudget())
    assert [len(each.documents) for each in read] == [1, 1, 0, 0]
    assert "over all the documents" in read[2].unread[0].message
