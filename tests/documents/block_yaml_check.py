"""Holds the reader of block YAML to libyaml, on random text and on changed real files.

python -m tests.documents.block_yaml_check COUNT SEED [FOLDER...]
"""

import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from schemas.documents import ParseBudget
from schemas.documents.yaml_events import read_events
from schemas.documents.yaml_reader import read_yaml, split_documents
from schemas.findings import InputError

KEYS = [
    *"abcdefgh",
    "x.y/z-w",
    "'a'",
    '"on: #"',
    "né",
    "on",
    "y",
    "1",
    "<<",
    '"q"',
    "a b",
    "k" * 300,
]
SCALARS = [
    *("text", "two  words ", "1", "-1", "0x1f", "1.5", "1e3", "true", "no", "~", "null", "é ü"),
    *("a:b", "http://x#y", "a # note", "a#b", "'it''s'", "'a' # note", '"a\\n"', '""', "''"),
    *(
        "{}",
        "[]",
        "[a, b]",
        "[ -1,'', \"x, y\" ]",
        "[--a=:80, 1:2, no, -_, 1e999]",
        "{k: v}",
        "{ a: 1,b: 'x, c: y' }",
        "{on: a, k:  --b=:1}",
        "--flag",
        "-",
        ".inf",
        "a: b",
        "a:",
        '"a"b',
        '"a"#b',
    ),
    *(
        "&x v",
        "*x",
        "!!str 1",
        "? q",
        "- i",
        "- 'no'",
        "@x",
        "%x",
        "`x",
        "a\tb",
        "a, b",
        "{k: 1, k: 2}",
        "[&x 1, *x]",
        "'''",
        "'a'b'",
    ),
]
OPENERS = [
    "|",
    "|-",
    "|+",
    ">",
    ">-",
    "|2",
    "| # note",
    "word",
    "'a",
    "'",
    "1",
    '"a',
    "[a,",
    "&x",
    "!!map",
    "",
]
MORE = [
    "more",
    "more words",
    "",
    " ",
    "  deeper",
    "# c",
    "a: b",
    "- i",
    "b]",
    "b'",
    "'",
    "''",
    "it''s'",
    'b"',
    "x #y",
    "end:",
    "k: |+",
    "- >2+",
]
NOISE = [
    *" \n:-#'\"[]{}|>&*!?,\t\r\x85\u2028\xa0\ufeff",
    ": ",
    "- ",
    "\n  ",
    "\n---",
    "\n...\n",
    " #",
]


def random_lines(rng, indent=0, depth=0, is_list=None):
    is_list = rng.random() < 0.3 if is_list is None else is_list
    keys = rng.sample(KEYS[:12] if rng.random() < 0.95 else KEYS, rng.randint(1, 3))
    for key in keys:
        has_key = not is_list or rng.random() < 0.6
        head = " " * indent + "- " * is_list + f"{key}: " * has_key
        column, choice = indent + 2 * (is_list and has_key), rng.random()
        if choice < 0.35 and has_key and depth < 3:
            yield head.rstrip() + rng.choice(["", "", " ", " # note"])
            step = rng.choice([0, 1, 2, 2, 4])
            yield from random_lines(rng, column + step, depth + 1, None if step else True)
        elif choice < 0.5:
            yield head + rng.choice(OPENERS)
            for _ in range(rng.randint(0, 3)):
                yield " " * (column + rng.choice([0, 1, 2, 2, 2, 2, 2, 2])) + rng.choice(MORE)
        else:
            yield head + rng.choice(SCALARS[: rng.choice([28, 28, 28, len(SCALARS)])])
        if rng.random() < 0.1:
            yield " " * rng.randint(0, 6) + rng.choice(["", "# note"])
        if is_list and has_key and rng.random() < 0.5:
            yield f"{' ' * column}last: 1"


def changed(rng, text):
    at = rng.randrange(len(text))
    return text[:at] + rng.choice(["", *NOISE]) + text[at + rng.randint(0, 2) :]


def texts(count, seed, real=()):
    rng = random.Random(seed)
    for _ in range(count):
        head = rng.choice(["", "", "---\n", "# note\n\n", "--- # note\n"])
        lines = random_lines(rng) if rng.random() < 0.98 else ["# note"]
        text = head + "".join(f"{line}\n" for line in lines)
        text = rng.choice(real) if real and rng.random() < 0.2 else text
        yield changed(rng, text) if rng.random() < 0.4 else text


def pointers(value, at=()):
    yield from (at, (*at, "absent"), (*at, 0), (*at, 99), (*at, "a", "b"))
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from pointers(value[step], (*at, step))


def is_read_by_lines(text):
    """Asserts that it is read as libyaml reads it."""
    documents = []
    for read in (read_yaml, read_events):
        try:
            documents.append(read(text, "file", ParseBudget(), 3))
        except InputError as refusal:
            documents.append(refusal.findings)
    ours, expected = documents
    # repr tells 1 from true, and shows the order of keys.
    assert repr(ours) == repr(expected), text
    if not getattr(ours, "block_text", None):
        return False
    slow = replace(ours, block_text=None)
    # A file may lack its last line break.
    cut = replace(ours, text=(unended := text[:-1]), block_text=unended)
    for pointer in pointers(ours.value) if len(text) < 3000 else ():
        place = slow.position_of(pointer)
        assert ours.position_of(pointer) == cut.position_of(pointer) == place, (text, pointer)
    return True


def documents_below(folders):
    for path in (x for folder in folders for x in sorted(Path(folder).rglob("*.y*ml"))):
        if path.is_file():
            yield from (x for _, x in split_documents(path.read_bytes().decode(errors="replace")))


if __name__ == "__main__":
    real = list(dict.fromkeys(documents_below(sys.argv[3:])))
    print("Real documents, read by lines or not:", Counter(map(is_read_by_lines, real)))
    short = [each for each in real if 0 < len(each) < 1500]
    print("Others:", Counter(map(is_read_by_lines, texts(*map(int, sys.argv[1:3]), short))))
