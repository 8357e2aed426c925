"""The patches that a kind names, as in `+crd-explorer:patch=widget.patch.yaml`."""

import posixpath

from schemas.documents import Document
from schemas.findings import InputError
from schemas.generators import codes
from schemas.generators.builder.result import Build
from schemas.generators.go.file_trees import Tree

MARKER = "+crd-explorer:patch="
SUFFIX = ".patch.yaml"


def named_patches(built: Build, tree: Tree) -> list[Document]:
    """Reads each from the folder of the file that names it, and reports on it in `built`."""
    patches: dict[str, list[Document]] = {}
    for text, span in (each for root in built.roots for each in root.declaration.markers):
        if not (span and text.startswith(MARKER)):
            continue
        name, folder = text.removeprefix(MARKER), posixpath.dirname(tree.path(span.file))
        if not (name.endswith(SUFFIX) and name in tree.names(folder)):
            message = f"There is no {name} beside this file, so the CRD lacks what it changes."
            if not name.endswith(SUFFIX):
                message = f"{name} is not read, as its name does not end in {SUFFIX}."
            built.report(codes.PATCH_MISSING, message, span)
            continue
        from schemas.generators.patches import read_patches

        path = posixpath.join(folder, name)
        try:
            patches[path] = read_patches([(tree.label(path), tree.read(path))])
        except InputError as refusal:
            built.findings += refusal.findings
        else:
            built.report(codes.PATCH_NAMED, f"The CRD is shown with {name} applied.", span)
    return [patch for documents in patches.values() for patch in documents]
