"""Short ways to run a review's lint rules on Go, Python or YAML."""

from schemas.documents import read_documents
from schemas.fixes import apply_fix
from schemas.lint.selection import select_rules
from schemas.linting import lint_documents, lint_preview
from tests.generators.advice.cases import go_file
from tests.generators.previews import preview


def linted(files, select=(), **options):
    rules = select_rules(select)
    if next(iter(files)).endswith((".go", ".py")):
        return lint_preview(preview(files), rules, **options)
    documents = [each for name, text in files.items() for each in read_documents(text, name)]
    return lint_documents([(each, ()) for each in documents], rules, **options)


def lint_files(files, select=()):
    return [each.finding for each in linted(files, select).findings]


def lint_go(types, select=()):
    return lint_files({"types.go": go_file(types)}, select)


def lint_python(text, select=()):
    return lint_files({"models.py": text}, select)


def lint_yaml(text, select=()):
    return lint_files({"crd.yaml": text}, select)


def fixed(files, finding):
    """The files with the finding's first fix applied."""
    assert finding.fixes[0].edits, finding
    return apply_fix(files, finding.fixes[0])
