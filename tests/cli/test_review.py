import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from explorer.services.review import ReviewRequest, review, safe_fixes
from schemas.findings import Edit, Fix
from tests.environment import tool
from tests.product import command
from tests.review.projects import (
    COMMITTED,
    SAMPLE,
    SIZE,
    TYPES,
    UNSETTABLE,
    as_files,
    committed,
    faults,
    kubebuilder,
    sample,
    types,
    unsettable,
)
from tests.services.faces import written

COLUMN = '// +kubebuilder:printcolumn:name=Size,type=integer,JSONPath=".spec.szie"\n'
MISSPELT = types(SIZE + UNSETTABLE).replace("type Widget", f"{COLUMN}type Widget")


def commit():
    for words in ("init -q", "add -A", "-c user.name=a -c user.email=a@example.com commit -qm a"):
        subprocess.run([tool("git"), *words.split()], check=True)


def test_with_no_arguments_it_reviews_the_project_here(cli):
    assert cli("review").status == 2
    written(kubebuilder(SIZE + UNSETTABLE))
    outcome = cli("review")
    assert outcome.status == 0
    assert outcome.out.startswith("Ready, with warnings. 1 warning in 1 CRD and 1 sample.\n")
    strictly = cli("review --fail-on warning")
    assert (strictly.status, strictly.out[:10]) == (1, "Not ready.")
    assert f"::warning file={TYPES}" in cli("review --format github").out


def test_a_large_project_fits_150_lines(cli):
    fields = "".join(unsettable(f"a{n}") for n in range(90))
    written(kubebuilder(SIZE + fields, ["Widget", *(f"Kind{n}" for n in range(24))]))
    outcome = cli("review")
    assert len((outcome.out + outcome.err).splitlines()) <= 150
    assert "90 warnings in 25 CRDs" in outcome.out
    assert cli("review --all").out.count(f"{TYPES}:") >= 90


def test_base_is_a_revision(cli):
    written(kubebuilder(SIZE + UNSETTABLE))
    commit()
    assert faults(cli("review --base HEAD --json").json) == []
    written(kubebuilder(UNSETTABLE))
    answer = cli("review --base HEAD --json").json
    assert ("field-removed", TYPES) in faults(answer)
    assert (answer["summary"]["breaking"], answer["summary"]["in_base"]) == (1, 1)
    assert cli(f"review {COMMITTED} --base HEAD --json").json["summary"]["breaking"] == 1
    assert cli("review --base nowhere").status == 2


def test_a_moved_api_is_not_taken_for_a_new_one(cli):
    written(kubebuilder(SIZE + UNSETTABLE))
    commit()
    written(kubebuilder(UNSETTABLE))
    Path("api").rename("apis")
    outcome = cli("review apis --base HEAD")
    assert (outcome.status, "was elsewhere" in outcome.err) == (2, True)
    assert cli("review --base HEAD --json").json["summary"]["breaking"] == 1


def test_fix_mends_what_is_safe_and_leaves_the_rest(cli):
    for name, text in ((TYPES, MISSPELT), *committed(MISSPELT).items()):
        written({name: text})
        outcome = cli(f"review {name} --fix --json")
        assert faults(outcome.json) == [("no-valid-value", name)]
        assert Path(name).read_text() == text.replace("szie", "size")
        assert "No fix was applied" in cli(f"review {name} --fix").err


def test_a_fix_that_is_called_safe_and_is_not_is_withheld():
    source = types(SIZE + UNSETTABLE)
    request = ReviewRequest(files=as_files({TYPES: source}))
    reviewed = review(request, None)
    line = source.splitlines().index(SIZE.splitlines()[0]) + 1

    def offering(marker):
        edit = Edit(TYPES, line, 1, line, 1, f"\t// {marker}\n")
        placed = next(each for each in reviewed.findings if each.finding.severity == "warning")
        finding = replace(placed.finding, fixes=(Fix("", (edit,), is_safe=True),))
        return safe_fixes(request, replace(reviewed, findings=[placed._replace(finding=finding)]))

    assert offering("How many.").mended == 1
    for harmful in ("+kubebuilder:validation:Minimum=3", "+kubebuilder:validation:MaxLength=3"):
        fixes = offering(harmful)
        assert (fixes.edits, [each.code.name for each in fixes.findings]) == ((), ["fix-withheld"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_fix_keeps_the_encoding_and_line_ends(cli, encoding):
    text = "\ufeff" + committed(MISSPELT)[COMMITTED].replace("\n", "\r\n")
    Path("a.yaml").write_bytes(text.encode(encoding))
    cli("review a.yaml --fix")
    assert Path("a.yaml").read_bytes() == text.replace("szie", "size").encode(encoding)


def test_a_linked_api_is_read_and_not_edited_outside_the_project(cli):
    written({"operator/go.mod": "module a\n", "shared/v1/types.go": MISSPELT})
    Path("operator/api").symlink_to("../shared")
    Path("shared/loop").symlink_to(".")
    answer = cli("review operator --fix --json").json
    codes = {each["code"] for each in answer["findings"]}
    assert {"no-valid-value", "column-path-unknown", "part-not-reviewed"} <= codes
    assert Path("shared/v1/types.go").read_text() == MISSPELT


def test_a_second_process_changes_no_finding_on_a_patched_crd(cli):
    many = "".join(f'\tF{n} string `json:"f{n},omitempty"`\n' for n in range(600))
    patch = "- {op: replace, path: /spec/scope, value: Galaxy}\n"
    kustomization = (
        "resources: [bases/example.com_widgets.yaml]\n"
        "patches: [{path: patch.yaml, target: {kind: CustomResourceDefinition}}]\n"
    )
    files = kubebuilder(SIZE + UNSETTABLE + many) | {SAMPLE: sample(size=10)}
    written(
        files | {"config/crd/kustomization.yaml": kustomization, "config/crd/patch.yaml": patch}
    )
    answers = [
        json.loads(command(Path("home"), "review", "--json", CRD_EXPLORER_PROCESSES=count).stdout)
        for count in ("1", "2")
    ]
    assert answers[0] == answers[1]
    assert {file for _, file in faults(answers[0])} == {COMMITTED, SAMPLE, TYPES}
    (refusal,) = (
        each
        for each in answers[0]["findings"]
        if each["file"] == COMMITTED and each["severity"] == "error"
    )
    assert "scope:" in files[COMMITTED].split("\n")[refusal["line"] - 1]


def test_a_client_beside_the_go_is_one_note(cli):
    written(kubebuilder() | {f"api/client/{name}.py": "" for name in "abc"})
    (note,) = (x for x in cli("review --json").json["findings"] if x["code"] == "file-left-out")
    assert note["message"].endswith("So are 2 more.")


def test_what_was_stale_at_the_base_is_not_new(cli):
    written(kubebuilder() | {TYPES: types(SIZE.replace("9", "10"))})
    commit()
    assert faults(cli("review --base HEAD --json").json) == []
    written({TYPES: types(SIZE.replace("9", "11"))})
    assert faults(cli("review --base HEAD --json").json) == [("crd-stale", TYPES)]
