"""The command as a process: odd streams, an early Ctrl+C, and completion inside a word."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.environment import ROOT, tool
from tests.product import EXECUTABLE, command, environment
from tests.samples import WIDGET

CRD = ROOT / "examples/crd.yaml"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"check {CRD} --json >/dev/full", "No space left"),
        (f"fields --schema {CRD} >/dev/full", "No space left"),
        (f"export sample --schema {CRD} >/dev/full", "No space left"),
        (f"export sample --schema {CRD} >&-", "Bad file descriptor"),
        ("check - <&-", "Bad file descriptor"),
        ("preview - <&-", "Bad file descriptor"),
    ],
)
def test_a_stream_that_fails_gives_one_line(tmp_path, line, reason):
    if not Path("/dev/full").exists():
        pytest.skip("/dev/full needs Linux")
    done = subprocess.run(
        f"{EXECUTABLE} {line}",
        shell=True,
        capture_output=True,
        text=True,
        env=environment(tmp_path),
    )
    (said,) = done.stderr.splitlines()
    assert (done.returncode, reason in said) == (2, True)


@pytest.mark.parametrize("more", [[], ["--json"]])
def test_output_is_utf_8_under_a_legacy_code_page(tmp_path, more):
    (crd := tmp_path / "a.yaml").write_text(WIDGET.replace("Passed to", "値"), encoding="utf-8")
    line = "explain", "Widget.spec.values", "--schema", crd, *more
    done = command(tmp_path, *line, PYTHONIOENCODING="cp1252")
    assert (done.returncode, "値" in done.stdout) == (0, True)


def test_ctrl_c_during_the_first_imports():
    program = (
        "import sys\n"
        "def interrupt(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'click': raise KeyboardInterrupt\n"
        "sys.addaudithook(interrupt)\n"
        f"exec(open({str(EXECUTABLE)!r}).read())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")


@pytest.mark.parametrize(
    ("shell", "script", "offered"),
    [
        (
            "bash",
            'eval "$(crd-explorer completion bash)"; COMP_WORDS=(c check --format = s);'
            "COMP_CWORD=4; _crd_explorer; echo $COMPREPLY",
            "sarif",
        ),
        (
            "zsh",
            'compdef() {}; eval "$(crd-explorer completion zsh)"; _describe() { echo ${(P)2} };'
            "words=(c check --format=s); CURRENT=3; _crd_explorer",
            "--format=sarif",
        ),
        (
            "fish",
            "crd-explorer completion fish | source; complete -C 'crd-explorer check --format=s'",
            "--format=sarif",
        ),
    ],
)
def test_a_value_is_completed_after_an_equals_sign(tmp_path, shell, script, offered):
    path = f"{EXECUTABLE.parent}{os.pathsep}{os.environ['PATH']}"
    variables = environment(tmp_path, PATH=path, HOME=tmp_path)
    output = subprocess.check_output([tool(shell), "-c", script], env=variables, text=True)
    assert output.split() == [offered]
