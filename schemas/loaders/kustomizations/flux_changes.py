"""The kustomization that Flux builds: a folder's own, with a Flux Kustomization's changes.

Upstream: github.com/fluxcd/pkg/kustomize
"""

from collections.abc import Callable

from schemas.documents import Pointer
from schemas.json_types import JsonValue, mapping, text
from schemas.loaders.kustomizations.entries import Entry, Written

_OVERRIDDEN = {
    "targetNamespace": "namespace",
    "namePrefix": "namePrefix",
    "nameSuffix": "nameSuffix",
}
_VERSION = ("newTag", "digest")


def changed_by_flux(own: Entry, spec: Entry, has_component: Callable[[str], bool]) -> Entry:
    """Flux sets its namespace and affixes in place of the file's, and adds to the file's lists.

    Raises `InvalidEntry` for a list that is none.
    """
    fields = {name: own[name] for name in own.fields()}

    def put(name: str, value: Entry) -> None:
        fields[str(own[name].pointer[-1])] = value

    for in_flux, name in _OVERRIDDEN.items():
        if spec[in_flux].value:
            put(name, spec[in_flux])
    is_lenient = spec["ignoreMissingComponents"].value is True
    components = [
        x for x in spec["components"].items() if not is_lenient or has_component(text(x.value))
    ]
    for name, added in (("patches", spec["patches"].items()), ("components", components)):
        if added:
            put(name, _made_of([*own[name].items(), *added], spec[name]))
    if spec["images"].value:
        put("images", _made_of(_images(own, spec), spec["images"]))
    return _made_of(fields or {"resources": _made_of([], own)}, own)


def _images(own: Entry, spec: Entry) -> list[Entry]:
    """Flux's entry is merged into the file's for the same image. A tag ends an earlier digest."""
    images = own["images"].items()
    for added in spec["images"].items():
        names = [each["name"].value for each in images]
        at = names.index(added["name"].value) if added["name"].value in names else len(names)
        dropped = _VERSION if any(added[key].value for key in _VERSION) else ()
        kept = {x: old[x] for old in images[at : at + 1] for x in old.fields() if x not in dropped}
        given = {key: added[key] for key, value in mapping(added.value).items() if value}
        images[at : at + 1] = [_made_of(kept | given, added)]
    return images


def _made_of(parts: dict[str, Entry] | list[Entry], place: Entry) -> Entry:
    """A map or a list whose parts keep their own places."""
    steps: dict[str | int, Entry] = {}
    value: JsonValue
    if isinstance(parts, dict):
        steps.update(parts.items())
        value = {key: part.value for key, part in parts.items()}
    else:
        steps.update(enumerate(parts))
        value = [part.value for part in parts]

    def locate(pointer: Pointer) -> Written:
        part = steps.get(pointer[0]) if pointer else None
        return part.locate((*part.pointer, *pointer[1:])) if part else place.written

    return Entry(value, (), locate)
