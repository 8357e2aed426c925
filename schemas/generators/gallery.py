"""Sources to start from: a sound one in each language, then one for each trap."""

from dataclasses import dataclass
from importlib.resources import files as package_files

from schemas.generators.declarations import Language

_FILE_NAMES = {"go": "types.go", "python": "models.py"}


@dataclass(frozen=True, slots=True)
class Example:
    name: str
    title: str
    language: Language

    @property
    def files(self) -> dict[str, str]:
        shown = _FILE_NAMES[self.language]
        stored = f"{self.name.replace('-', '_')}.{shown.rpartition('.')[2]}"
        source = package_files("schemas.generators") / "gallery_files" / stored
        return {shown: source.read_text(encoding="utf-8")}


EXAMPLES = (
    Example("go-starter", "A backup schedule in Go", "go"),
    Example("python-starter", "A backup schedule in pydantic", "python"),
    Example("free-form-map", "map[string]interface{} makes no CRD", "go"),
    Example("deep-copy", "The CRD is made, but deep copy fails", "go"),
    Example("raw-message", "json.RawMessage becomes base64", "go"),
    Example("unstructured", "Unstructured objects are emptied", "go"),
    Example("inline-interface", "An inline interface drops its data", "go"),
    Example("yaml-tags", "yaml tags without json tags", "go"),
    Example("patch-markers", "Patch markers do nothing on a CRD", "go"),
    Example("unique-items", "UniqueItems is refused", "go"),
    Example("optional-key", "A map list with an optional key", "go"),
    Example("recursion", "A type that holds itself", "go"),
    Example("misspelt-marker", "A misspelt marker is ignored", "go"),
    Example("enum-override", "The type's enum beats the field's", "go"),
    Example("nested-metadata", "A template loses its labels", "go"),
    Example("python-list", "A Python list that two managers fight over", "python"),
)
