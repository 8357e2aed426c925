import subprocess
import sys

import pytest

from schemas.index.fields import index_kind
from schemas.index.server_rules import server_rules
from schemas.loaders import release_kinds
from tests.samples import WIDGET


@pytest.mark.parametrize("release", ["1.29", "1.37"])
def test_the_index_calls_immutable_just_what_the_rules_do(release):
    fields = [
        (field, look_up(field.path).immutable)
        for kind in release_kinds(release)
        if (look_up := server_rules(kind))
        for field in index_kind(kind)[0]
    ]
    assert {is_immutable for _, is_immutable in fields} == {True, False}
    assert [
        (x.kind.name, x.path) for x, is_immutable in fields if x.immutable != is_immutable
    ] == []


@pytest.mark.parametrize("words", ["fields --immutable", "explain Widget.spec"])
def test_custom_resources_load_no_built_in_rules(words):
    script = (
        "import sys; from explorer.cli.main import run; status = run(sys.argv[1:]); "
        "sys.exit(status or [x for x in sys.modules if 'strategies.builtin' in x] or 0)"
    )
    command = [sys.executable, "-c", script, *words.split(), "--schema", "-"]
    done = subprocess.run(command, input=WIDGET, text=True, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
