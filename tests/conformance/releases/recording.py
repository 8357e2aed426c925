"""The servers' answers to the written cases, each kept only where it differs from the one before.

A case is left out if every release answers as other tests have recorded of the live one.
"""

import json
from pathlib import Path

from schemas.apiserver.release import RELEASES
from tests.conformance.releases.suites import SUITES

FILE = Path(__file__).parents[2] / "releases" / "recorded.json"
MOVED = "moved updates"


def write(answers, moved):
    """`answers` is by release, suite and case."""
    parts = {name: _changes(answers, name) for name in SUITES} | {MOVED: moved}
    texts = (
        f'"{name}": {{\n' + ",\n".join(json.dumps({k: v})[1:-1] for k, v in part.items()) + "\n}"
        for name, part in parts.items()
    )
    FILE.write_text("{\n" + ",\n".join(texts) + "\n}\n")


def _changes(answers, suite):
    found, known = {}, SUITES[suite].recorded()
    for name in SUITES[suite].written:
        last = known.get(name)
        for release in RELEASES:
            if (answer := answers[release][suite][name]) != last:
                last = found.setdefault(name, {})[str(release)] = answer
    return found


def read(suite, release):
    found = SUITES[suite].recorded()
    for name, changes in json.loads(FILE.read_text())[suite].items():
        for each in RELEASES[: RELEASES.index(release) + 1]:
            if str(each) in changes:
                found[name] = changes[str(each)]
    return found


def read_moved():
    return json.loads(FILE.read_text())[MOVED]
