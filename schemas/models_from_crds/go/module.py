"""The files of a Go module, laid out as Kubebuilder lays out an API."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from schemas.builtin.go_types import RELEASE
from schemas.documents import write_yaml
from schemas.json_types import text
from schemas.models_from_crds import markers, naming
from schemas.models_from_crds.crds import Crd
from schemas.models_from_crds.go import deep_copy
from schemas.models_from_crds.go.comments import comment, type_declaration
from schemas.models_from_crds.go.declarations import Declaration, Declarations
from schemas.models_from_crds.kinds import Models, copied_types, finish_kind
from schemas.models_from_crds.kubernetes_types import Imports
from schemas.models_from_crds.markers import MarkerWriter, quoted
from schemas.models_from_crds.patches import redescribed
from schemas.models_from_crds.plan import Model, NamedType, Package, plan
from schemas.models_from_crds.words import claim, words_of

_KUSTOMIZATION_HEADING = "# Written by crd-explorer: controller-gen's CRDs, with their patches.\n"
_RESERVED = ("AddToScheme", "GroupVersion", "SchemeBuilder")
# The go command or a preview treats a folder of one of these names otherwise.
_SPECIAL_FOLDERS = ("internal", "main", "node_modules", "testdata", "vendor", "venv")
_VERSION = re.compile(r"v\d\w*")
_QUALIFIER = re.compile(r"\b([a-z][a-z0-9]*)\.[A-Z]")
_NOT_IMPORTED = f"Kubernetes {RELEASE} has other fields or checks"
_COMMON_FILES = {"kubernetes": "kubernetes.go", "shared": "types.go"}
_BASES = "config/crd/bases"
_MAKEFILE = f"""\
CONTROLLER_GEN ?= go run sigs.k8s.io/controller-tools/cmd/controller-gen@{markers.RELEASE.version}

.PHONY: generate manifests

generate:
	$(CONTROLLER_GEN) object paths=./api/...

manifests:
	$(CONTROLLER_GEN) crd paths=./api/... output:crd:artifacts:config={_BASES}
"""
_PATCHING = "\tkustomize build . -o crds.yaml\n"
_REGISTRATION = """\
// Package {package} holds the types of {group}/{version}.
//
// +kubebuilder:object:generate=true
// +groupName={group_argument}
{version_marker}package {package}

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion is the group and version of this package's kinds.
	GroupVersion = schema.GroupVersion{{Group: "{group}", Version: "{version}"}}

	// SchemeBuilder collects the functions that register them.
	SchemeBuilder = runtime.NewSchemeBuilder(addKnownTypes)

	// AddToScheme registers them with a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

func addKnownTypes(scheme *runtime.Scheme) error {{
{statements}	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}}
"""
_LIST = """\
// +kubebuilder:object:root=true

// {name} is a list of {kind} objects.
type {name} struct {{
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty,omitzero"`

	Items []{kind} `json:"items"`
}}"""
_KEEPING = """\
// MarshalJSON writes OtherFields beside the rest.
func (in {name}) MarshalJSON() ([]byte, error) {{
	type plain {name}
	return marshalWith(plain(in), in.OtherFields)
}}

// UnmarshalJSON keeps in OtherFields what has no field of its own.
func (in *{name}) UnmarshalJSON(data []byte) error {{
	type plain {name}
	return unmarshalWith(data, (*plain)(in), &in.OtherFields{keys})
}}"""
_MARSHALLER = """\
// MarshalJSON lets controller-gen go by the markers above, as it refuses floats by default.
func (number {name}) MarshalJSON() ([]byte, error) {{
	return json.Marshal(float64(number))
}}"""


def go_module(crds: Sequence[Crd], module: str) -> Models:
    """The types of the CRDs, with all that it takes to build them and to generate the CRDs."""
    imported = Imports()
    models, marker_writer, names = Models(), MarkerWriter(), _kind_names(crds)
    groups = naming.folder_names({crd.group for crd in crds}, _SPECIAL_FOLDERS)
    folders = {group: set(_SPECIAL_FOLDERS) for group in groups}
    for package in plan(crds, imported.takes):
        name = package.version.lower().replace("-", "")
        name = claim([name if _VERSION.fullmatch(name) else f"v{name}"], folders[package.group])
        declarations = Declarations(package, marker_writer, imported)
        writer = _PackageWriter(package, f"api/{groups[package.group]}/{name}", declarations, names)
        writer.write(models)
    models.files |= _project_files(crds, module, models.patches)
    return models


def _kind_names(crds: Sequence[Crd]) -> dict[Crd, tuple[str, str]]:
    """The Go names of each kind and of its list, which are the same in every version."""
    taken = {crd.group: set(_RESERVED) for crd in crds}

    def exported(crd: Crd, name: str) -> str:
        is_usable = re.fullmatch(r"[A-Z][A-Za-z0-9]*", name)
        name = name if is_usable else "".join(words_of(name))
        name = name if name[:1].isalpha() else f"{crd.kind.title().replace('-', '')}List"
        return claim([name, f"{name}Object"], taken[crd.group])

    kinds = {
        crd: exported(crd, crd.kind) for crd in sorted(crds, key=lambda x: not x.kind.isalnum())
    }
    return {crd: (kind, exported(crd, text(crd.names["listKind"]))) for crd, kind in kinds.items()}


class _PackageWriter:
    def __init__(
        self,
        package: Package,
        folder: str,
        declarations: Declarations,
        names: dict[Crd, tuple[str, str]],
    ) -> None:
        self._package, self._folder, self._declarations = package, folder, declarations
        self._name = folder.rpartition("/")[2]
        self._lists = dict(names[model.crd] for model in package.models)
        for model in package.models:
            model.type.name = names[model.crd][0]
        # controller-gen takes any type that has the name of a kind of its group for a version.
        of_group = (x for crd, both in names.items() if crd.group == package.group for x in both)
        self._taken = naming.name_types(package, [*_RESERVED, *of_group])

    def write(self, models: Models) -> None:
        stems: set[str] = set()
        declared: dict[str, Declaration] = {}
        for owner, types in self._package.files():
            declared |= {each.name: self._declarations.of(each) for each in types}
            if isinstance(owner, str):
                model, path, parts = None, f"{self._folder}/{_COMMON_FILES[owner]}", []
            else:
                model = owner
                stem = f"{self._folder}/{claim([model.type.name.lower()], stems)}"
                models.kind_files.append(path := f"{stem}_types.go")
                parts = self._kind(model, stem, models)
                models.findings += copied_types(model, _NOT_IMPORTED)
            parts += [
                x for each in types if not model or each is not model.type for x in self._type(each)
            ]
            own = [declared[each.name] for each in types]
            used = [x for each in own for x in (each.underlying, *each.fields.values())]
            used += ["metav1.TypeMeta"] * bool(model)
            has_floats = any(each.underlying == "float64" for each in own)
            models.files[path] = self._head(used, has_floats) + "\n\n".join(parts) + "\n"
        if any(each.own_keys is not None for each in declared.values()):
            helpers = f"package {self._name}\n\n{_template('other_fields.go')}"
            models.files[f"{self._folder}/other_fields.go"] = helpers
        methods = deep_copy.methods(declared, self._lists)
        head = f"{deep_copy.HEADER}\n{self._head([methods], False)}"
        models.files[f"{self._folder}/{deep_copy.FILE_NAME}"] = head + methods
        models.files[f"{self._folder}/groupversion_info.go"] = self._registration()

    def _head(self, code: Iterable[str], uses_json: bool) -> str:
        """The package clause, and the imports that `code` needs."""
        known = self._declarations.imports
        used = {each for part in code for each in _QUALIFIER.findall(part)} & known.keys()
        lines = [
            f'\t"{path}"\n' if path.endswith(f"/{alias}") else f'\t{alias} "{path}"\n'
            for path, alias in sorted((known[alias], alias) for alias in used)
        ]
        groups = filter(None, ('\t"encoding/json"\n' * uses_json, "".join(lines)))
        block = "\n".join(groups)
        return f"package {self._name}\n\n" + f"import (\n{block})\n\n" * bool(block)

    def _kind(self, model: Model, stem: str, models: Models) -> list[str]:
        named, declared = model.type, self._declarations.of(model.type)
        description = named.description or ""
        changes = [*declared.changes, *redescribed(comment(description).given, description)]
        own = [*finish_kind(models, model, named.name, stem, changes), *declared.markers]
        spec = [f"{named.name} struct {{", *declared.body, "}"]
        listing = _LIST.format(name=self._lists[named.name], kind=named.name)
        return ["\n".join(type_declaration(description, own, spec)), *self._json(named), listing]

    def _type(self, named: NamedType) -> Iterator[str]:
        declared, name = self._declarations.of(named), named.name
        spec = [f"{name} {declared.underlying or 'struct{}'}"]
        if declared.body:
            spec = [f"{name} struct {{", *declared.body, "}"]
        description = named.description
        if description is None:
            description = f"{name} {naming.summary(named)}"
        yield "\n".join(type_declaration(description, declared.markers, spec))
        yield from self._json(named)
        if named.shape.form == "enum":
            yield self._constants(named)

    def _json(self, named: NamedType) -> Iterator[str]:
        """The type's methods for JSON, if it needs any."""
        if named.shape.form == "number":
            yield _MARSHALLER.format(name=named.name)
        elif (keys := self._declarations.of(named).own_keys) is not None:
            yield _KEEPING.format(name=named.name, keys="".join(f", {quoted(x)}" for x in keys))

    def _constants(self, named: NamedType) -> str:
        names = {}
        for value, choices in naming.enum_words(named).items():
            candidates = [named.name + "".join(words) for words in choices]
            names[value] = claim(candidates, self._taken)
        width = max(map(len, names.values()))
        lines = "".join(
            f"\t{names[value]:{width}} {named.name} = {quoted(value)}\n"
            for value in naming.enum_values(named)
        )
        return f"// The values of {named.name}.\nconst (\n{lines})"

    def _registration(self) -> str:
        package, statements = self._package, []
        for model in package.models:
            name, listing = model.type.name, self._lists[model.type.name]
            kinds = {name: model.crd.kind, listing: text(model.crd.names["listKind"])}
            if all(each == kind for each, kind in kinds.items()):
                statements.append(f"AddKnownTypes(GroupVersion, &{name}{{}}, &{listing}{{}})")
                continue
            statements += [
                f"AddKnownTypeWithName(GroupVersion.WithKind({quoted(kind)}), &{each}{{}})"
                for each, kind in kinds.items()
            ]
        version_marker = f"// +versionName={quoted(package.version)}\n"
        return _REGISTRATION.format(
            package=self._name,
            group=package.group,
            group_argument=package.group if package.group[0].isalpha() else quoted(package.group),
            version=package.version,
            version_marker=version_marker * (package.version != self._name),
            statements="".join(f"\tscheme.{each}\n" for each in statements),
        )


def _template(name: str) -> str:
    return Path(__file__).with_name(f"{name}.in").read_text("utf-8")


def _project_files(
    crds: Sequence[Crd], module: str, patches: list[tuple[str, str]]
) -> dict[str, str]:
    files = {"go.mod": f"module {module}\n\n{_template('go.mod')}", "go.sum": _template("go.sum")}
    files["Makefile"] = _MAKEFILE + _PATCHING * bool(patches)
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": [f"{_BASES}/{crd.group}_{crd.names['plural']}.yaml" for crd in crds],
        "patches": [
            {"path": path, "target": {"kind": "CustomResourceDefinition", "name": name}}
            for name, path in patches
        ],
    }
    if patches:
        files["kustomization.yaml"] = _KUSTOMIZATION_HEADING + write_yaml(kustomization)
    return files
