"""Forks are tried in processes of their own, as the one that runs the tests has threads."""

import os
import signal
import subprocess
import sys
from textwrap import dedent

import pytest

from explorer.workers import every_core
from schemas.findings import InputError
from schemas.parallel import spread
from tests.environment import ROOT, wait_for

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")

# A task of the first process waits until a fork has taken one, so that both do some.
HEAD = """
import os, signal, sys, time
from explorer.workers import every_core
from schemas import parallel
PARENT = os.getpid()
taken, taking = os.pipe()
def share():
    if os.getpid() != PARENT:
        os.write(taking, b".")
    else:
        import select
        assert select.select([taken], [], [], 60)[0]
"""


def start(code, tmp_path, **options):
    variables = {"CRD_EXPLORER_PROCESSES": "3", "CRD_EXPLORER_CACHE": str(tmp_path)}
    return subprocess.Popen(
        [sys.executable, "-c", HEAD + dedent(code)],
        env=os.environ | variables,
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def output_of(code, tmp_path):
    output, errors = start(code, tmp_path).communicate(timeout=120)
    assert errors == ""
    return output.split()


def test_results_come_in_order_from_several_processes_with_their_very_codes(tmp_path):
    code = """
    from dataclasses import replace
    def work(number):
        share()
        from schemas.apiserver.codes import REQUIRED
        return number, os.getpid(), REQUIRED.at("x"), replace(REQUIRED, gap="unread"), "x" * 99_999
    with every_core():
        done = parallel.spread(work, range(300))
    from schemas.apiserver.codes import REQUIRED
    assert [each[0] for each in done] == list(range(300))
    assert all(each[2].code is REQUIRED and each[3].gap == "unread" for each in done)
    print(len({each[1] for each in done}) > 1)
    """
    assert output_of(code, tmp_path) == ["True"]


@pytest.mark.parametrize(
    "mishap", ["os.kill(os.getpid(), signal.SIGKILL)", "1 / 0", "return lambda: 0"]
)
def test_what_a_fork_leaves_undone_is_done_all_the_same(tmp_path, mishap):
    code = f"""
    def work(number):
        share()
        if os.getpid() != PARENT:
            {mishap}
        return number
    with every_core():
        print(parallel.spread(work, range(300)) == list(range(300)))
    """
    assert output_of(code, tmp_path) == ["True"]


def test_the_first_error_is_the_one_raised(tmp_path):
    code = """
    def work(number):
        if number >= 25:
            raise ValueError(number)
    try:
        with every_core():
            parallel.spread(work, range(300))
    except ValueError as error:
        print(error)
    """
    assert output_of(code, tmp_path) == ["25"]


@pytest.mark.parametrize("hindrance", ["del os.fork", "os.fork = lambda: os.close(-1)"])
def test_without_fork_one_process_does_it_all(tmp_path, hindrance):
    code = f"""
    {hindrance}
    with every_core():
        print(parallel.spread(lambda n: (n, os.getpid()), range(300))[-1] == (299, PARENT))
    """
    assert output_of(code, tmp_path) == ["True"]


@pytest.mark.parametrize("is_killed", [False, True])
def test_no_fork_outlives_its_parent_or_says_anything(tmp_path, is_killed):
    code = f"""
    def work(number):
        if os.getpid() != PARENT:
            open({str(tmp_path / "started")!r}, "w").close()
        time.sleep(0.1)
    try:
        with every_core():
            parallel.spread(work, range(400), lambda _: 1)
    except KeyboardInterrupt:
        print("interrupted")
    """
    process = start(code, tmp_path, start_new_session=True)
    wait_for((tmp_path / "started").exists, "a fork")
    if is_killed:
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    # The forks hold these pipes too, so they close when the last has ended.
    # A task takes 4 seconds, and two forks would need 18 for them all.
    assert process.communicate(timeout=15) == ("" if is_killed else "interrupted\n", "")


def test_every_fork_is_waited_for(tmp_path):
    code = """
    with every_core():
        for _ in range(2):
            parallel.spread(lambda _: share(), range(300))
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        print("none")
    """
    assert output_of(code, tmp_path) == ["none"]


def test_a_dry_run_gives_the_same_from_any_number_of_processes(tmp_path):
    code = """
    from schemas.documents import ParseBudget, read_many
    from schemas.dry_run.lookup import Schemas, schema_findings
    from schemas.dry_run.objects import dry_run
    from schemas.loaders import load
    from tests.samples import inputs
    from tests.workers.sample import gadget, large_crd
    parallel.SECONDS_A_WORKER = parallel._SECONDS_A_TASK = 1e-4
    rival = large_crd("Gizmo").replace("plural: gizmos", "plural: gizmos\\n    singular: gadget")
    texts = [(f"{n}.yaml", gadget(n)) for n in range(600)]
    texts += [("bad.yaml", "a: ["), ("alias.yaml", "kind: &a X\\nb: *a"), ("crd.yaml", large_crd())]
    texts += [("rival.yaml", rival)]
    crds = {f"{kind}.yaml": large_crd(kind, extra={}) for kind in ("Gadget", "Gizmo", "Thing")}
    def answer(checks_crds=False):
        schemas, read = Schemas(load(inputs(crds))), read_many(texts, ParseBudget())
        documents = [x for each in read for x in each.documents]
        outcomes = dry_run(documents, schemas, as_installed=True, checks_crds=checks_crds)
        on_crds = schema_findings(schemas.given.kinds, schemas, schemas.release)
        return [each.to_json() for each in outcomes], [each.unread for each in read], on_crds
    with every_core():
        spread_out = answer(checks_crds=True)
    assert spread_out == answer() and len(spread_out[2]) == 3
    print(*{finding["code"] for each in spread_out[0] for finding in each["findings"]})
    """
    codes = set(output_of(code, tmp_path))
    assert codes >= {"rule-failed", "value-out-of-range", "no-schema", "crd-names-taken"}


def test_a_chore_is_done_once_by_the_first_process_and_only_beside_workers(tmp_path):
    code = """
    with every_core(), parallel.meanwhile(lambda: print(os.getpid() == PARENT, flush=True)):
        parallel.spread(abs, range(3))
        print("few", flush=True)
        parallel.spread(lambda _: time.sleep(0.002), range(300))
        parallel.spread(abs, range(300))
    """
    assert output_of(code, tmp_path) == ["few", "True"]


def test_the_engine_forks_only_when_asked_to():
    assert set(spread(lambda _: os.getpid(), range(1000))) == {os.getpid()}


@pytest.mark.parametrize("given", ["0", "-1", "many"])
def test_a_bad_number_of_processes_is_refused(monkeypatch, given):
    monkeypatch.setenv("CRD_EXPLORER_PROCESSES", given)
    with pytest.raises(InputError, match="CRD_EXPLORER_PROCESSES"), every_core():
        pass


def test_a_folder_is_listed_and_read_alike_by_any_number_of_processes(tmp_path):
    top = tmp_path / "top"
    files = {f"{n % 2}/{n:03}/a/b/c.yaml": str(n).encode() for n in range(500)}
    files |= {"0/000.yaml": b"", "1/001/large.yaml": b"#" * 70_000, "z.yaml": b"z"}
    for name, content in (files | {"1/003/a/.b/c.yaml": b"", "0/002/.d.yaml": b""}).items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content)
    in_order = sorted(files.items(), key=lambda each: each[0].split("/"))
    code = f"""
    from pathlib import Path
    from schemas.loaders.disk import files_by_real_path
    top, fork, forks = Path({str(top)!r}), os.fork, []
    os.fork = lambda: forks.append(1) or fork()
    def listed(reads_ahead):
        found = files_by_real_path([top], top, hidden := [], reads_ahead).values()
        assert all(x.size == len(x.read()) for x in found)
        return [(x.name, x.read()) for x in found], hidden
    alone = listed(False)
    with every_core():
        print(listed(True) == alone, bool(forks))
    print(alone)
    """
    expected = in_order, ["0/002/.d.yaml", "1/003/a/.b/"]
    assert output_of(code, tmp_path) == f"True True {expected}".split()
