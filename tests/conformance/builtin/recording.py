"""Records a digest of each real server's answer to our own cases, for the tests to replay."""

import hashlib
import json
import sys
from pathlib import Path

from schemas.apiserver.release import MODELLED_RELEASE, parse_releases
from tests.conformance.builtin.answers import answers
from tests.conformance.builtin.cases import WEIGHTS, cases
from tests.conformance.builtin.comparison import DIGITS, difference, digests, our_answer

RECORDED = Path(__file__).with_name("recorded")


def recorded_cases(release):
    """Each release has mutations of its own, and the default one has most."""
    count = 1000 if release == MODELLED_RELEASE else 200
    return [case for kind in WEIGHTS for case in cases(kind, count, str(release), release.minor)]


def fingerprint(listed):
    return hashlib.sha256("".join(case.digest for case in listed).encode()).hexdigest()[:16]


def replay(release):
    """The names of the cases in which we differ from the record, and those that it expects."""
    record, listed = json.loads((RECORDED / f"{release}.json").read_text()), recorded_cases(release)
    assert record["cases"] == fingerprint(listed), "The cases have changed: run `make record`."
    told = record["answers"]
    theirs = [told[at : at + DIGITS] for at in range(0, len(told), DIGITS)]
    differing = [
        case.name
        for case, digest in zip(listed, theirs, strict=True)
        if digest not in digests(case, our_answer(case, str(release)))
    ]
    return differing, list(record["differences"])


def record(release):
    """What still differs is written down with its cause, so that a change to that list shows."""
    listed = recorded_cases(release)
    pairs = list(zip(listed, answers(str(release), listed), strict=True))
    differences = {
        case.name: found.sort
        for case, theirs in pairs
        if (found := difference(case, theirs, our_answer(case, str(release))))
    }
    content = {
        "cases": fingerprint(listed),
        "differences": differences,
        "answers": "".join(digests(case, theirs)[0] for case, theirs in pairs),
    }
    RECORDED.mkdir(exist_ok=True)
    (RECORDED / f"{release}.json").write_text(json.dumps(content, indent=1) + "\n")
    print(f"{release}: {len(listed):,} cases, of which {len(differences):,} differ.", flush=True)


if __name__ == "__main__":
    for each in parse_releases(sys.argv[1:] or "all"):
        record(each)
