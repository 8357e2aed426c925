"""The CRD accepts what the real library writes, or a finding says where the two disagree."""

import pytest

from schemas.fixes import apply_fix
from tests.generators.previews import preview
from tests.generators.python.reading import Read, model


@pytest.mark.parametrize(
    ("field", "before", "keywords", "codes"),
    [
        ("conbytes(min_length=3, max_length=6)", "ser_json_bytes='base64'", (4, 8), ["differs"]),
        ("Annotated[bytes, Field(min_length=1, max_length=4)]", "ser_json_bytes='hex'", (2, 8), []),
        ("conbytes(min_length=5, max_length=8)", "", (2, 8), ["differs", "differs"]),
    ],
)
def test_a_length_of_bytes_counts_what_is_written(field, before, keywords, codes):
    read = Read(f"class FooSpec(BaseModel, {before}):\n    x: {field}")
    assert (read.fields["x"]["minLength"], read.fields["x"]["maxLength"]) == keywords
    assert read.codes == [f"constraint-{code}" for code in codes]


@pytest.mark.parametrize(
    ("arguments", "pattern", "codes"),
    [
        ("to_lower=True, pattern='^[a-z-]+$'", "^[a-z-]+$", []),
        ("to_upper=True, pattern='^[a-zA-Z]+$'", "^[a-zA-Z]+$", []),
        ("to_upper=True, pattern='^[a-z]+$'", "(?i)^[a-z]+$", ["dropped"]),
        ("to_upper=True, pattern='^[^A-Z]+$'", None, ["dropped"]),
        ("pattern='^[[:alpha:]]$'", "^[[:alpha:]]$", []),
        ("pattern=re.compile('[[:alpha:]]')", None, ["dropped"]),
        ("pattern='[a-z&&[^b]]'", None, ["dropped"]),
        (r"pattern=r'\<a'", None, ["dropped"]),
        (r"pattern=r'^\d+$'", r"^\d+$", ["differs"]),
        (r"pattern=re.compile(r'\d+', re.ASCII)", r"\d+", []),
        ("pattern=re.compile('a$')", "a$", ["differs"]),
        ("pattern=re.compile('a{,}[{,2}]')", "a{0,}[{,2}]", []),
    ],
)
def test_a_pattern_means_what_the_library_reads(arguments, pattern, codes):
    read = model(f"x: constr({arguments})")
    assert read.fields["x"].get("pattern") == pattern
    assert read.codes == [f"constraint-{code}" for code in codes]


def test_a_fractional_factor_is_left_out_and_a_cut_bound_is_noted():
    read = model("a: float = Field(multiple_of=0.5)\nb: float = Field(ge=0.5)")
    assert read.fields == {"a": {"type": "number"}, "b": {"type": "number", "minimum": 0.5}}
    assert read.codes == ["constraint-dropped", "constraint-differs"]


@pytest.mark.parametrize(
    ("encoders", "code"), [("{int: lambda x: x.other()}", "unknown-type"), ("f()", "needs-running")]
)
def test_an_encoder_that_cannot_be_read_is_a_finding(encoders, code):
    assert model(f"model_config = ConfigDict(json_encoders={encoders})\nx: int").codes == [code]


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("int = Field(min=1, max=5)", {"minimum": 1, "maximum": 5}),
        ("Annotated[float, Field(gte=1, lte=5)]", {"minimum": 1, "maximum": 5}),
        ("str = Field(min=1, maxLength=5)", {"minLength": 1, "maxLength": 5}),
    ],
)
def test_an_argument_that_pydantic_ignores_has_a_finding_and_a_fix(field, expected):
    read = model(f"x: {field}")
    assert (read.codes, list(read.fields["x"])) == (["unknown-argument"] * 2, ["type"])
    files = read.files
    while findings := Read(files).findings:
        files = apply_fix(files, findings[0].fixes[0])
    assert Read(files).fields["x"].items() >= expected.items()
    assert preview(files).to_json()["passed"]
