"""Plants seeded faults in a copy of a repository, and holds `dry-run --render` to a real server.

    python -m tests.conformance.planted_faults FOLDER [--rounds N] [--at-once N] [--seed N]

Each fault spoils one line. If the server then refuses an object, we must too, and at that line.
"""

import argparse
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from schemas.apiserver.release import MODELLED_RELEASE
from schemas.findings import InputError
from schemas.loaders.items import CRD_KIND
from schemas.loaders.kustomizations.files import NAMES
from tests.conformance.builtin.servers import server_of
from tests.conformance.rendered_repositories import AGREEMENTS, compared, our_run

_FIELD = re.compile(r"(\s*(?:- )?)(\w+):( *)([^#]*?)\s*")
# Faults in these mostly make another object, or no build at all.
_KEPT = ("apiVersion", "kind", "metadata", "op", "path", "target", "patch", "patches")
_REFUSED = "rounds in which a program refuses"


class Fault(NamedTuple):
    role: str
    path: Path
    line: int
    text: str


def _role(path):
    if "templates" in path.parts:
        return "template"
    if path.name == "values.yaml":
        return "values"
    if path.name in NAMES:
        return "kustomization"
    listing = "".join(x.read_text() for name in NAMES for x in path.parent.glob(name))
    patches = re.findall(r"(?m)^patches\w*:\n(?:[ #-].*\n?|\n)*", listing)
    return "patch" if any(path.name in each for each in patches) else "base"


def _spoilt(line, role):
    """The line with a wrong value, and with a misspelt key."""
    found = _FIELD.fullmatch(line)
    if not found or found[2] in _KEPT:
        return
    start, key, _, value = found.groups()
    if key in ("name", "namespace"):
        # kustomize refuses any other fault in these, and the server then sees nothing.
        yield from [f"{start}{key}: Not Valid!"] * ("{" not in value)
        return
    if value.isdigit():
        yield from (f"{start}{key}: many", f"{start}{key}: -1")
    elif value in ("true", "false"):
        yield f"{start}{key}: maybe"
    elif re.fullmatch(r"[\w\"'][^{]*", value):
        yield from (f"{start}{key}: Not Valid!", f"{start}{key}: 7")
    if role != "values" and (role != "kustomization" or len(start) > 6):
        yield line.replace(f"{key}:", f"{key}x:", 1)


def possible_faults(rendered):
    """By role, in the files that builds read."""
    faults = {}
    for path in sorted(map(Path, rendered.consumed)):
        if path.suffix in (".yaml", ".yml", ".tpl") and path.name != "Chart.yaml":
            content, role = path.read_text(), _role(path)
            lines = () if f"\nkind: {CRD_KIND}" in content else content.split("\n")
            for number, line in enumerate(lines, 1):
                for text in _spoilt(line, role):
                    faults.setdefault(role, []).append(Fault(role, path, number, text))
    return faults


def _errors(outcome):
    return [each for each in outcome.findings if each.severity == "error"]


def _round(server, run, faults, clean):
    """Yields words to count, and prints each difference."""
    originals = {fault.path: fault.path.read_text() for fault in faults}
    for fault in faults:
        lines = originals[fault.path].split("\n")
        lines[fault.line - 1] = fault.text
        fault.path.write_text("\n".join(lines))
    try:
        result, rendered, _ = run()
    except InputError:
        yield _REFUSED
        return
    finally:
        for path, content in originals.items():
            path.write_text(content)
    if any(build.failed and build.file not in clean for build in rendered.builds):
        yield _REFUSED
    # The server drops a connection that is idle.
    if server.open_connection:
        server.open_connection.close()
    planted = {(str(fault.path), fault.line): fault for fault in faults}
    changed = [each for each in result.results if each.document.text not in clean]
    found = set()
    for word, outcome, reply in compared(server, changed, rendered):
        yield word
        places = [(each.file, each.line) for each in _errors(outcome)]
        is_placed = not planted.keys().isdisjoint(places)
        found.update(planted[each] for each in places if each in planted)
        if word.startswith("both refuse"):
            yield "at the planted line" if is_placed else "at another line"
        if word not in AGREEMENTS or (word == "both refuse" and not is_placed):
            near = [x for x in faults if str(x.path) == outcome.file] or faults
            print(f"{word}: {outcome.kind} {outcome.name}")
            print(*(f"  planted: {x.path}:{x.line}: {x.text.strip()}" for x in near[:4]), sep="\n")
            for each in _errors(outcome)[:3]:
                print(f"  ours: {each.file}:{each.line}: {each.message[:160]}")
            print(f"  server: {reply and reply.body.get('message', '')[:300]}", flush=True)
    yield from (f"faults found in a {fault.role}" for fault in found)


def report(server, folder, schemas, release, rounds, at_once=1, seed=0):
    """Changes the folder's files meanwhile. A count is of objects, unless it says otherwise."""

    def run():
        return our_run(folder, schemas, release)

    result, rendered, _ = run()
    clean = {each.document.text for each in result.results}
    clean |= {build.file for build in rendered.builds if build.failed}
    possible, chance, counts = possible_faults(rendered), random.Random(seed), Counter()
    for _ in range(rounds):
        drawn = (chance.choice(possible[chance.choice(sorted(possible))]) for _ in range(at_once))
        faults = list({fault.path: fault for fault in drawn}.values())
        counts["faults"] += len(faults)
        counts.update(_round(server, run, faults, clean))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--schema", action="append", default=[], type=Path)
    parser.add_argument("--kubernetes", default=str(MODELLED_RELEASE))
    for name, default in (("--rounds", 20), ("--at-once", 1), ("--seed", 0)):
        parser.add_argument(name, default=default, type=int)
    given, total = parser.parse_args(), Counter()
    with server_of(given.kubernetes) as server:
        for folder in given.folders:
            with tempfile.TemporaryDirectory() as scratch:
                copy = shutil.copytree(folder, Path(scratch).resolve() / "copy", symlinks=True)
                plan = given.rounds, given.at_once, given.seed
                total += (counts := report(server, copy, given.schema, given.kubernetes, *plan))
            print(f"{folder}: {dict(sorted(counts.items()))}", flush=True)
    return int(any(word.startswith("only") for word in total))


if __name__ == "__main__":
    raise SystemExit(main())
