import random

import msgspec
import pytest
from pydantic import alias_generators

from tests.generators.python.reading import Read, model

_chance = random.Random(1)
NAMES = sorted({"x" + "".join(_chance.choices("abAB1__", k=6)) for _ in range(300)})


def each_alone(heading, before=""):
    """The serialised form of each of NAMES. They get a class each, since two may come out equal."""
    classes = "".join(f"class C{n}({heading}):\n    {name}: int\n" for n, name in enumerate(NAMES))
    fields = model("\n".join(f"c{n}: C{n}" for n in range(len(NAMES))), before + classes).fields
    return [fields[f"c{n}"]["required"][0] for n in range(len(NAMES))]


@pytest.mark.parametrize("generator", ["to_camel", "to_pascal", "to_snake"])
def test_pydantic_generators_equal_the_real_ones(generator):
    real = getattr(alias_generators, generator)
    assert each_alone(f"BaseModel, alias_generator={generator}") == list(map(real, NAMES))


@pytest.mark.parametrize("rename", ["camel", "pascal", "kebab", "lower", "upper"])
def test_msgspec_renames_equal_the_real_ones(rename):
    structs = (msgspec.defstruct("S", [name], rename=rename) for name in NAMES)
    real = [msgspec.structs.fields(each)[0].encode_name for each in structs]
    assert each_alone(f"Struct, rename='{rename}'") == real


OWN_GENERATOR = """
def camel(name: str) -> str:
    "Docs."
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)
"""


@pytest.mark.parametrize(
    "configuration",
    [
        "model_config = ConfigDict(alias_generator=to_camel)",
        "model_config = {'alias_generator': pydantic.alias_generators.to_camel}",
        "model_config = ConfigDict(alias_generator=AliasGenerator(alias=to_camel))",
        "class Config:\n    alias_generator = camel",
        "model_config = dict(alias_generator=lambda s: s.split('_')[0] + s.title().split('_')[1])",
    ],
)
def test_ways_to_give_a_generator(configuration):
    read = model(f"{configuration}\nmax_size: int\nb_c: int = Field(alias='own')", OWN_GENERATOR)
    assert (set(read.fields), read.codes) == ({"maxSize", "own"}, [])


@pytest.mark.parametrize(
    "body",
    [
        "return re.sub(r'_+([a-z0-9])', lambda found: found.group(1).upper(), name)",
        "return re.sub('_(.)', lambda found: found[1].title(), name)",
        "words: list = name.split('_')\n if len(words) == 1:\n  return name\n"
        " return words[0] + ''.join(map(str.capitalize, words[1:]))",
        "if '_' not in name or name.endswith('_'):\n  return name\n"
        " else:\n  return name.replace('_', '-')",
    ],
)
def test_a_generator_of_ones_own_gives_what_running_it_gives(body):
    source, names = f"import re\ndef own(name):\n {body}\n", {}
    exec(source, names)
    assert each_alone("BaseModel, alias_generator=own", source) == list(map(names["own"], NAMES))


@pytest.mark.parametrize("pattern", ["(?<=a)_(.)", "(b?)", "("])
def test_a_substitution_that_re2_may_do_otherwise_is_not_guessed(pattern):
    rule = f"lambda s: re.sub('{pattern}', lambda m: m[1], s)"
    assert model(f"model_config = dict(alias_generator={rule})\na_b: int").codes == ["unknown-name"]


def test_humps_is_known_for_plain_names_only():
    configuration = "model_config = ConfigDict(alias_generator=humps.camelize)"
    assert list(model(f"{configuration}\nx_y_zed: int", "import humps").fields) == ["xYZed"]
    assert model(f"{configuration}\ns3_url: int", "import humps").codes == ["unknown-name"]


def test_names_from_the_fields_setting_of_pydantic_1_are_not_passed_over():
    assert "needs-running" in model("a: int\nclass Config:\n    fields = {'a': 'b'}").codes


def test_a_generator_that_must_be_run_is_an_error():
    read = model(
        "model_config = ConfigDict(alias_generator=mine.camelize)\na_b: int", "import mine"
    )
    assert read.lines == [("unknown-name", 3)]


def test_the_name_is_the_one_that_is_written():
    read = model("""
        a: int = Field(serialization_alias="written", validation_alias="read")
        b: int = Field(validation_alias=AliasChoices("old", "b"))
        c: Annotated[int, Field(alias="inner")]
        d: int = Field(alias="inner")
    """)
    assert set(read.fields) == {"written", "b", "inner"}
    assert read.lines == [("one-way-alias", 4), ("duplicate-name", 7)]


def test_an_alias_counts_where_the_base_is_not_given():
    read = Read(
        "from lib import Base\nclass FooSpec(Base):\n  a: int = Field(alias='b')\n  c_d: int"
    )
    assert (set(read.fields), read.lines) == ({"b", "c_d"}, [("unknown-type", 2)])
    assert read.spec["x-kubernetes-preserve-unknown-fields"]


@pytest.mark.parametrize(
    "source",
    [
        '"Docs."\nfrom pydantic import BaseModel\nclass FooSpec(BaseModel):\n  max_size: int\n',
        "import pydantic\nclass FooSpec(\n    pydantic.BaseModel,\n):\n"
        "    model_config = {'extra': 'forbid'}\n    max_size: int\n",
        "import pydantic\ndef to_camel(): ...\nclass FooSpec(pydantic.BaseModel):\n max_size: int",
        "import msgspec\nclass FooSpec(msgspec.Struct, frozen=True):\n    max_size: int\n",
    ],
)
def test_the_fix_for_snake_case_makes_the_real_library_write_camel_case(source):
    read = Read(source)
    assert read.codes == ["snake-case"]
    fixed, names = read.fixed(), {"__name__": __name__}
    assert (list(Read(fixed).fields), Read(fixed).codes) == (["maxSize"], [])
    exec(fixed, names)
    spec = names["FooSpec"](max_size=1)
    is_struct = isinstance(spec, msgspec.Struct)
    written = msgspec.to_builtins(spec) if is_struct else spec.model_dump(by_alias=True)
    assert written == {"maxSize": 1}


def test_a_dataclass_is_fixed_by_renaming():
    read = Read("@dataclass\nclass FooSpec:\n    max_size: int = 1  # é\n")
    assert read.fixed() == "@dataclass\nclass FooSpec:\n    maxSize: int = 1  # é\n"
