import tomllib

import pytest

from schemas.project_file.toml_lines import lines_in

TEXT = '''\
# a = 1
a = """
b = 1
[c] \\"""""
"d.e" . 'f' = [  # ]
  1979-05-27 07:32:00Z, "x,]",
  {g = {h = 'y'}}, [],
]
[[i]]
j = \'\'\'
[[i]]\'\'\'
[[ i ]]
j = 2
[i.k]
l = {}
[[i.m]]
[n.o]
p=-1#c
'''
LINES = {
    ("a",): 2,
    ("d.e", "f"): 5,
    ("d.e", "f", 1): 6,
    ("d.e", "f", 2, "g", "h"): 7,
    ("i", 0, "j"): 10,
    ("i", 1): 12,
    ("i", 1, "k", "l"): 15,
    ("i", 1, "m", 0): 16,
    ("n", "o", "p"): 18,
}


def pointers(value, at=()):
    inner = value.items() if isinstance(value, dict) else ()
    for step, each in enumerate(value) if isinstance(value, list) else inner:
        yield (*at, step)
        yield from pointers(each, (*at, step))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_every_key_and_item_has_its_line(end):
    text = TEXT.replace("\n", end)
    lines = lines_in(text)
    assert set(lines) == set(pointers(tomllib.loads(text)))
    assert {key: lines[key] for key in LINES} == LINES
