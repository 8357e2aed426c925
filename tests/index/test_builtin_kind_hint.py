"""A search for one of Kubernetes' own kinds, where none is loaded."""

import pytest

from explorer.cli.main import run
from schemas.documents import write_yaml
from tests.samples import crd, obj


@pytest.mark.parametrize(("kind", "is_told"), [("deploy", True), ("Gadgit", False)])
def test_the_option_that_searches_them_is_named(kind, is_told, tmp_path, capsys):
    (path := tmp_path / "crd.yaml").write_text(write_yaml(crd(spec=obj())))
    run(["fields", "--schema", str(path), "--immutable", "--kind", kind])
    assert ("add --kubernetes 1." in "".join(capsys.readouterr())) == is_told
