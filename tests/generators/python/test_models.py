import pytest

from tests.generators.python.reading import PRESERVE, Read, model, root_schema


def test_what_pydantic_does_not_serialise_is_no_field():
    body = """
        model_config: ConfigDict = ConfigDict()
        a: ClassVar[int] = 1
        b: "ClassVar[int]" = 1
        _c: int = 1
        d: Final[int] = 1
        e: int = Field(exclude=True)
        kept: int
    """
    assert list(model(body).fields) == ["kept"]


def test_a_dataclass_inherits_fields_only_from_dataclasses_and_defaults_from_any_base():
    read = Read("""
        class Mixin:
            ignored: int
            size = 3
        @dataclass
        class Base:
            name: str = "base"
        @dataclass
        class FooSpec(Mixin, Base):
            name: str
            size: int
    """)
    assert {key: each["default"] for key, each in read.fields.items()} == {
        "name": "base",
        "size": 3,
    }


@pytest.mark.parametrize(
    ("decorator", "base"),
    [
        ("", "pydantic.BaseModel"),
        ("@dataclasses.dataclass", ""),
        ("@attrs.define(slots=False)", ""),
    ],
)
def test_a_diamond_has_the_default_that_the_real_library_gives(decorator, base):
    classes = [f"Top({base}): x: int = 1", "Left(Top): ...", "Right(Top): x: int = 2"]
    source = "import attrs, dataclasses, pydantic\n" + "".join(
        f"{decorator}\nclass {each}\n" for each in [*classes, "FooSpec(Left, Right): ..."]
    )
    names = {"__name__": __name__}
    exec(source, names)
    assert Read(source).fields["x"]["default"] == names["FooSpec"]().x


def test_older_attrs_takes_only_attr_ib():
    assert list(Read("@attr.s\nclass FooSpec:\n  a: int = 1\n  b: int = attr.ib()").fields) == ["b"]


def test_an_enum_named_status_is_not_the_status():
    read = model("phase: FooStatus", "class FooStatus(Enum):\n    DONE = 'done'")
    assert "status" not in root_schema(read.crds[0])["properties"]


@pytest.mark.parametrize(
    ("setting", "is_open"), [("'allow'", True), ("pydantic.Extra.allow", True), ("'forbid'", False)]
)
def test_extra(setting, is_open):
    assert (PRESERVE in model(f"class Config:\n    extra = {setting}\nx: int").spec) is is_open


def test_descriptions():
    read = model('''
        """The whole.

        :param d: By the class.
        """
        # Not this.
        a: int = Field(description="By Field.")
        b: int
        """By docstring."""
        # By comment.
        # +optional
        c: int  # Not this.
        d: int
    ''')
    described = [each["description"] for each in (read.spec, *read.fields.values())]
    assert described == ["The whole.", "By Field.", "By docstring.", "By comment.", "By the class."]


def test_methods_that_decide_what_is_written():
    read = model("""
        a: int = 1
        b: int
        @field_serializer("a")
        def as_text(self, value) -> str: ...
        @field_serializer("b")
        def somehow(self, value): ...
        @model_validator(mode="after")
        def check(self): ...
    """)
    assert (read.fields["a"], read.fields["b"][PRESERVE]) == ({"type": "string"}, True)
    assert read.lines == [
        ("computed-default", 4),
        ("unknown-type", 9),
        ("validator-not-enforced", 11),
    ]


def test_an_unknown_decorator_is_a_finding():
    assert Read("@serde\n@dataclass\nclass FooSpec:\n    x: int").lines == [("needs-running", 1)]


def test_markers_attach_as_in_go():
    read = Read("""
        # +groupName=toys.example.org

        # +kubebuilder:validation:MaxLength=5
        Name = str

        # +kubebuilder:validation:MinProperties=1
        class Base(BaseModel): ...

        @dataclass
        # +kubebuilder:validation:MaxProperties=2
        class Inner:
            text: str = '''
            # +kubebuilder:validation:MaxLength=1
            '''
            after: str = ""

        # +kubebuilder:resource:scope=Cluster

        # Described.
        class FooSpec(Base):
            # +optional
            name: Name
            inner: Inner
    """)
    assert (read.crds[0]["spec"]["group"], read.crds[0]["spec"]["scope"]) == (
        "toys.example.org",
        "Cluster",
    )
    assert (read.spec["required"], read.spec["minProperties"]) == (["inner"], 1)
    assert (read.fields["name"]["maxLength"], read.fields["inner"]["maxProperties"]) == (5, 2)
    assert "maxLength" not in read.fields["inner"]["properties"]["after"]


def test_a_marker_at_the_end_of_a_line_is_moved_by_its_fix():
    read = model("x: int  # +kubebuilder:validation:Minimum=1\n")
    assert (read.fields["x"], read.codes) == ({"type": "integer"}, ["misplaced-marker"])
    assert Read(read.fixed()).fields["x"]["minimum"] == 1


def kinds(source):
    return [(crd["spec"]["group"], crd["spec"]["names"]["kind"]) for crd in Read(source).crds]


def test_a_kind_is_named_by_its_own_constants():
    source = """
        GROUP = "toys.example.org"
        class Resource(BaseModel):
            metadata: Unread
            spec: dict
        class KiteModel(Resource):
            apiVersion: str = f"{GROUP}/v2"
            kind: Literal["Kite"]
        class Deployment(Resource):
            apiVersion: str = "apps/v1"
        class Unrelated(BaseModel):
            x: Unread
    """
    read = Read(source)
    assert (kinds(source), read.codes) == ([("toys.example.org", "Kite")], [])
    assert read.crds[0]["spec"]["versions"][0]["name"] == "v2"
    assert root_schema(read.crds[0])["properties"]["metadata"] == {"type": "object"}


def test_bases_and_parts_make_no_kinds():
    source = """
        class BaseSpec(BaseModel): ...
        class PodSpec(BaseModel): ...
        class Template(BaseModel):
            metadata: dict
            spec: PodSpec
        class FooSpec(BaseSpec):
            templates: "list[Template]"
        class BarSpec(BaseSpec): ...
    """
    assert kinds(source) == [("example.com", "Bar"), ("example.com", "Foo")]


def test_versions_in_two_modules_make_one_crd():
    marked = "# +kubebuilder:storageversion\nclass FooSpec(v1.FooSpec):\n    y: int"
    read = Read(
        {
            "api/__init__.py": "# +groupName=toys.example.org",
            "api/v1.py": "class FooSpec(BaseModel):\n    x: int",
            "api/v2.py": f"from . import v1\n{marked}",
        }
    )
    (crd,) = read.crds
    assert crd["spec"]["group"] == "toys.example.org"
    assert {
        each["name"]: each["schema"]["openAPIV3Schema"]["properties"]["spec"]["required"]
        for each in crd["spec"]["versions"]
    } == {"v1": ["x"], "v2": ["x", "y"]}


def test_what_runs_counts_and_not_what_type_checkers_see():
    read = model(
        "name: Name\nif typing.TYPE_CHECKING:\n    unseen: int",
        "if TYPE_CHECKING:\n    Name = str\nelse:\n    Name = constr(max_length=3)",
    )
    assert (read.fields, read.codes) == ({"name": {"type": "string", "maxLength": 3}}, [])


def test_a_field_under_a_condition_is_optional_and_reported():
    read = model("if os.environ.get('DEBUG'):\n    trace: bool")
    assert (list(read.fields), read.lines) == (["trace"], [("needs-running", 4)])
    assert "required" not in read.spec
