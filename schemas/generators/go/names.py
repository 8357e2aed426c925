"""What a type's name means in one file: predeclared, the package's own, or imported."""

import re
from collections.abc import Collection
from typing import Protocol

from schemas.generators.builder.known_types import EXTENSIONS, MACHINERY, META
from schemas.generators.declarations import Basic, Import, Interface, Named, Span, TypeExpr

_EXTENSIONS = f"{EXTENSIONS}/v1"
# What a fragment with no imports usually means by a name. `appsv1` and the like follow a rule.
_USUAL_IMPORTS = {
    "metav1": META,
    "meta": META,
    "unstructured": f"{META}/unstructured",
    "resource": f"{MACHINERY}/api/resource",
    "intstr": f"{MACHINERY}/util/intstr",
    "runtime": f"{MACHINERY}/runtime",
    "schema": f"{MACHINERY}/runtime/schema",
    "types": f"{MACHINERY}/types",
    "v1": "k8s.io/api/core/v1",
    "core": "k8s.io/api/core/v1",
    "apiv1": "k8s.io/api/core/v1",
    "netv1": "k8s.io/api/networking/v1",
    **dict.fromkeys(("apiextensionsv1", "apiextensions", "apiextv1", "extv1"), _EXTENSIONS),
    **dict.fromkeys(("apiextensionsv1beta1", "apiextv1beta1", "extv1beta1"), f"{_EXTENSIONS}beta1"),
    "json": "encoding/json",
    "time": "time",
    "net": "net",
    "url": "net/url",
}
_PREDECLARED = re.compile(
    r"string|bool|byte|rune|uintptr|u?int(8|16|32|64)?|float(32|64)|complex(64|128)"
)
_GROUP_AND_VERSION = re.compile(r"([a-z]+?)(v\d+(?:(?:alpha|beta)\d+)?)")


class Imports(Protocol):
    """What reading one package needs to know about the others. `importer` is its own path."""

    def find(self, path: str, span: Span, importer: str) -> str:
        """The `Package.path` of the package that is imported as `path`."""

    def name_of(self, path: str, importer: str) -> str | None: ...

    def declares(self, path: str, name: str, importer: str) -> bool: ...

    def assume(self, qualifier: str, path: str, span: Span) -> None: ...


class FileScope:
    def __init__(
        self, package: str, own: Collection[str], imports: Collection[Import], others: Imports
    ) -> None:
        self._package = package
        self._own = own
        self._imports = imports
        self._others = others
        self._found: dict[str, str | None] = {}

    def plain(self, name: str) -> TypeExpr:
        if name not in self._own:
            if _PREDECLARED.fullmatch(name):
                return Basic(name)
            if name in ("any", "error", "comparable"):
                return Interface(name)
            for each in self._imports:
                if each.alias == ".":
                    path = self._others.find(each.path, each.span, self._package)
                    if self._others.declares(path, name, self._package):
                        return Named(path, name)
        return Named(self._package, name)

    def qualified(self, qualifier: str, name: str, span: Span) -> Named:
        if qualifier not in self._found:
            found = self._import_named(qualifier)
            path = self._others.find(found.path, found.span, self._package) if found else None
            self._found[qualifier] = path
        return Named(self._found[qualifier] or self._usual(qualifier, name, span), name)

    def _import_named(self, qualifier: str) -> Import | None:
        unnamed = [each for each in self._imports if each.alias is None]
        for each in sorted(self._imports, key=lambda each: each.alias is None):
            if (each.alias or each.path.rpartition("/")[2]) == qualifier:
                return each
        # A package's name need not be its folder's: `yaml.v3`, `go-cmp`, `semver/v4`.
        for each in unnamed:
            if self._others.name_of(each.path, self._package) == qualifier:
                return each
        for each in unnamed:
            folder = re.sub(r"[./]v\d+$", "", each.path).rpartition("/")[2]
            if qualifier in (*re.split("[-.]", folder), folder.replace("-", "")):
                return each
        return None

    def _usual(self, qualifier: str, name: str, span: Span) -> str:
        # Also spelt `metaV1`, `meta_v1` and `k8smetav1`.
        usual = re.sub("^(k8s|kube)", "", qualifier.lower().replace("_", ""))
        candidates = [_USUAL_IMPORTS.get(usual)]
        if versioned := _GROUP_AND_VERSION.fullmatch(usual):
            candidates.append(f"k8s.io/api/{versioned[1]}/{versioned[2]}")
        if usual == "v1":
            candidates += [META, _EXTENSIONS]
        for path in candidates:
            if path and self._others.declares(path, name, self._package):
                self._others.assume(qualifier, path, span)
                return path
        return self._others.find(qualifier, span, self._package)
