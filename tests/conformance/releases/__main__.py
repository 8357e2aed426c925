"""Puts the cases to each release's server, and counts where we differ. --record keeps the answers.

Servers are found as `binary_of` says. With CRD_EXPLORER_ANSWERS, a folder, none is asked twice.
"""

import argparse
import hashlib
import json
import os
import sys
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from schemas.apiserver.release import parse_releases
from tests.conformance.apiserver import running
from tests.conformance.builtin.servers import binary_of
from tests.conformance.releases import recording, updates
from tests.conformance.releases.suites import SUITES
from tests.releases.cases import MOVED_UPDATES


def answers_of(release, cases):
    """By suite and case."""
    folder = os.environ.get("CRD_EXPLORER_ANSWERS")
    file = Path(folder, f"crds-{release}.json") if folder else None
    known = json.loads(file.read_text()) if file and file.is_file() else {}
    found = {}
    with ExitStack() as stack:

        @cache
        def server():
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            return stack.enter_context(running(home, binary=binary_of(str(release))))

        for name, given in cases.items():
            suite = SUITES[name]
            keys = {k: _key(name, case, suite.premise(case, release)) for k, case in given.items()}
            if missing := {k: case for k, case in given.items() if keys[k] not in known}:
                known |= {keys[k]: x for k, x in suite.ask(server(), missing, release).items()}
                if file:
                    file.write_text(json.dumps(known))
            found[name] = {k: known[keys[k]] for k in given}
    return found


def _key(*question):
    return hashlib.sha256(json.dumps(question).encode()).hexdigest()[:24]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", default="all")
    parser.add_argument("--suite", nargs="+", default=list(SUITES), choices=SUITES)
    parser.add_argument("--random", type=int, default=0, help="seeded cases of each sort to add")
    parser.add_argument("--most", type=int, default=10, help="differences to show of each sort")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    if options.record and (options.release != "all" or options.suite != list(SUITES)):
        parser.error("--record takes every release and every suite")
    cases = {x: SUITES[x].written | SUITES[x].random(options.random) for x in options.suite}
    answers, total = {}, 0
    for release in parse_releases(options.release):
        answers[release] = answers_of(release, cases)
        for name, given in cases.items():
            theirs, difference = answers[release][name], SUITES[name].difference
            found = [(k, d) for k, x in given.items() if (d := difference(x, theirs[k], release))]
            print(f"{release} {name}: {len(found)} of {len(given)} differ", flush=True)
            for case, text in found[: options.most]:
                print(f"    {case[:200]}: {text[:400]}")
            total += len(found)
    if options.record:
        recording.write(answers, updates.moved_answers(MOVED_UPDATES))
    return bool(total)


if __name__ == "__main__":
    sys.exit(main())
