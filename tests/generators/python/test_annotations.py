import pytest

from tests.generators.python.reading import PRESERVE, Read, model

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
FREE_OBJECT = {"type": "object", PRESERVE: True}
INT_OR_STRING = {"anyOf": [INTEGER, STRING], "x-kubernetes-int-or-string": True}


def array(items, **keywords):
    return {"type": "array", "items": items, **keywords}


@pytest.mark.parametrize(
    ("annotation", "schema"),
    [
        ("str", STRING),
        ("typing.Text", STRING),
        ("float", {"type": "number"}),
        ("Any", {PRESERVE: True}),
        ("dict", FREE_OBJECT),
        ("dict[str, Any]", FREE_OBJECT),
        ("typing.Mapping[str, object]", FREE_OBJECT),
        ("Dict[str, int]", {"type": "object", "additionalProperties": INTEGER}),
        ("list", array({PRESERVE: True})),
        ("List['int']", array(INTEGER)),
        ("'list[int]'", array(INTEGER)),
        ("list[str | None]", array(STRING | {"nullable": True})),
        ("list[Literal['a', None]]", array(STRING | {"nullable": True, "pattern": "^(a)$"})),
        ("set[str]", array(STRING) | {"x-kubernetes-list-type": "set"}),
        ("tuple[int, ...]", array(INTEGER)),
        ("tuple[int, int]", array(INTEGER, minItems=2, maxItems=2)),
        ("int | str", INT_OR_STRING),
        ("Union[str, int]", INT_OR_STRING),
        ("int | Literal['auto']", INT_OR_STRING | {"pattern": "^(auto)$"}),
        ("int | float", {"type": "number"}),
        ("str | Literal['a']", STRING),
        ("Literal['a'] | Literal['b', 'a']", STRING | {"enum": ["a", "b"]}),
        ("Literal[-1, Literal[2]]", INTEGER | {"enum": [-1, 2]}),
        ("list[int] | list[str]", array(INT_OR_STRING)),
        ("datetime", STRING | {"format": "date-time"}),
        ("datetime.datetime", STRING | {"format": "date-time"}),
        ("NaiveDatetime", STRING),
        ("bytes", STRING),
        (
            "conset(int, max_length=2)",
            array(INTEGER, maxItems=2) | {"x-kubernetes-list-type": "set"},
        ),
    ],
)
def test_types(annotation, schema):
    read = model(f"x: {annotation}")
    assert (read.fields["x"], read.spec["required"], read.codes) == (schema, ["x"], [])


@pytest.mark.parametrize("field", ["Optional[str] = None", "str | None", "Union[None, str]"])
def test_optional_is_an_optional_field_and_nothing_more(field):
    assert model(f"note: {field}").spec == {"type": "object", "properties": {"note": STRING}}


def test_a_field_does_not_hide_the_type_of_its_name():
    fields = model("date: date | None = None\nend: date\ndef list(self): ...\nx: list[int]").fields
    assert (fields["end"]["format"], fields["x"]) == ("date", array(INTEGER))


@pytest.mark.parametrize(
    ("annotation", "code"),
    [
        ("Missing", "unknown-type"),
        ("client.V1Unheard", "unknown-type"),
        ("make_type()", "unknown-type"),
        ("'not a type'", "unknown-type"),
        ("Callable[[], int]", "unsupported-type"),
    ],
)
def test_what_is_not_known_is_a_visible_placeholder(annotation, code):
    read = model(f"a: int\nx: {annotation}", "from kubernetes import client")
    assert read.lines == [(code, 4)]
    assert read.fields["x"][PRESERVE]
    assert "PLACEHOLDER" in read.fields["x"]["description"]


def test_a_union_with_no_structural_form_is_kept_unchecked():
    read = model("x: str | list[str]")
    assert (read.fields["x"], read.lines) == ({PRESERVE: True}, [("loose-union", 3)])


def test_a_union_of_models_is_one_object():
    read = model(
        "x: A | B",
        """
        class A(BaseModel):
            sort: Literal["a"]
            shared: int = 1
            mine: int = 2
        class B(BaseModel):
            sort: Literal["b"]
            shared: int = 1
            needed: str
        """,
    )
    assert read.codes == ["merged-union"]
    assert read.fields["x"] == {
        "type": "object",
        "properties": {
            "sort": STRING | {"enum": ["a", "b"]},
            "shared": INTEGER | {"default": 1},
            "mine": INTEGER,
            "needed": STRING,
        },
        "required": ["sort"],
        "anyOf": [
            {"properties": {"sort": {"enum": ["a"]}}},
            {"properties": {"sort": {"enum": ["b"]}}, "required": ["needed"]},
        ],
    }


@pytest.mark.parametrize(
    "definition",
    [
        "T = TypeVar('T')\nMany = list[T]",
        "T = TypeVar('T')\nMany: TypeAlias = 'list[T]'",
        "T = TypeVar('T')\nMany = typing.TypeAliasType('Many', list[T], type_params=(T,))",
        "type Many[T] = list[T]",
        "type Many[\n  T: (int, str),  # either\n] = list[T]",
        "class Many[T](RootModel[list[T]]):\n    def first[U](self): ...",
        "T = TypeVar('T')\nclass Many(RootModel, Generic[T]):\n    root: list[T]",
    ],
)
def test_generics(definition):
    read = model("a: Many[int]\nb: Many[Many[str]]\nc: Many", definition)
    expected = {"a": array(INTEGER), "b": array(array(STRING)), "c": array({PRESERVE: True})}
    assert (read.fields, read.codes) == (expected, [])


def test_a_generic_base_is_given_its_arguments():
    read = Read("""
        K, V = TypeVar("K"), TypeVar("V")
        class Pair(BaseModel, Generic[K, V]):
            key: K
            value: V
        class Named(Pair[str, list[V]], Generic[V]): ...
        class FooSpec(Named[int]): ...
    """)
    assert read.fields == {"key": STRING, "value": array(INTEGER)}


def test_recursion_is_cut_where_it_recurs():
    read = Read("""
        type Tree = list[Tree]
        class Node(BaseModel):
            parent: "FooSpec | None" = None
        class FooSpec(BaseModel):
            node: Node
            tree: Tree
    """)
    assert read.fields["node"]["properties"]["parent"] == FREE_OBJECT
    assert read.fields["tree"] == array({PRESERVE: True})
    assert read.lines == [("recursion-cut", 1), ("recursion-cut", 3)]
    assert "FooSpec -> Node -> FooSpec" in read.findings[1].message


@pytest.mark.parametrize(
    ("definition", "values"),
    [
        ("class E(str, Enum):\n  A = 'a'\n  B = A\n  _ignore_ = []\n  def f(self): ...", ["a"]),
        ("class E(str, Enum):\n  A = auto()\n  B = auto()", ["1", "2"]),
        ("class E(Enum):\n  A = 5\n  B = auto()", [5, 6]),
        ("class Base(StrEnum): ...\nclass E(Base):\n  UP_DOWN = auto()", ["up_down"]),
        ("E = Enum('E', {'A': 'x', 'B': 'y'})", ["x", "y"]),
        ("E = StrEnum('E', 'A B')", ["a", "b"]),
        ("class F(Enum):\n  A = 'a'\n  B = 'b'\nE = Literal[F.B]", ["b"]),
    ],
)
def test_enums(definition, values):
    assert model("x: E", definition).fields["x"]["enum"] == values


def test_an_enum_that_makes_its_own_values_is_not_guessed():
    definition = "class E(Enum):\n  def _generate_next_value_(name, *_): ...\n  A = auto()"
    read = model("x: E", definition)
    assert ("enum" in read.fields["x"], read.lines) == (False, [("unknown-type", 1)])


@pytest.mark.parametrize(
    ("annotation", "is_looser"),
    [
        ("list[Literal[1, 5] | None]", True),
        ("dict[str, Literal[0.5, 1.5] | None]", True),
        ("list[Literal[True] | None]", True),
        ("Literal[1, 5] | str", True),
        ("list[Literal[1, 2, 3] | None]", False),
        ("list[Literal['a', 'z'] | None]", False),
        ("Literal[1, 5] | None", False),
        ("dict[int, str]", True),
        ("dict[Literal['a'], str]", True),
        ("dict[constr(max_length=3), str]", True),
        ("dict[NewType('Name', str), str]", False),
    ],
)
def test_a_schema_that_is_looser_than_its_type_is_reported(annotation, is_looser):
    assert model(f"f: {annotation}").codes == ["constraint-dropped"] * is_looser
