"""Records what each release of controller-gen makes of the cases in tests/generators/fixtures.

Run as `python -m tests.conformance.record_controller_gen`.
"""

import json

from schemas.generators.releases import VERSIONS
from tests.conformance import controller_gen
from tests.generators.go_cases import FAILS, RECORDED, case_files, cases, comparable, options_for


def real_outcomes(named_cases, options):
    """For each case, its CRDs or FAILS. A case's group must start with its name."""
    files = {path: text for case in named_cases.values() for path, text in case.items()}
    run = controller_gen.crd(files, options)
    if not _has_stray_errors(run):
        made = {name: [] for name in named_cases}
        for crd in run.crds.values():
            made.get(crd["spec"]["group"].partition(".")[0], []).append(crd)
        return {
            name: FAILS if run.failed_in(name) or not crds else comparable(crds, options)
            for name, crds in made.items()
        }
    items = list(named_cases.items())
    if len(items) == 1:
        return dict.fromkeys(named_cases, FAILS)
    halves = items[: len(items) // 2], items[len(items) // 2 :]
    return {k: v for half in halves for k, v in real_outcomes(dict(half), options).items()}


def _has_stray_errors(run):
    """A crash, or an error in an imported package, does not say which case caused it."""
    return "\ngoroutine " in run.errors or any(
        line.startswith(("/", "k8s.io/")) for line in run.errors.splitlines()
    )


def main():
    recording = {}
    for release in reversed(VERSIONS):
        for file in case_files():
            for name, outcome in real_outcomes(cases(file), options_for(file, release)).items():
                outcomes = recording.setdefault(name, {})
                if not outcomes or outcomes[min(outcomes)] != outcome:
                    outcomes[release] = outcome
    lines = (
        f'"{name}":{json.dumps(outcomes, separators=(",", ":"), ensure_ascii=False)}'
        for name, outcomes in sorted(recording.items())
    )
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
