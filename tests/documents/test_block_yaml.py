import random

import pytest

from schemas import limits
from schemas.documents import read_documents, write_yaml
from schemas.documents.yaml_dumper import dumped
from tests.documents.block_yaml_check import documents_below, is_read_by_lines, texts
from tests.environment import shared


def test_random_text_is_read_as_libyaml_reads_it():
    assert sum(map(is_read_by_lines, texts(4000, seed=1))) > 1000


def test_real_files_are_read_as_libyaml_reads_them_and_nearly_all_by_lines():
    folders = [shared("corpus/manifests"), shared("corpus/crds/cert-manager")]
    by_lines = [is_read_by_lines(each) for each in documents_below(folders) if "kind:" in each]
    assert sum(by_lines) > 0.9 * len(by_lines)


@pytest.mark.parametrize("opener", ["&anchor", "!!map"])
def test_blank_lines_are_kept_below_a_value_that_libyaml_reads(opener):
    (document,) = read_documents(f"a: {opener}\n  b: |+\n    text\n\nc: 1\n", "file")
    assert document.value == {"a": {"b": "text\n\n"}, "c": 1}


@pytest.mark.parametrize("levels", [80, 150, limits.NESTING, limits.NESTING + 1])
@pytest.mark.parametrize("inner", [0, 80, 150])
def test_the_limit_on_nesting_is_the_same(levels, inner):
    keys = "\n".join(f"{' ' * depth}a:" for depth in range(levels))
    assert is_read_by_lines(f"{keys} {'[' * inner}{']' * inner}\n") == (max(levels, inner) <= 80)


def test_simple_values_are_written_as_libyaml_writes_them():
    rng = random.Random(1)
    signs = [*"abyNe_/.=,:- 0159sM#'~", "on", "null", "x" * 50]

    def word():
        return "".join(rng.choices(signs[: rng.choice([3, 9, 19, 99])], k=rng.randint(0, 3)))

    def value(depth):
        if rng.random() < 1 - depth / 4:
            items = [value(depth + 1) for _ in range(rng.randint(0, 2))]
            return items if rng.random() < 0.4 else {word() or "k": each for each in items}
        return rng.choice([word(), word(), word(), None, True, -3, "8080", "30s"])

    for each in [value(0) for _ in range(6000)]:
        assert write_yaml(each) == dumped(each)
