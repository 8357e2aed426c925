import pytest

from schemas import limits
from schemas.documents import decode, read_documents
from schemas.findings import InputError
from tests.documents.cases import REFUSED, VALUES
from tests.samples import WIDGET, codes


def values(text, name="a.yaml"):
    return [document.value for document in read_documents(text, name)]


def refusal(text, name="a.yaml"):
    with pytest.raises(InputError) as caught:
        read_documents(text, name)
    (finding,) = caught.value.findings
    return finding


@pytest.mark.parametrize(("written", "expected"), VALUES)
def test_values_are_read_as_kubectl_reads_them(written, expected):
    assert repr(values(f"v: {written}\n")) == repr([{"v": expected}])


@pytest.mark.parametrize("written", REFUSED)
def test_what_kubectl_refuses_is_refused_at_its_line(written):
    finding = refusal(f"a: 1\n---\nb: 2\nv: {written}\n")
    assert (finding.code.name, finding.file, finding.line) == ("syntax", "a.yaml", 4)


@pytest.mark.parametrize(
    "saved",
    [
        WIDGET.encode("utf-8-sig"),
        WIDGET.replace("\n", "\r\n").encode(),
        WIDGET.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + WIDGET.encode("utf-16-be"),
        WIDGET.rstrip().encode(),
        f"# one\n---\n---\n# two\n--- # three\n{WIDGET}...\n---\n\n".encode(),
        f"%YAML 1.1\n---\n{WIDGET}".encode(),
        f"\ufeff---\n\ufeff---\n{WIDGET}".encode(),
    ],
    ids=range(8),
)
def test_files_as_people_save_them_equal_the_clean_one(saved):
    assert values(decode(saved, "a.yaml")) == values(WIDGET)


def test_another_encoding_is_named_with_its_line():
    with pytest.raises(InputError) as caught:
        decode("a: 1\nb: café\n".encode("cp1252"), "a.yaml")
    assert (codes(caught.value.findings), caught.value.findings[0].line) == (["bad-encoding"], 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a": 1}', [{"a": 1}]),
        ('{"a": 1}\n{"b": 2}\n', [{"a": 1}, {"b": 2}]),
        ('{"a": 1}\n---\n{"b": 2}\n', [{"a": 1}, {"b": 2}]),
        ("{a: y, # note\n}", [{"a": True}]),
    ],
)
def test_json_and_yaml_that_starts_like_it(text, expected):
    assert values(text, "a.json") == expected


def test_broken_json_is_reported_as_json():
    finding = refusal('{\n "a": 1\n "b": 2}', "a.json")
    assert (finding.line, finding.message.startswith("Not valid JSON")) == (3, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a:\n\tb: 1\n", "not tabs"),
        ("```yaml\na: 1\n```", "fence"),
        ('// note\n{\n"a": 1}', "not //"),
        ("a:\xa01\nb: 2", "no-break"),
    ],
)
def test_what_pasting_brings_along_is_named_as_the_cause(text, cause):
    assert cause in refusal(text).message


def test_a_repeated_key_is_warned_of_but_an_overridden_merge_is_not():
    (document,) = read_documents("a: 1\na: 2\nb: {<<: {c: 1}, c: 2}\n", "a.yaml")
    assert [(each.code.name, each.line) for each in document.findings] == [("duplicate-key", 2)]


def test_lines_of_keys_and_items():
    _, document = read_documents("a: 1\n---\nb:\n  c:\n  - 1\n  - d: 2\n    y: 3\n", "a.yaml")
    assert document.line == 3
    assert document.line_of("b", "c", 1, "true") == 7
    assert document.line_of("b", "c", "absent") == 4
    assert read_documents('{\n"a": [\n\t1,\n\t2]}', "a.json")[0].line_of("a", 1) == 4


def test_aliases_that_double_are_refused():
    lines = ["a0: &a0 [x]", *(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 40))]
    assert f"{limits.ALIASED_VALUES:,}" in refusal("\n".join(lines)).message


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 5000])
@pytest.mark.parametrize(("start", "name"), [("a: ", "a.yaml"), ("", "a.json")])
def test_deep_nesting_is_refused(depth, start, name):
    assert "nest" in refusal(f"{start}{'[' * depth}1{']' * depth}", name).message
    assert values(f"{start}{'[' * (limits.NESTING - 1)}1{']' * (limits.NESTING - 1)}", name)


def test_spans_run_from_a_key_to_the_end_of_its_value():
    (document,) = read_documents("# note\na:\n  b: {c: 1, d: [2]}\n  # note\ne: é\n", "a.yaml")
    assert document.span_of("a") == (2, 1, 3, 20)
    assert document.span_of("a", "b", "c") == (3, 7, 3, 11)
    assert (document.span_of("e"), document.span_of("a", "absent")) == ((5, 1, 5, 5), None)


def test_a_block_scalar_that_ends_the_file_ends_its_line():
    (document,) = read_documents("v: |\n  one\n  two", "a.yaml")
    assert (document.value, document.text[-3:]) == ({"v": "one\ntwo\n"}, "two")


@pytest.mark.parametrize(
    "joint", ["---\n\ufeff", "\ufeff---\n", "\ufeff# note\n---\n", "---\r\n\ufeff# note\n\n"]
)
def test_joined_files_with_byte_order_marks_are_read(joint):
    assert values(f"a: 1\n{joint}b:\n  c: 2\nd: 3\n") == [{"a": 1}, {"b": {"c": 2}, "d": 3}]
    assert values('{"a": 1}\n\ufeff{"b": 2}', "a.json") == [{"a": 1}, {"b": 2}]


@pytest.mark.parametrize("text", ["a: 1\nb: 2\n\ufeffkind: A\n", "a: 1\n\nb: 2\ufeff---\nc: 3\n"])
def test_files_joined_with_no_separator_are_named_as_the_cause(text):
    assert (refusal(text).line, "byte order mark" in refusal(text).message) == (3, True)


def test_lines_that_end_in_a_carriage_return():
    assert values("a: 1\r---\rb: 2\r") == [{"a": 1}, {"b": 2}]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (WIDGET.replace("  ", "\xa0\xa0"), 4),
        (WIDGET.replace("  ", "\xa0 "), 4),
        (WIDGET.replace("  ", " \xa0"), 4),
        (WIDGET.replace(" ", "\xa0"), 1),
        ("é: |\n  \xa0text\nb:\n\u2003c: 1\n", 4),
    ],
    ids=range(5),
)
def test_false_spaces_give_one_finding_that_names_them(text, line):
    assert (refusal(text).line, "space (U+" in refusal(text).message) == (line, True)


def test_a_no_break_space_in_text_is_text():
    text = "é: |\n  \xa0one\nb: 'x\n  \xa0y'\nc: x\n  \xa0y\nd: a\xa0b\n"
    assert values(text) == [{"é": "\xa0one\n", "b": "x \xa0y", "c": "x \xa0y", "d": "a\xa0b"}]


@pytest.mark.parametrize("value", ["*hunter2", "!!int hunter2", "!!binary hunter2", "@hunter2"])
def test_no_syntax_error_quotes_a_value(value):
    assert "hunter2" not in refusal(f"kind: Secret\nstringData:\n  password: {value}\n").message


def test_columns_tell_places_apart_in_one_line_json():
    (document,) = read_documents('{"a": {"b": 1, "c": [2, 3]}}', "a.json")
    assert (document.column_of("a", "c", 1), document.column_of("a", "absent")) == (25, 2)
