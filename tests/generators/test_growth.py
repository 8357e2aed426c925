"""Ten times the source takes about ten times the work, counted in lines of Python that run."""

import pytest

from tests.counting import lines_run
from tests.generators.previews import preview


def fields(head, line, tail=""):
    return lambda count: head + "".join(line.format(n=n) for n in range(count)) + tail


def types(head, line, tail, declaration):
    return lambda count: fields(head, line, tail)(count) + fields("", declaration)(count)


SNAKE, GO = "    some_field{n}: int = 0\n", "type FooSpec struct {\n"
HOLDS, GO_HOLDS = (
    ("class FooSpec(BaseModel):\n", "    f{n}: 'T{n}'\n", ""),
    '\tF{n} T{n} `json:"f{n}"`\n',
)
SOURCES = {
    "pydantic.py": fields("class FooSpec(BaseModel):\n", SNAKE),
    "dataclass.py": fields("@dataclass\nclass FooSpec:\n", SNAKE),
    "attrs.py": fields("@define\nclass FooSpec:\n", SNAKE),
    "msgspec.py": fields("class FooSpec(Struct):\n", SNAKE),
    "classes.py": types(*HOLDS, "class T{n}(BaseModel):\n    some_field: int\n"),
    "lists.py": fields("class FooSpec(BaseModel):\n", "    f{n}: list[str]\n"),
    "lone.py": fields("", "class T{n}(BaseModel):\n    size: int\n"),
    "snake.go": fields(GO, '\t// +optional\n\tF{n} int `json:"some_field{n}"`\n', "}\n"),
    "lists.go": fields(GO, '\t// Said.\n\tF{n} []string `json:"f{n}"`\n', "}\n"),
    "types.go": types(GO, GO_HOLDS, "}\n", 'type T{n} struct {{\n\tA int `json:"a_b"`\n}}\n'),
    "lone.go": fields("", 'type T{n} struct {{\n\tA int `json:"a"`\n}}\n'),
}


def work(files):
    def previewed():
        assert preview(files).crds

    return lines_run(previewed)


@pytest.mark.parametrize("name", SOURCES)
def test_work_grows_in_line_with_the_source(name):
    preview({name: SOURCES[name](1)})
    small, large = (work({name: SOURCES[name](count)}) for count in (15, 150))
    assert large / small < 10.5
