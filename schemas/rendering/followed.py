"""Kustomizations and Flux Kustomizations as our own model builds them, with no program run."""

from collections.abc import Callable, Iterator, Sequence

from schemas.documents import Pointer, write_yaml
from schemas.findings import Finding
from schemas.json_types import JsonValue
from schemas.kustomization.inclusions import Inclusions
from schemas.kustomization.resources import Resource
from schemas.kustomization.state import Unmatched
from schemas.kustomization.trees import written_at
from schemas.loaders import InputFile
from schemas.loaders.archives import Unpacker
from schemas.loaders.kustomizations.files import Beside, FileTree
from schemas.loaders.kustomizations.steps import Unsupported
from schemas.merge.outcome import Refused
from schemas.overlays.following import Followed, Following
from schemas.rendering import codes
from schemas.rendering.disk import Disk, names_of
from schemas.rendering.located import Place
from schemas.rendering.outputs import Objects
from schemas.rendering.rendered import Build, Rendered, RenderedObject
from schemas.rendering.tasks import Origin, Trace


class _ModelOrigin(Origin):
    """The model keeps the place of each value."""

    def __init__(self, resource: Resource, file: str) -> None:
        self._resource, self._file = resource, file

    def trace(self, value: JsonValue, pointer: Pointer, finding: Finding | None = None) -> Trace:
        written = written_at(self._resource.tree, pointer)
        return Trace(Place(written.document.file, written.line) if written else Place(self._file))


def followed(
    files: Sequence[InputFile], beside: Beside | None, is_excluded: Callable[[str], bool]
) -> Rendered | None:
    """None if the files hold nothing to build. Charts are left as they are."""
    opened = [InputFile.of(*each) for each in Unpacker().flattened(files, [])]
    tree = FileTree(opened, beside)
    following = Following(tree, Disk(files) if beside else None, is_restricted=False)
    if not (following.followed or following.findings):
        return None
    following.follow_inner_overlays()
    distinct, findings, builds = Objects(), list(following.findings), []
    inclusions = Inclusions(tree, {x.path: x for x in following.kustomizations}.__getitem__)
    objects: dict[str, RenderedObject] = {}
    for each in following.followed:
        if each.root.path and is_excluded(tree.name(each.root.path)):
            continue
        gaps, documents = list(_gaps(each)), []
        for resource in each.build.resources if each.build else ():
            try:
                found = distinct.of(write_yaml(resource.value()))
            except Refused as refusal:
                gaps.append(each.place.finding(codes.NOT_FOLLOWED, str(refusal)))
                continue
            if found:
                origin = _ModelOrigin(resource, tree.name(resource.origin.path))
                objects.setdefault(found.document.file, found).origins.append(origin)
                documents.append(found.document)
        findings += gaps
        reached = inclusions.reached_from(each.root)
        read = (path for one in reached for path in (one.path, *one.files, *one.named))
        flux = each.flux.as_document() if each.flux else None
        head = *each.place, each.title, documents, names_of(tree, read), flux, bool(gaps)
        builds.append(Build("flux" if flux else "kustomize", *head))
    consumed = frozenset().union(*(build.consumed for build in builds))
    return Rendered(builds, list(dict.fromkeys(findings)), consumed, objects)


def _gaps(each: Followed) -> Iterator[Finding]:
    for event in each.build.events if each.build else ():
        if isinstance(event, Unsupported) and event.left_out != "input":
            yield event.place.finding(codes.NOT_FOLLOWED, event.message)
        elif isinstance(event, Unmatched) and event.fails:
            yield event.patch.place.finding(
                codes.NOT_FOLLOWED, "There is no object for this patch."
            )
