"""Compares our answers on built-in kinds with a real server's, and groups the differences."""

import argparse
import json
import sys
from collections import Counter, defaultdict

from schemas.builtin.releases import DEFAULT_RELEASE
from tests.conformance.builtin.answers import answers
from tests.conformance.builtin.cases import WEIGHTS, cases
from tests.conformance.builtin.comparison import SORTS, difference, our_answer


def _arguments():
    parser = argparse.ArgumentParser("python -m tests.conformance.builtin", description=__doc__)
    add = parser.add_argument
    add("--release", nargs="+", default=[DEFAULT_RELEASE], metavar="X.Y")
    add("--kind", nargs="+", default=[], help="by default all")
    add("--mutations", type=int, default=2000, help="of all kinds; each kind gets its share")
    add("--public", action="store_true", help="also the manifests in CRD_EXPLORER_MANIFESTS")
    add("--only", nargs="+", default=[], help="files of seeds and written cases, or `public`")
    add("--seed", type=int, default=0)
    add("--sort", nargs="+", default=SORTS, choices=SORTS, help="the differences to list")
    add("--most", type=int, default=40, help="how many causes to list")
    add("--show", metavar="CASE", help="print the case whose name ends so, and both answers")
    add("--fill", action="store_true", help="only ask the server")
    return parser.parse_args()


def _compare(release, asked):
    kinds = [each for each in WEIGHTS if not asked.kind or each.rpartition("/")[2] in asked.kind]
    listed = [
        case
        for kind in kinds
        for case in cases(kind, asked.mutations, release, asked.seed, asked.public, asked.only)
        if case.name.endswith(asked.show or "")
    ]
    told = answers(release, listed)
    groups = defaultdict(list)
    for case, theirs in () if asked.fill else zip(listed, told, strict=True):
        try:
            ours = our_answer(case, release)
        except Exception as error:
            error.add_note(f"In the case {case.name}")
            raise
        if asked.show:
            parts = {"old": case.old, case.operation: case.object, "server": theirs, "we": ours}
            print(case.name, *(f"{k}: {json.dumps(v)}" for k, v in parts.items() if v), sep="\n")
        if found := difference(case, theirs, ours):
            groups[found.sort, found.cause].append((case, found.detail))
    _print_groups(groups, asked)
    counts = Counter(sort for (sort, _), members in groups.items() for _ in members)
    print(
        f"{release}: {len(listed):,} cases, of which the server refuses "
        f"{sum('errors' in each for each in told):,}.",
        *(() if asked.fill else (f"{sort}: {counts[sort]:,}." for sort in SORTS)),
    )
    return bool(groups)


def _print_groups(groups, asked):
    keys = [key for key in groups if key[0] in asked.sort]
    keys.sort(key=lambda key: (SORTS.index(key[0]), -len(groups[key])))
    for sort, cause in keys[: asked.most]:
        case, detail = groups[sort, cause][0]
        print(f"{len(groups[sort, cause]):4} {sort}: {cause}")
        print(f"      {case.name} ({case.operation} {case.change[:160]})\n      {detail[:600]}")


if __name__ == "__main__":
    arguments = _arguments()
    # Each release is run, whatever the earlier ones show.
    differing = [release for release in arguments.release if _compare(release, arguments)]
    sys.exit(bool(differing))
