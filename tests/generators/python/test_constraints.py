import pytest

from tests.generators.python.reading import PRESERVE, model


def keywords(read):
    return {k: v for k, v in read.fields["x"].items() if k not in ("type", "items")}


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("int = Field(gt=0, le=9)", {"minimum": 0, "exclusiveMinimum": True, "maximum": 9}),
        ("int | None = Field(None, lt=9)", {"maximum": 9, "exclusiveMaximum": True}),
        ("PositiveInt = Field(ge=5)", {"minimum": 5}),
        ("PositiveInt = Field(ge=-5)", {"minimum": 0, "exclusiveMinimum": True}),
        ("Annotated[int, Field(ge=1)] = Field(ge=5)", {"minimum": 1}),
        ("Annotated[int, Field(ge=1)] | None = Field(ge=5)", {"minimum": 5}),
        ("Annotated[int, Gt(0.5)]", {"minimum": 1}),
        ("Annotated[int, Interval(ge=1, le=2)]", {"minimum": 1, "maximum": 2}),
        ("Annotated[list[int], Len(1, 2)]", {"minItems": 1, "maxItems": 2}),
        ("Annotated[str, 'a note', MaxLen(3)]", {"maxLength": 3}),
        ("Annotated[int, Field(default=3, title='T')]", {"default": 3, "title": "T"}),
        ("int = Field(**{'ge': 1}, examples=[2, 3])", {"minimum": 1, "example": 2}),
        (r"str = Field(pattern=r'\u00e9{,2}\\Z\Z')", {"pattern": r"\x{00e9}{0,2}\\Z\z"}),
        (
            "int = Field(json_schema_extra={'exclusiveMinimum': 1, 'format': 'int32'})",
            {"minimum": 1, "exclusiveMinimum": True, "format": "int32"},
        ),
        (f"Any = Field(json_schema_extra={{'{PRESERVE}': True}})", {PRESERVE: True}),
        (
            "int = Field(json_schema_extra={'x-kubernetes-validations': [{'rule': 'self > 0'}]})",
            {"x-kubernetes-validations": [{"rule": "self > 0"}]},
        ),
    ],
)
def test_constraints(field, expected):
    read = model(f"x: {field}")
    assert (keywords(read), read.codes) == (expected, [])


@pytest.mark.parametrize(
    ("field", "code"),
    [
        ("str = Field(pattern='(?=a)')", "constraint-dropped"),
        ("str = Field(ge=1)", "constraint-dropped"),
        ("Decimal = Field(max_digits=3)", "constraint-dropped"),
        ("str = Field(json_schema_extra={'x-mine': 1})", "constraint-dropped"),
        ("str = Field(json_schema_extra={'maxLength': 'ten'})", "constraint-dropped"),
        (
            "list[int] = Field(json_schema_extra={'x-kubernetes-list-type': 'map'})",
            "constraint-dropped",
        ),
        ("int = Field(le=os.cpu_count())", "needs-running"),
        ("int = Field(**options())", "needs-running"),
        ("int = Field(json_schema_extra=lambda schema: None)", "needs-running"),
        ("Annotated[int, Mine()]", "needs-running"),
        ("int = my_field(alias='y')", "needs-running"),
        ("Annotated[int, AfterValidator(check)]", "validator-not-enforced"),
        ("SecretStr", "masked-secret"),
        ("int = int(os.environ['N'])", "computed-default"),
        ("str = Field(default_factory=uuid.uuid4)", "computed-default"),
        ("int = 'one'", "invalid-default"),
        ("int = True", "invalid-default"),
        ("list[int] = [1, 'two']", "invalid-default"),
    ],
)
def test_what_is_left_out_is_a_finding_at_its_line(field, code):
    read = model(f"x: {field}")
    assert (keywords(read), read.lines) == ({}, [(code, 3)])


CONSTANTS = """
BASE = 8000
BASE = BASE + 80
NAMES = ("a", "b")
class Defaults:
    image: ClassVar[str] = "nginx"
class Mode(Enum):
    FAST = "fast"
class Limits(BaseModel):
    cpu_count: int = Field(1, alias="cpus")
    name: str | None = None
"""


@pytest.mark.parametrize(
    ("field", "default"),
    [
        ("int = BASE", 8080),
        ("int = -(2**4) // 3", -6),
        ("bool = False", False),
        ("str = f'{Defaults.image}:{BASE}'", "nginx:8080"),
        ("str = ','.join(NAMES)", "a,b"),
        ("list[str] = [*NAMES, 'c']", ["a", "b", "c"]),
        ("set[int] = {10, 9}", [9, 10]),
        ("str = Mode.FAST.value", "fast"),
        ("Mode = Mode('fast')", "fast"),
        ("dict[Any, Mode] = {1: Mode.FAST}", {"1": "fast"}),
        ("Limits = Limits(cpu_count=2, name=None)", {"cpus": 2}),
        ("list[Limits] = Field(default_factory=lambda: [Limits(cpus=3)])", [{"cpus": 3}]),
    ],
)
def test_constant_defaults(field, default):
    read = model(f"x: {field}", CONSTANTS)
    assert (read.fields["x"]["default"], "required" in read.spec, read.codes) == (
        default,
        False,
        [],
    )


@pytest.mark.parametrize(
    "definition",
    [
        "N = [1]\nN.append(2)",
        "N = [1]\nN += [2]",
        "if DEBUG:\n    N = [1]\nelse:\n    N = [2]",
        "N = M\nM = N",
        "N = [9**9**9]",
        "N = [0] * 10**12",
    ],
)
def test_a_value_that_depends_on_running_is_no_default(definition):
    read = model("x: list[int] = N", definition)
    assert (keywords(read), read.codes) == ({}, ["computed-default"])


@pytest.mark.parametrize(
    "field",
    [
        "int = Field(0, gt=0)",
        "int = Field(3, multiple_of=2)",
        "str = Field('', min_length=1)",
        "str = Field('A', pattern='^[a-z]$')",
        "Literal['a'] = 'b'",
        "set[int] = [1, 1]",
        "UUID = 'none'",
        "datetime = '2024-01-02T03:04:05'",
        "Inner = {}",
        "int = 2**70",
        "int = Field(2**31, json_schema_extra={'format': 'int32'})",
        "dict = Field({}, json_schema_extra={'x-kubernetes-embedded-resource': True})",
        "Inner = {'n': 1, 'other': 2}",
    ],
)
def test_a_default_that_fails_its_own_schema_is_left_out(field):
    read = model(f"x: {field}", "class Inner(BaseModel):\n    n: int")
    assert ("default" in read.fields["x"], read.codes) == (False, ["invalid-default"])


def test_a_default_keeps_the_fields_that_a_marker_preserves():
    body = "# +kubebuilder:pruning:PreserveUnknownFields\nx: Inner = {'n': 1, 'other': 2}"
    read = model(body, "class Inner(BaseModel):\n    n: int")
    assert (read.fields["x"].get("default"), read.codes) == ({"n": 1, "other": 2}, [])


def test_none_cannot_be_stored_beside_another_default():
    read = model("x: int | None = 5")
    assert (keywords(read), read.codes) == ({"default": 5}, ["none-is-defaulted"])


@pytest.mark.parametrize(
    "body",
    [
        "# +kubebuilder:validation:MinLength=1\nx: str = ''",
        "# +kubebuilder:validation:items:Enum=a;b\nx: list[str] = ['c']",
        "x: Short = 'long'",
    ],
)
def test_a_default_must_meet_the_markers_too(body):
    read = model(body, "# +kubebuilder:validation:MaxLength=1\nShort = str")
    assert ("default" in read.fields["x"], read.codes) == (False, ["invalid-default"])


def test_a_model_can_bound_all_its_strings():
    read = model("model_config = ConfigDict(str_max_length=9)\nx: list[str]")
    assert read.fields["x"]["items"] == {"type": "string", "maxLength": 9}


def test_a_default_under_a_marker_that_only_go_can_use():
    assert model("# +k8s:enum\nmode: str = 'a'").fields["mode"]["default"] == "a"
