from textwrap import indent

import pytest

from tests.generators.previews import preview
from tests.generators.python.reading import FIXTURE_NAMES, Read, fixture_files, model

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "tabs": lambda text: text.replace("    ", "\t"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: indent(text, "    "),
}


def outcome(files):
    result = preview(files, "python")
    return result.crds, [(each.code.name, each.file, each.line) for each in result.findings]


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("name", FIXTURE_NAMES)
def test_the_way_a_file_is_saved_changes_nothing(name, form):
    files = fixture_files(name)
    crds, findings = outcome(files)
    assert len(crds) == 1
    assert outcome({file: SAVED_AS[form](text) for file, text in files.items()}) == (crds, findings)


def test_the_source_is_not_run(tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w')"
    read = model(f"a: int = {touch}\nb: {touch!r}\nc: int = Field(alias={touch})", touch)
    assert read.codes == ["computed-default", "unknown-type", "unknown-name"]
    assert list(tmp_path.iterdir()) == []


def test_columns_count_characters():
    (finding,) = model("größe: Missing").findings
    assert (finding.line, finding.column) == (3, 12)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x = 1\nclass FooSpec(:\n", 2),
        ("  x = 1\n  y = (\n", 2),
        ("type X[T = 1\n", 1),
        ("x = 1\ny = f'{'\n", 2),
        ("x = 1\n\0", 2),
    ],
)
def test_a_syntax_error_is_a_finding(text, line):
    result = preview({"bad.py": text})
    assert (result.crds, result.syntax_error) == ([], True)
    assert [(each.file, each.line) for each in result.findings] == [("bad.py", line)]


def test_newer_syntax_elsewhere_in_the_file_does_no_harm():
    before = """
        def describe(d):
            try:
                return f"{d["a"]} and {d["b"]}"
            except KeyError, TypeError:
                return t"{d}"
    """
    assert model("x: int", before).fields == {"x": {"type": "integer"}}


@pytest.mark.parametrize(
    ("file", "statement"),
    [
        ("src/shop/api/common.py", "from shop.api.common import Port"),
        ("common.py", "from shop.api.common import Port"),
        ("common.py", "from .common import Port"),
        ("common.py", "from common import *"),
        ("common.py", "import common as c\nPort = c.Port"),
        ("common.py", "if TYPE_CHECKING:\n    from common import Port"),
        ("common.py", "try:\n    from common import Port\nexcept ImportError:\n    Port = None"),
        ("common.py", ""),
        ("common/__init__.py", "from common import Port"),
        ("__init__.py", "from shop.api import Port"),
    ],
)
def test_imports(file, statement):
    read = Read({file: "Port = int", "main.py": f"{statement}\nclass FooSpec:\n    x: Port"})
    assert (read.fields, read.codes) == ({"x": {"type": "integer"}}, [])


def test_an_import_is_not_taken_for_another_module_that_has_the_name():
    read = Read(
        {
            "mine/common.py": "Port = int",
            "main.py": "from theirs.common import Port\nclass FooSpec:\n    x: Port",
        }
    )
    assert read.codes == ["unknown-type"]


def test_modules_that_import_a_name_from_each_other():
    spec = "from b import Port\nclass FooSpec:\n    x: Port"
    assert Read({"a.py": spec, "b.py": "from a import Port"}).codes == ["unknown-type"]


def levels(first, step, count):
    return "\n".join([first, *(step.format(n=n + 1, m=n) for n in range(count))])


@pytest.mark.parametrize(
    ("before", "field"),
    [
        (levels("class A0: x: int", "class A{n}:\n  x: A{m}\n  y: A{m}", 40), "A40"),
        (levels("class A0: x: int", "class A{n}:\n  x: A{m}", 2000), "A2000"),
        (levels("class A0: x: int", "class A{n}(A{m}, A{m}): ...", 60), "A60"),
        (levels("A0 = 1", "A{n} = [A{m}, A{m}]", 60), "Any = A60"),
        ("class A(B): ...\nclass B(A): ...", "A"),
    ],
    ids=["doubling", "deep", "diamonds", "constant", "circular"],
)
def test_input_that_blows_up_meets_a_limit(monkeypatch, before, field):
    monkeypatch.setattr("schemas.generators.python.scopes.STEPS", 50_000)
    monkeypatch.setattr("schemas.limits.FIELDS_PER_KIND", 1000)
    read = model(f"x: {field}", before)
    assert (read.crds, read.codes) == ([], ["limit-exceeded"])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("field", ["spec: int", "size: int"])
def test_a_kind_that_another_holds_makes_one_crd_under_its_own_name(field, order):
    classes = [
        "class Pool(BaseModel):\n    spec: 'Worker'",
        f"class Worker(BaseModel):\n    {field}",
    ]
    read = Read("".join(f"# +kubebuilder:object:root=true\n{each}\n" for each in classes[::order]))
    assert [crd["spec"]["names"]["kind"] for crd in read.crds] == ["Pool", "Worker"]
