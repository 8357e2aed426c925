import os

import pytest

from schemas.findings import InputError
from schemas.repository.excluding import excluding_glob


@pytest.mark.parametrize(
    ("glob", "matched", "unmatched"),
    [
        ("*.json", "./a/b.json", "a/b.jsonnet"),
        ("vendor", "a/vendor/b/c.yaml", "a/vendored/c.yaml"),
        ("tests/", "tests/a.yaml", "mytests/a.yaml"),
        ("apps/*.yaml", "repo/apps/a.yaml", "apps/b/a.yaml"),
        ("apps/**", "apps/b/a.yaml", "apps.yaml"),
        ("**/crds/*.yaml", "crds/a.yaml", "crds/a.json"),
        ("./apps", "apps/a.yaml", "b/apps/a.yaml"),
        ("/tmp/x/*", "/tmp/x/a/b.yaml", "/a/tmp/x/b.yaml"),
        ("[!a]?.yaml", "b1.yaml", "a1.yaml"),
        ("a+(b) é.yaml", "a+(b) é.yaml", "aab é.yaml"),
        (r"regex:\.sops\.ya?ml$", "a/b.sops.yml", "a/b.yml"),
    ],
)
def test_what_a_glob_matches(glob, matched, unmatched):
    assert excluding_glob(matched, ["other", glob]) == glob
    assert excluding_glob(unmatched, [glob]) is None


def test_a_broken_pattern_is_refused():
    with pytest.raises(InputError, match="cannot be used"):
        excluding_glob("a", ["regex:("])


@pytest.mark.parametrize(
    ("option", "project_file", "is_read"),
    [("", "", True), ("--exclude vendor", "", False), ("", 'exclude = ["vendor"]', False)],
)
def test_an_excluded_file_is_not_read_ahead(repository, monkeypatch, option, project_file, is_read):
    opened, real_open = [], os.open
    monkeypatch.setattr(os, "open", lambda at, *x: opened.append(str(at)) or real_open(at, *x))
    manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
    files = {"a.yaml": manifest, "vendor/b.yaml": manifest, "crd-explorer.toml": project_file}
    assert repository(files, option).status == 0
    assert any(path.endswith("b.yaml") for path in opened) == is_read
