import pytest

from schemas.reports import findings_in
from tests.review.projects import COMMITTED, SIZE, UNSETTABLE, kubebuilder, sample, types
from tests.services import test_check, test_dry_run, test_merge, test_preview

CRD = kubebuilder(SIZE + UNSETTABLE)[COMMITTED]
IGNORING = CRD.replace("minimum: 5", "minimum: 5  # crd-explorer:ignore no-valid-value")
MARKED = f"\t// +crd-explorer:ignore=no-valid-value\n{UNSETTABLE}"
PRUNED = {"a.yaml": sample() + "  more: 1  # crd-explorer:ignore field-pruned\n"}


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("job", "case"),
    [
        (test_check.JOB, {"files": {"crd.yaml": IGNORING}}),
        (test_preview.JOB, {"files": {"types.go": types(MARKED)}}),
        (test_dry_run.JOB, {"files": PRUNED, "schema": {"crd.yaml": CRD}, "strict": False}),
    ],
)
def test_a_comment_ignores_on_every_face(job, case):
    assert len(job.assert_one_answer(case)["ignored"]) == 1


def deployment(comment):
    pod = "containers: [{name: a, image: a}]\n      nodeSelector:\n        beta.kubernetes.io/os: x"
    return (
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec:\n"
        "  selector: {matchLabels: {a: b}}\n  template:\n    metadata: {labels: {a: b}}\n"
        f"    spec:\n      {pod}  # {comment}\n"
    )


@pytest.mark.django_db
@pytest.mark.parametrize("in_steps", [False, True])
def test_a_comment_ignores_on_the_merge_pages(in_steps):
    def case(comment):
        files = {"new.yaml": deployment(comment)}
        if in_steps:
            return {"steps": [{"manager": "flux", "object": files}]}
        base = deployment("").partition("      nodeSelector")[0]
        return {"base": {"base.yaml": base}, "patch": files, "engine": ["apply"]}

    words = "names the deprecated node label"
    (found,) = (x for x in findings_in(test_merge.JOB.by_api(case(""))) if words in x["message"])
    assert words in test_merge.JOB.by_page(case(""))
    ignoring = case(f"crd-explorer:ignore {found['code']}")
    assert len(test_merge.JOB.assert_one_answer(ignoring)["ignored"]) == 1
    assert words not in test_merge.JOB.by_page(ignoring)
    page = test_merge.JOB.by_page(case("crd-explorer:ignore nonsense"))
    assert page.count("There is no code nonsense") == 2  # For the editor, and for people.
