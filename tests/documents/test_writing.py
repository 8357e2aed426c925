import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from schemas.documents import read_documents, write_yaml

TEXT = st.text() | st.text("yneE01789.+-_:xo=<~ \n#", max_size=6)
VALUES = st.recursive(
    TEXT | st.booleans() | st.none() | st.integers(-(2**63), 2**63 - 1) | st.floats(-1e30, 1e30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
)


@given(VALUES)
def test_what_is_written_reads_back_the_same_by_either_rules(value):
    text = write_yaml({"v": value})
    assert read_documents(text, "a.yaml")[0].value == yaml.safe_load(text) == {"v": value}


@pytest.mark.parametrize("word", ["y", "n", "on", "off", "yes", "no", "=", "1e3", "0o17", "<<"])
def test_words_that_would_be_misread_are_quoted(word):
    assert write_yaml({word: word}).replace("'", '"') == f'"{word}": "{word}"\n'
