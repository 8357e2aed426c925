"""The objects in some documents, and the old object of each."""

from collections.abc import Iterator, Sequence

from schemas.apiserver import codes
from schemas.documents import Document, Pointer
from schemas.documents.document import Head
from schemas.dry_run.remedies import fix_for
from schemas.dry_run.secrecy import Secrecy
from schemas.findings import Finding, Fix, InputError
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.problems import Problem, object_path
from schemas.structural.lazy import lazy

_NO_SECRET = Secrecy()


class Manifest:
    """One object of the input, and where it is written."""

    def __init__(self, document: Document, base: Pointer, value: JsonValue) -> None:
        self.document, self.value = document, value
        # Where the object is in the document, which may be a List.
        self.base = base
        written = mapping(value)
        self.api_version, self.kind = text(written.get("apiVersion")), text(written.get("kind"))
        self.name = text(mapping(written.get("metadata")).get("name"))

    @lazy
    def value(self) -> JsonValue:
        return self.document.value

    @property
    def object(self) -> JsonObject:
        """The value if it is a mapping, and otherwise an empty one."""
        return mapping(self.value)

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def version(self) -> str:
        return self.api_version.rpartition("/")[2]

    @property
    def namespace(self) -> str:
        return text(value_at(self.value, ("metadata", "namespace")))

    @property
    def title(self) -> str:
        """As "Widget prod/web"."""
        return f"{self.kind} {'/'.join(filter(None, (self.namespace, self.name)))}".strip()

    def whole(self) -> "Manifest":
        """With its value at hand, which the document does not keep if it is packed."""
        return self

    def key(self, namespaced: bool) -> tuple[str, ...]:
        namespace = (self.namespace or "default") if namespaced else ""
        return self.group, self.kind, namespace, self.name

    def line_of(self, pointer: Pointer = ()) -> int:
        at = (*self.base, *pointer)
        return self.document.line_of(*at) if at else self.document.line

    @lazy
    def secrecy(self) -> Secrecy:
        return Secrecy(self.value)

    def finding(self, problem: Problem, fixes: Sequence[Fix] = (), path: str = "") -> Finding:
        """A problem at its line in this object, with a Secret's data hidden."""
        if remedy := problem.remedy:
            remedy = remedy._replace(title=self.secrecy.message(remedy.title))
            fixes = (*fixes, fix_for(remedy, self.document, (*self.base, *problem.pointer)))
        line, column = self.document.position_of(self.base + problem.pointer)
        finding = Finding(
            problem.code,
            problem.message,
            path or object_path(problem.pointer) or None,
            self.document.file,
            line,
            column,
            tuple(fixes),
            problem.server_path,
        )
        return self.secrecy.finding(finding)


class _Headed(Manifest):
    """A document's one object, whose value is not unpacked until it is needed."""

    base = ()

    def __init__(self, document: Document, head: Head) -> None:
        self.document = document
        self.api_version, self.kind, self.name = head

    def whole(self) -> Manifest:
        whole = Manifest(self.document, (), self.document.unpacked())
        if not self.document.may_hold(b"Secret"):
            whole.secrecy = _NO_SECRET
        return whole


def manifests_in(documents: Sequence[Document]) -> Iterator[Manifest]:
    """The objects of some documents in order, with Lists and arrays unwrapped."""
    for document in documents:
        if head := document.head:
            yield _Headed(document, head)
        else:
            yield from _unwrapped(Manifest(document, (), document.value))


def _unwrapped(outermost: Manifest) -> Iterator[Manifest]:
    pending = [outermost]
    while pending:
        manifest = pending.pop()
        if manifest.kind and not manifest.kind.endswith("List"):
            yield manifest
            continue
        if not manifest.base and _is_array_of_objects(manifest.value):
            array = reversed(list(enumerate(sequence(manifest.value))))
            pending += (Manifest(manifest.document, (index,), item) for index, item in array)
            continue
        items = manifest.object.get("items", ())
        # A custom kind may well be called AllowList. An object has a name, and a wrapper has none.
        is_named = manifest.name or value_at(manifest.value, ("metadata", "generateName"))
        is_wrapper = manifest.kind == "List" or (manifest.kind.endswith("List") and not is_named)
        if not (is_wrapper and isinstance(items, list | None)):
            yield manifest
            continue
        # The API server leaves `kind` and `apiVersion` out of a typed list's items.
        implied = {"apiVersion": manifest.api_version, "kind": manifest.kind.removesuffix("List")}
        for index, item in reversed(list(enumerate(items or ()))):
            is_bare = isinstance(item, dict) and implied["kind"] and "kind" not in item
            at = (*manifest.base, "items", index)
            pending.append(Manifest(manifest.document, at, implied | item if is_bare else item))


def _is_array_of_objects(value: JsonValue) -> bool:
    """As `jq` writes one. A JSON patch is an array too."""
    return isinstance(value, list) and any("kind" in mapping(item) for item in value)


def objects_in(documents: Sequence[Document], title: str) -> list[Manifest]:
    """As `manifests_in`, but raises `InputError` if none has an apiVersion or a kind."""
    manifests = list(manifests_in(documents))
    if not any(each.api_version or each.kind for each in manifests):
        message = f"{title} holds no object with an apiVersion and a kind."
        raise InputError(codes.NO_OBJECT.at(message, file=documents[0].file if documents else None))
    return manifests


class OldObjects:
    """The stored objects, of which each manifest may update one."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.all = objects_in(documents, "The old input") if documents else []
        self._matched: set[int] = set()
        # By group, kind and name, and then by namespace.
        self._named: dict[tuple[str, ...], dict[str, Manifest]] = {}
        for each in self.all:
            self._named.setdefault(each.key(namespaced=False), {})[each.namespace] = each

    def of(self, new: Manifest, namespaced: bool) -> Manifest | None:
        """An object that names no namespace is in whichever one kubectl is pointed at."""
        named = self._named.get(new.key(namespaced=False), {})
        if not new.name and value_at(new.value, ("metadata", "generateName")):
            return None
        old = named.get(new.namespace) or named.get(new.namespace or "default") or named.get("")
        if not old and named and not (namespaced and (new.namespace or len(named) > 1)):
            old = next(iter(named.values()))
        self._matched.add(id(old))
        return old

    def unmatched(self) -> Iterator[Finding]:
        """One finding for each file with old objects that no manifest has updated so far."""
        by_file: dict[str, list[Manifest]] = {}
        for each in self.all:
            if id(each) not in self._matched:
                by_file.setdefault(each.document.file, []).append(each)
        for first, *others in by_file.values():
            more = f" Nor did {len(others):,} more in its file." if others else ""
            message = f"The old {first.title} matched no manifest.{more}"
            yield first.finding(Problem(codes.OLD_OBJECT_UNUSED, message, ()))
