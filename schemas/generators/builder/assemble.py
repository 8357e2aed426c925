"""Runs the stages of a build in order, for each kind.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/gen.go
"""

from dataclasses import replace

from schemas.codes import LIMIT_EXCEEDED
from schemas.generators import codes
from schemas.generators.builder.assumed_roots import STANDARD_FIELDS
from schemas.generators.builder.crd import crd_name, make_crd
from schemas.generators.builder.flatten import MAX_DEPTH, Flattener, TooLarge
from schemas.generators.builder.go_schemas import GoSchemas
from schemas.generators.builder.known_types import TYPE_META
from schemas.generators.builder.raw_schema import Linker, PendingFinding, RawSchema
from schemas.generators.builder.result import Build, Root, Site
from schemas.generators.builder.roots import find_roots
from schemas.generators.builder.type_schemas import SchemaGenerator
from schemas.generators.declarations import Named, Package
from schemas.generators.library import Library
from schemas.generators.markers import MarkerReader
from schemas.generators.options import PreviewOptions
from schemas.json_types import mappings, text, value_at


def build(packages: list[Package], library: Library, options: PreviewOptions) -> Build:
    """The CRDs for the kinds in `packages`. Other packages are read as their types are needed."""
    return _Builder(library, options).build(packages)


class _Builder:
    def __init__(self, library: Library, options: PreviewOptions) -> None:
        self._result = Build(library, options, MarkerReader(options.release))
        self._problems: list[PendingFinding] = []
        self._go = GoSchemas(self._result, self._problems)
        self._python = SchemaGenerator(self._result, self._problems)
        self._linker = Linker(self._go.of_name, self._result.cycles)
        self._flattener = Flattener(options, self._problems)

    def build(self, packages: list[Package]) -> Build:
        result = self._result
        result.roots = find_roots(packages, result)
        kinds: dict[tuple[str, str], dict[str, Root]] = {}
        for root in result.roots:
            kind = root.declaration.name
            first = kinds.setdefault((kind, root.group), {}).setdefault(root.version, root)
            if first is not root:
                message = f"{first.package.path} declares {root.group}/{root.version} {kind} too."
                result.report(codes.DECLARED_TWICE, message, root.declaration.span)
        for _, versions in sorted(kinds.items()):
            self._add_kind([versions[name] for name in sorted(versions)])
        # By group and then by plural, which a CRD's name has in the other order.
        result.crds.sort(key=lambda crd: crd_name(crd).partition(".")[::-1])
        result.packages = [each for each in result.library.loaded() if each.origin == "project"]
        for package in result.packages:
            result.ignored_markers += result.markers.survey(package)
        self._report()
        return result

    def _add_kind(self, roots: list[Root]) -> None:
        result, sites = self._result, {}
        self._flattener.reached = set()
        for root in roots:
            try:
                sites[root.version] = self._sites(root)
            except (TooLarge, RecursionError) as error:
                too_deep = f"its types nest more than {MAX_DEPTH} deep"
                reason = error if isinstance(error, TooLarge) else too_deep
                message = f"No CRD was made for {root.declaration.name}: {reason}."
                result.report(LIMIT_EXCEEDED, message, root.declaration.span)
                return
        schemas = [(root, sites[root.version]["."].schema) for root in roots]
        if crd := make_crd(schemas, result):
            result.crds.append(crd)
            for problem in self._flattener.reached:
                problem.crds.add(crd_name(crd))
            kept = (text(each["name"]) for each in mappings(value_at(crd, ("spec", "versions"))))
            result.sites[crd_name(crd)] = {name: sites[name] for name in kept}

    def _sites(self, root: Root) -> dict[str, Site]:
        package, declaration = root.package, root.declaration
        if package.language == "python":
            raw = self._python.of_declaration(package, declaration)
            own, standard = raw.keywords, self._go.of_name(TYPE_META).keywords["properties"]
            standard = standard | {"metadata": RawSchema({"type": "object"})}
            if (stated := package.stated.get(declaration.name)) and stated.head is not None:
                standard = RawSchema().overlaid({"properties": stated.head}).keywords["properties"]
            own["properties"] = own.get("properties", {}) | standard
            own["required"] = [x for x in own.get("required", ()) if x not in STANDARD_FIELDS]
        elif root.assumed:
            raw = self._linker.link(self._go.of_declaration(package, declaration))
        else:
            # Linked by its schema and not by its name, so a root that holds itself appears twice.
            raw = self._linker.link(self._go.of_name(Named(package.path, declaration.name)))
        sites = self._flattener.flatten(raw, declaration.span)
        if "metadata" in sites:
            # The server owns the metadata of a kind, whatever the source says of it.
            sites["metadata"].schema.clear()
            sites["metadata"].schema["type"] = "object"
        return {path: site for path, site in sites.items() if not path.startswith("metadata.")}

    def _report(self) -> None:
        result = self._result
        for problem in self._problems:
            finding = codes.at(problem.code, problem.message, problem.span, problem.path)
            result.findings.append(finding)
            if problem.crds:
                result.affected_crds.setdefault(finding, set()).update(problem.crds)
        for span, undescribed in self._flattener.undescribed.items():
            first, *others = undescribed
            more = f", and {len(others)} more that this field leads to" if others else ""
            message = f"The preview lacks the description that controller-gen gives {first}{more}."
            result.report(codes.DESCRIPTION_MISSING, message, span, first)
        if not result.options.release.has("descriptions-leave-out-notes"):
            self._report_bundled_notes()
        if errors := result.markers.errors:
            paths = {
                comment: path
                for versions in result.sites.values()
                for sites in versions.values()
                for path, site in reversed(sites.items())
                if site.member
                for comment in site.member.field.markers
            }
            result.findings += [replace(each, path=paths.get(c)) for c, each in errors.items()]

    def _report_bundled_notes(self) -> None:
        """Said once, at the first field that has a built-in type's descriptions."""
        result = self._result
        places = (
            (site.span, path.rpartition(".")[0])
            for versions in result.sites.values()
            for sites in versions.values()
            for path, site in sites.items()
            if site.member and site.member.package.origin == "bundled"
            if site.member.owner.name != TYPE_META.name and "description" in site.schema
        )
        if place := next(places, None):
            message = (
                f"controller-gen {result.options.release.version} keeps a comment's TODO lines and "
                "all after `---`. The preview lacks those of Kubernetes' own types."
            )
            result.report(codes.DESCRIPTION_MISSING, message, *place)
