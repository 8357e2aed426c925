from dataclasses import astuple, replace

import pytest

from schemas.apiserver.strictness import with_repeated_keys
from schemas.documents import ParseBudget, read_documents, read_many
from schemas.documents.packed import PackedDocument
from tests.documents.block_yaml_check import texts

HEAD = "kind: A\nmetadata: {}\n"
ODD_NUMBERS = f"{HEAD}a: [1e30, 0.1, -0.0, 18446744073709551615, 1e19]\n"


def test_one_of_many_files_is_read_as_it_is_alone():
    files = [("a.yaml", x + HEAD) for x in texts(1500, seed=2)] + [("b.yaml", ODD_NUMBERS)]
    count = 0
    for file, read in zip(files, read_many(files, ParseBudget()), strict=True):
        (alone,) = read_many([file], ParseBudget())
        # repr tells 1 from true and from 1.0.
        assert repr(list(map(astuple, read.documents))) == repr(list(map(astuple, alone.documents)))
        count += sum(isinstance(each, PackedDocument) for each in read.documents)
    assert count > 300


def test_a_copy_with_another_value_keeps_nothing_of_the_first():
    (document,) = read_many([("a.yaml", ODD_NUMBERS)] * 2, ParseBudget())[0].documents
    assert document.head == ("", "A", "") and not document.may_hold(b"Secret")
    other = replace(document, value=(value := {"kind": "Secret", "metadata": {"name": "b"}}))
    assert other.head == ("", "Secret", "b") and other.may_hold(b"Secret")
    assert other.unpacked() == other.value == value


@pytest.mark.parametrize("colon", [":", "\\u003a", "\\u003A"])
def test_no_colon_in_a_string_hides_a_repeated_key_of_json(colon):
    for key, count in (("a", 1), ("b", 0)):
        (document,) = read_documents(f'{{"a": 1, "{key}": "{colon}"}}', "a.json")
        assert len(with_repeated_keys(document).findings) == count
