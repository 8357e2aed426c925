from copy import deepcopy

import pytest

from schemas.check.crds import check_crd, check_files
from schemas.documents import Document
from tests.apiserver.crd.legacy_cases import GADGET, MENDED, OBJECT, WITH_WEBHOOK, beta
from tests.samples import PRESERVE, codes, inputs


def checked(made):
    return check_crd(Document(made, "crd.yaml"))


def schema_of(verdict):
    return verdict.converted["spec"]["versions"][0]["schema"]["openAPIV3Schema"]


def test_it_is_refused_and_says_what_begins_to_be_pruned():
    (verdict,) = check_files(inputs({"crd.yaml": GADGET})).results
    assert not verdict.accepted
    assert codes(verdict.findings)[:2] == ["crd-api-version", "pruning-begins"]
    pruned = [(x.path, x.line) for x in verdict.findings if x.code.name == "pruning-begins"]
    assert pruned == [(".", 14), ("status", 15), ("spec.values", 20)]
    assert checked(verdict.converted).findings == []
    spec = verdict.converted["spec"]
    assert spec["scope"] == "Namespaced"
    assert spec["versions"][0]["subresources"] == {"status": {}}
    assert spec["versions"][0]["additionalPrinterColumns"][0]["jsonPath"] == ".spec.size"


@pytest.mark.parametrize("name", MENDED)
def test_what_is_mechanical_is_mended(name):
    written, mended = MENDED[name]
    given = beta(deepcopy(written))
    verdict = checked(given)
    assert schema_of(verdict)["properties"]["spec"]["properties"]["x"] == mended
    assert checked(verdict.converted).accepted
    assert given == beta(written)


def test_with_no_schema_everything_is_still_kept():
    verdict = checked(beta())
    assert schema_of(verdict) == OBJECT | PRESERVE
    assert codes(verdict.findings) == ["crd-api-version", "pruning-begins"]


def test_a_crd_that_already_prunes_is_not_made_to_keep_more():
    verdict = checked(beta(OBJECT, preserveUnknownFields=False))
    assert codes(verdict.findings) == ["crd-api-version", "object-emptied"]


def test_versions_each_get_the_schema_and_the_webhook_moves():
    spec = checked(WITH_WEBHOOK).converted["spec"]
    first, second = spec["versions"]
    assert (second["served"], second["storage"], second["schema"]) == (
        False,
        False,
        first["schema"],
    )
    assert spec["conversion"]["webhook"] == {
        "clientConfig": {"url": "https://hook.example"},
        "conversionReviewVersions": ["v1beta1"],
    }


def test_what_cannot_be_mended_is_an_error_at_the_original_line():
    text = GADGET.replace("{type: integer}", "{type: string, pattern: '(?=a)'}").replace(
        ": .spec", ": spec"
    )
    (verdict,) = check_files(inputs({"crd.yaml": text})).results
    errors = [x for x in verdict.findings if x.message.startswith("After conversion: ")]
    assert [(x.path, x.line, x.server_path) for x in errors] == [
        ("spec.additionalPrinterColumns[0].JSONPath", 12, None),
        ("spec.size", 19, None),
    ]
