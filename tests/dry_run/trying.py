"""Shorthand for dry runs of a Gadget."""

from schemas.documents import read_documents, write_yaml
from schemas.dry_run.objects import dry_run
from tests import samples
from tests.conformance.dry_runs import kinds_of

HEAD = {"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": "one"}}


def documents(manifest, file="gadget.yaml"):
    return read_documents(manifest if isinstance(manifest, str) else write_yaml(manifest), file)


def tried(schema, spec, **options):
    crd = samples.crd(spec=schema)
    return dry_run(documents(HEAD | {"spec": spec}), kinds_of(crd), **options)[0]


def found(outcome, code):
    return [finding for finding in outcome.findings if finding.code.name == code]


def errors(outcome):
    return [(each.code.name, each.path) for each in outcome.findings if each.severity == "error"]
