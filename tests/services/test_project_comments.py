import pytest

from tests.review.projects import COMMITTED, SIZE, UNSETTABLE, kubebuilder, sample, types
from tests.services import test_check, test_dry_run, test_preview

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
