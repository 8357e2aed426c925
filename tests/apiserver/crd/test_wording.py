import pytest

from schemas.check.crds import check_crd
from schemas.documents import Document
from tests.samples import STRING, crd, obj

RULES = "x-kubernetes-validations"
COSTLY = {"type": "array", "items": STRING, RULES: [{"rule": "self.all(a, a.matches('^a+$'))"}]}
BOUNDS = {"maxItems": 4, "items": {"maxLength": 8}}


def told(definition):
    return " ".join(each.message for each in check_crd(Document(definition, "")).findings)


@pytest.mark.parametrize(
    "spec",
    [
        obj(hosts=COSTLY | {"allOf": [BOUNDS]}),
        obj(hosts=COSTLY) | {"allOf": [{"properties": {"hosts": BOUNDS}}]},
    ],
)
def test_a_rules_cost_says_that_bounds_inside_all_of_do_not_count(spec):
    message = told(crd(spec=spec))
    assert "maxItems on spec.hosts is inside allOf" in message
    assert "maxLength on spec.hosts[] is inside allOf" in message
    assert "allOf" not in told(crd(spec=obj(hosts=COSTLY)))


def test_a_default_is_not_blamed_for_a_misspelt_type():
    message = told(crd(a={"type": "strng", "default": "x"}))
    assert "Did you mean string?" in message and "a strng" not in message


def test_the_root_is_named_in_a_list_of_places():
    definition = crd(**{f"a{n}": STRING | {"bogus": 1} for n in range(7)})
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["bogus"] = 1
    assert ", the root." in told(definition)


def test_a_rules_own_full_stop_is_not_doubled():
    rules = [{"rule": "self == 'a'", "message": "It must be a."}]
    assert "It must be a. Change" in told(crd(a=STRING | {"default": "b", RULES: rules}))
