import pytest

from schemas.coverage import Basis, SchemaUse, concluded, coverage_in_words
from schemas.findings import Code, passes

BASIS = Basis(["a.yaml", "b.yaml"], [SchemaUse("A", "a/v1", "crd.yaml")] * 2, ["kustomize 5.8"])


def with_gap(gap):
    finding = Code("a", "warning", "", gap=gap).at("Why.", file="b.yaml")
    return finding, concluded({"results": [{"findings": [finding.to_json()]}]}, BASIS)


@pytest.mark.parametrize(
    ("gap", "passed"),
    [("unread", False), ("unjudged", False), ("skipped", True), ("unchecked", True)],
)
def test_a_pass_follows_from_what_was_left_out(gap, passed):
    finding, result = with_gap(gap)
    assert (result["passed"], result["coverage"]["complete"], passes([finding])) == (passed,) * 3
    assert [each["code"] for each in result["findings"]] == ([] if passed else ["incomplete"])
    assert [entry["message"] for entry in result["coverage"][gap]] == ["Why."]


def test_the_account_in_one_line():
    assert coverage_in_words(with_gap("unread")[1]["coverage"]) == (
        "Read a.yaml. Schemas from crd.yaml. Answers as kustomize 5.8. 1 part was not read."
    )
