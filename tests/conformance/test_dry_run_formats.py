"""String formats: the edge cases, and seeded slips of the pen in each of them."""

import os
import random

from schemas.formats import checker_for
from tests import samples
from tests.conformance import dry_runs
from tests.formats.strings import EDGES

SLIPS = int(os.environ.get("FORMAT_SLIPS", "300"))
SIGNS = '0019afgzAXTZ .,:;-+_/@%#?[]<>()"\\=*é€\t\n'


def slipped(text, chance):
    for _ in range(chance.randint(1, 2)):
        at = chance.randint(0, len(text))
        written = chance.choice(("", chance.choice(SIGNS), chance.choice(text or "0")))
        text = text[:at] + written + text[at + chance.randint(0, 1) :]
    return text


def test_each_format_refuses_the_same_strings(apiserver):
    lists = {name: {"type": "array", "items": samples.STRING | {"format": name}} for name in EDGES}
    crd, chance, differences = (
        samples.crd("Text", "formats.example.com", **lists),
        random.Random(1),
        [],
    )
    head = {"apiVersion": "formats.example.com/v1", "kind": "Text", "metadata": {"name": "a"}}
    with apiserver.kept_open(), dry_runs.all_installed(apiserver, [crd]):
        for name, (good, bad) in EDGES.items():
            texts = (
                good + bad + [slipped(chance.choice(good * 2 + bad), chance) for _ in range(SLIPS)]
            )
            # The server's time grows with the square of the number of errors.
            for batch in (texts[start : start + 100] for start in range(0, len(texts), 100)):
                refused = dry_runs.server_answer(apiserver, crd, head | {name: batch}).get(
                    "errors", ()
                )
                differences += [
                    (name, text)
                    for index, text in enumerate(batch)
                    if checker_for(name)(text) == (f"{name}[{index}]" in refused)
                ]
    assert differences == []
