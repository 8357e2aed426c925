import os
import select
import shutil
import signal
import subprocess
import sys
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest

from explorer.rendering import programs
from tests.cli.diffing import write
from tests.environment import free_port, tool
from tests.rendering.building import (
    BASE,
    CONFIG_MAP,
    DEPLOYMENT,
    built,
    codes,
    faults,
    patch,
    values,
)

TOP = "prod/kustomization.yaml"
ON_BASE = "resources: [../base]\n"
PATCHED = f"{ON_BASE}patches:\n  - path: patch.yaml\n"


def operations(*lines):
    written = "".join(f"      {line}\n" for line in lines)
    return f"{ON_BASE}patches:\n  - target: {{kind: Deployment}}\n    patch: |\n{written}"


def test_a_base_and_a_component_are_built_only_inside_their_overlay():
    rendered = built(
        {
            **BASE,
            "base/web.yaml": DEPLOYMENT.replace("          image: nginx\n", ""),
            "image/kustomization.yaml": "kind: Component\npatches: [{path: patch.yaml}]\n",
            "image/patch.yaml": patch("        - {name: web, image: nginx}\n"),
            TOP: f"{ON_BASE}components: [../image]\n",
        }
    )
    assert faults(rendered) == []
    assert [each.title for each in rendered.builds] == ["prod"]
    assert {"base/web.yaml", "image/patch.yaml", TOP} < rendered.consumed
    assert rendered.answers_as[0].startswith("kustomize 5.")
    assert "annotations" not in values(rendered, "Deployment")[0]["metadata"]


def test_what_only_an_excluded_overlay_completes_is_skipped():
    files = {
        **BASE,
        "base/web.yaml": DEPLOYMENT.replace("          image: nginx\n", ""),
        TOP: PATCHED,
        "prod/patch.yaml": patch("        - {name: web, image: nginx}\n"),
        "other/kustomization.yaml": "resources: [a.yaml]\n",
        "other/a.yaml": CONFIG_MAP,
        "all/kustomization.yaml": "resources: [../prod, ../other]\n",
    }
    rendered = built(files, is_excluded=lambda name: name.startswith(("prod/", "all/")))
    assert faults(rendered) == [(name, "render-skipped") for name in BASE]
    assert [each.title for each in rendered.builds] == ["other"]


def test_an_unused_component_is_skipped_and_its_patch_is_no_manifest():
    files = {"kustomization.yaml": "kind: Component\npatches: [{path: a.yaml}]\n", "a.yaml": "{}"}
    rendered = built(files)
    assert (codes(rendered), rendered.builds) == (["render-skipped"] * 2, [])
    assert rendered.consumed == set(files)


def test_a_fault_in_a_base_is_reported_once_though_overlays_move_and_rename_it():
    files = {**BASE, "base/web.yaml": DEPLOYMENT.replace(": 80", ": 70000")}
    for count in range(3):
        files[f"{count}/kustomization.yaml"] = f"{PATCHED}namePrefix: p{count}-\n"
        sidecars = "".join(f"        - {{name: s{x}, image: s}}\n" for x in range(count))
        files[f"{count}/patch.yaml"] = patch(f"{sidecars}        - {{name: web, image: web}}\n")
    rendered = built(files)
    assert len(rendered.documents) == 3
    assert faults(rendered) == [("base/web.yaml", "- containerPort: 70000")]


def test_equal_objects_are_checked_once_and_each_faulty_patch_is_named():
    bad = patch("        - name: web\n          imagePullPolicy: Sometimes\n")
    files = {f"{x}/kustomization.yaml": PATCHED for x in "ab"} | {
        f"{x}/patch.yaml": bad for x in "ab"
    }
    rendered = built(BASE | files)
    assert len(rendered.documents) == 1
    assert faults(rendered) == [(f"{x}/patch.yaml", "imagePullPolicy: Sometimes") for x in "ab"]


CONTAINER = "/spec/template/spec/containers/0"


@pytest.mark.parametrize(
    ("top", "line"),
    [
        (operations("- op: add", f"  path: {CONTAINER}/tty", "  value: loud"), "value: loud"),
        (
            operations(
                "- op: add",
                f"  path: {CONTAINER}/ports/-",
                "  value:",
                "    port: 1",
                "    containerPort: 1",
            ),
            "port: 1",
        ),
        (operations("- op: remove", f"  path: {CONTAINER}/image"), f"path: {CONTAINER}/image"),
        (f"{ON_BASE}namePrefix: Prod_\n", "namePrefix: Prod_"),
        (f"{ON_BASE}namespace: Prod\n", "namespace: Prod"),
        (
            f"{ON_BASE}transformers:\n  - |\n    apiVersion: builtin\n    kind: LabelTransformer\n"
            "    metadata: {name: a}\n    labels:\n      team: a b\n"
            "    fieldSpecs: [{path: metadata/labels, create: true}]\n",
            "team: a b",
        ),
        (f"{ON_BASE}replicas:\n  - name: web\n    count: -1\n", "count: -1"),
        (f"{ON_BASE}labels:\n  - pairs:\n      ok: a\n      team: a b\n", "team: a b"),
        (
            f"{ON_BASE}configMapGenerator:\n  - name: Bad_Name\n    literals: [a=b]\n",
            "- name: Bad_Name",
        ),
        (
            f"{ON_BASE}replacements:\n  - source: {{kind: Deployment}}\n    targets:\n"
            "      - select: {kind: Deployment}\n        options: {create: true}\n"
            "        fieldPaths:\n          - spec.template.spec.dnsPolicy\n",
            "- spec.template.spec.dnsPolicy",
        ),
    ],
)
def test_a_fault_that_a_kustomization_brings_is_at_its_line(top, line):
    assert faults(built(BASE | {TOP: top})) == [(TOP, line)]


def test_an_object_is_traced_though_a_patch_replaces_its_annotations():
    top = operations("- {op: add, path: /metadata/annotations, value: {a: b}}")
    files = {"base/web.yaml": DEPLOYMENT.replace(": 80", ": 70000"), TOP: top}
    assert faults(built(BASE | files)) == [("base/web.yaml", "- containerPort: 70000")]


def test_a_remote_file_is_fetched_and_its_fault_is_at_the_line_that_names_it(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    Path("../web.yaml").write_text(DEPLOYMENT.replace(": 80", ": 70000"))
    handler = partial(SimpleHTTPRequestHandler, directory="..")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        entry = f"- http://127.0.0.1:{server.server_port}/web.yaml"
        try:
            rendered = built(
                {"far/kustomization.yaml": f"resources:\n{entry}\n", TOP: "bases: [../far]"}
            )
        finally:
            server.shutdown()
    assert faults(rendered) == [("far/kustomization.yaml", entry)]


def test_a_part_that_is_wrong_as_a_whole_is_laid_to_the_one_patch_that_broke_it():
    limited = DEPLOYMENT + "          resources:\n            limits: {cpu: 1}\n"
    files = {**BASE, "base/web.yaml": limited}
    for name, cpu in (("small", "1"), ("large", "2")):
        files[f"{name}/kustomization.yaml"] = PATCHED
        files[f"{name}/patch.yaml"] = patch(
            f"        - name: web\n          resources:\n            requests: {{cpu: {cpu}}}\n"
        )
    assert faults(built(files)) == [("large/patch.yaml", "requests: {cpu: 2}")]


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (
            {"base/kustomization.yaml": "resources:\n  - web.yaml\n  - gone.yaml\n"},
            ("base/kustomization.yaml", "- gone.yaml"),
        ),
        ({"base/web.yaml": "kind: A\nb: [\nc: d: e\n"}, ("base/web.yaml", "c: d: e")),
        (
            {"base/kustomization.yaml": "resources: [web.yaml]\nnamespaces: a\n"},
            ("base/kustomization.yaml", "namespaces: a"),
        ),
        (
            {TOP: PATCHED, "prod/patch.yaml": CONFIG_MAP},
            ("prod/patch.yaml", "name: settings"),
        ),
        (
            {TOP: operations("- op: replace", "  path: /spec/no/such", "  value: 1")},
            (TOP, "path: /spec/no/such"),
        ),
    ],
)
def test_a_refused_build_is_reported_once_at_its_cause(files, fault):
    rendered = built(BASE | {TOP: ON_BASE, "test/kustomization.yaml": ON_BASE} | files)
    assert (faults(rendered), codes(rendered)) == ([fault], ["render-failed"])


def test_kustomizations_in_a_cycle_are_no_pass():
    files = {f"{x}/kustomization.yaml": f"resources: [../{y}]\n" for x, y in ("ab", "ba")}
    assert set(codes(built(files))) == {"render-failed"}


@pytest.mark.parametrize("path", ["base.yaml", "team/bases.git//web?ref=v1"])
def test_a_remote_base_out_of_reach_is_no_pass_and_the_rest_is_checked(path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    url = f"http://me:hunter2@127.0.0.1:{free_port()}/{path}"
    rendered = built(
        {
            **BASE,
            "remote/kustomization.yaml": f"resources:\n  - {url}\n",
            TOP: "resources: [../base, ../remote]\n",
        }
    )
    (finding,) = rendered.findings
    assert (finding.code.name, finding.code.gap) == ("render-remote-unreachable", "unjudged")
    assert (finding.file, finding.line) == ("remote/kustomization.yaml", 2)
    assert "hunter2" not in finding.message
    assert len(values(rendered, "Deployment")) == 1


def test_plugins_stay_off_and_nothing_is_written():
    plugin = (
        "apiVersion: example.com/v1\nkind: Touch\nmetadata:\n  name: touch\n  annotations:\n"
        "    config.kubernetes.io/function: 'exec: {path: ./touch.sh}'\n"
    )
    Path("touch.sh").write_text("#!/bin/sh\ntouch ran\n")
    Path("touch.sh").chmod(0o755)
    files = {
        "kustomization.yaml": "generators: [plugin.yaml]\n",
        "plugin.yaml": plugin,
        "helm/kustomization.yaml": "helmCharts: [{name: web}]\n",
    }
    rendered = built(BASE | files)
    assert codes(rendered) == ["render-plugin-off"] * 2
    assert {str(x) for x in Path().rglob("*") if x.is_file()} == {*BASE, *files, "touch.sh"}


def only_on_path(monkeypatch, *names):
    folder = Path("../bin").resolve()
    folder.mkdir()
    for name in names:
        (folder / name).symlink_to(tool(name))
    monkeypatch.setattr(shutil, "which", lambda name, real=shutil.which: real(name, path=folder))
    monkeypatch.setattr("tests.rendering.building.tool", str)
    return folder


def test_kubectl_stands_in_for_kustomize(monkeypatch):
    only_on_path(monkeypatch, "kubectl")
    rendered = built(BASE | {TOP: f"{ON_BASE}namespace: Prod\n"})
    assert faults(rendered) == [(TOP, "namespace: Prod")]


def test_an_absent_program_is_no_pass(monkeypatch):
    only_on_path(monkeypatch)
    rendered = built(BASE | {"chart/Chart.yaml": "name: web\n"})
    assert codes(rendered) == ["render-program-absent"] * 2
    assert all(each.failed for each in rendered.builds)


@pytest.mark.parametrize(
    ("script", "words"),
    [("import time; time.sleep(60)", "did not end"), ("while True: print('a' * 9999)", "wrote")],
)
def test_a_program_is_ended_at_a_limit(monkeypatch, script, words):
    program = only_on_path(monkeypatch) / "kustomize"
    program.write_text(f"#!{sys.executable}\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setattr(programs, *(("OUTPUT_BYTES", 9) if words == "wrote" else ("SECONDS", 0.1)))
    (finding,) = built(BASE).findings
    assert finding.code.name == "limit-exceeded"
    assert words in finding.message


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_programs_and_their_children_and_is_no_pass(number, tmp_path):
    write(BASE | {"../bin/kustomize": '#!/bin/sh\nsleep 60 > "$HELD" &\nwait\n'})
    (tmp_path / "bin/kustomize").chmod(0o755)
    os.mkfifo(held := tmp_path / "held")
    (temporary := tmp_path / "temporary").mkdir()
    path = f"{tmp_path}/bin:{os.environ['PATH']}"
    command = subprocess.Popen(
        [Path(sys.executable).with_name("crd-explorer"), "dry-run", ".", "--render"],
        env=os.environ | {"PATH": path, "HELD": str(held), "TMPDIR": str(temporary)},
        preexec_fn=partial(signal.signal, number, signal.SIG_DFL),
    )
    with held.open() as pipe:
        command.send_signal(number)
        assert command.wait(30) == 128 + number
        # The pipe ends when the last process that holds it does.
        assert select.select([pipe], [], [], 30)[0]
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(("folder", "is_deployed"), [("staging", True), ("common", False)])
def test_an_overlay_is_built_though_another_builds_on_it_and_mends_it(folder, is_deployed):
    replicas = "replicas:\n  - name: web\n    count: %d\n"
    inner = f"{folder}/kustomization.yaml"
    files = {inner: ON_BASE + replicas % -1, TOP: f"resources: [../{folder}]\n{replicas % 3}"}
    assert faults(built(BASE | files)) == [(inner, "count: -1")] * is_deployed


def test_a_namespace_that_a_kustomization_renames_is_at_that_line():
    own = {"prod/own.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: prod}\n"}
    rendered = built(own | {TOP: "resources: [own.yaml]\nnamespace: Prod\n"})
    assert faults(rendered) == [(TOP, "namespace: Prod")]


def test_objects_of_one_name_in_two_namespaces_keep_their_own_lines():
    both = "".join(f"---\n{CONFIG_MAP}  namespace: {x}\nimmutable: {x}\n" for x in "ab")
    rendered = built({"kustomization.yaml": "resources: [both.yaml]\n", "both.yaml": both})
    assert faults(rendered) == [("both.yaml", "immutable: a"), ("both.yaml", "immutable: b")]
