import pytest

from schemas import formats
from schemas.formats.table import FORMAT_NAMES
from tests.formats.strings import EDGES


@pytest.mark.parametrize("name", EDGES)
def test_a_format_takes_what_the_server_takes(name):
    good, bad = EDGES[name]
    assert list(filter(formats.checker_for(name), good + bad)) == good


@pytest.mark.parametrize("name", FORMAT_NAMES)
def test_each_example_has_its_format(name):
    assert formats.checker_for(name)(formats.example_of(name))


@pytest.mark.parametrize("name", ["", "int32", "url", "URI", "int-or-string"])
def test_other_formats_are_not_checked(name):
    assert formats.checker_for(name) is None


@pytest.mark.parametrize("piece", ["1", "0", "a.", '" ', "(", " ", "-"])
def test_long_strings_get_an_answer(piece):
    text = piece * 200_000
    taken = {name for name in FORMAT_NAMES if formats.checker_for(name)(text)}
    assert taken <= {"password", "byte"}


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        (formats.dns_label_problems, ["1a", "a" * 63], ["", "a.b", "a-", "a" * 64, "a\n"]),
        (formats.dns1035_label_problems, ["a1"], ["1a", "A"]),
        (formats.dns_subdomain_problems, ["a" * 253, "a.1"], ["a" * 254, "a.", "a_b"]),
        (formats.qualified_name_problems, ["A_b.c", "a.b/C"], ["", "/a", "A/b", "a/", "a/b/c"]),
        (formats.label_value_problems, ["", "A.b"], ["-", "a b", "a" * 64, "é"]),
        (formats.path_segment_problems, ["system:a b", "..."], [".", "..", "a/b", "a%"]),
    ],
)
def test_names(check, good, bad):
    assert [text for text in good + bad if check(text)] == bad


def test_a_prefix_may_end_in_a_dash():
    assert [formats.as_prefix(text) for text in ("web-", "-", "web")] == ["wea", "-", "web"]


def test_patterns_are_re2():
    assert formats.compile_pattern(r"^\pL[[:digit:]]\z").search("é1")
    assert not formats.compile_pattern("^a$").search("a\n")
    assert formats.pattern_problem(r"\\C") is None
    for refused in ("(?=a)", r"(a)\1", r"\C", "a{1001}"):
        assert formats.compile_pattern(refused) is None
        assert formats.pattern_problem(refused)
