"""Reads Python files into packages of declarations.

Only the classes that CRDs start from, and what they hold, are read and reported on.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Finding, InputError
from schemas.generators.builder.assumed_roots import CRD_MARKER, STATUS_MARKER, kind_around
from schemas.generators.codes import ASSUMED_ROOT
from schemas.generators.declarations import FieldDecl, Named, Package, Struct, TypeDecl
from schemas.generators.options import PreviewOptions
from schemas.generators.python import codes, generated_schemas, kind_classes
from schemas.generators.python.classes import Generator
from schemas.generators.python.environment import Environment
from schemas.generators.python.kind_classes import KindClass, References
from schemas.generators.python.library_kinds import AGE, is_of_library, library_kinds
from schemas.generators.python.matching import Matcher
from schemas.generators.python.mentions import mentions_in
from schemas.generators.python.models import ClassReader
from schemas.generators.python.packages import Packages
from schemas.generators.python.scopes import STEPS, Class, Project, TooManySteps
from schemas.generators.python.shapes import KindModel
from schemas.generators.python.source import PythonFile
from schemas.generators.python.type_schema import ANY_OBJECT, TypeSchema, type_expression

_COLUMNS = "additionalPrinterColumns"


class PythonSource(NamedTuple):
    """What was read."""

    packages: list[Package]
    findings: list[Finding]
    # Those of the CRDs that were written by hand.
    models: list[KindModel]


def read_python(
    files: Mapping[str, str], options: PreviewOptions, environment: Environment | None = None
) -> PythonSource:
    """The types of the kinds in `files`, which maps each file's name to its text."""
    sources, unread = [], list[Finding]()
    for file, text in sorted(files.items()):
        try:
            sources.append(PythonFile(file, text))
        except InputError as error:
            unread += error.findings
    project = Project(sources, environment)
    packages, reason, models = Packages(project), "", []
    try:
        models = _read_kinds(project, packages, options)
    except TooManySteps:
        reason = f"take more than {STEPS:,} steps to read"
    except RecursionError:
        reason = "inherit from themselves, or nest too deeply to be read"
    if reason and (cls := project.last_class):
        message = f"No CRD was made: the types around {cls.node.name} {reason}."
        cls.place.report(LIMIT_EXCEEDED, message)
    findings = sorted([*unread, *project.findings], key=lambda x: (x.file or "", x.line or 0))
    return PythonSource([] if reason else list(packages.by_path.values()), findings, models)


def _read_kinds(project: Project, packages: Packages, options: PreviewOptions) -> list[KindModel]:
    """Declares the kinds that make CRDs, and gives the models of the others."""
    symbols = (symbol for module in project.modules for symbol in module.symbols.values())
    classes = [symbol for symbol in symbols if isinstance(symbol, Class)]
    references = cache(kind_classes.mentioned)
    matcher = Matcher(classes, mentions_in(project), options.written)
    sure, guessed, specs = _found(project, classes, references, matcher, options)
    kinds = [matcher.completed(each) for each in sure]
    if not options.written:
        matcher.report_left_out(kinds)
    written = [(x, found) for x in kinds if (found := matcher.resource_of(x)) and found.written]
    models: list[KindModel] = []
    if written or any(each.written and each.mentions for each in matcher.resources):
        from schemas.generators.python.kind_models import kind_models

        models = kind_models(project, written)
        kinds = [each for each in kinds if all(each is not other for other, _ in written)]
        # Where CRDs are written by hand, a class that none of them matches is no CRD.
        for cls in (*(each.cls for each in guessed), *specs):
            message = f"No CRD was found for {cls.node.name}, so it was compared with none."
            cls.place.report(codes.MODEL_WITHOUT_CRD, message)
        guessed, specs = [], []
    elif options.written:
        specs = [cls for cls in specs if cls.node.name.endswith("Spec")]
    roots = _declare(kinds + guessed, specs, packages, classes)
    if not written:
        project.report(*kind_classes.left_out(roots, classes, references))
    return models


def _found(
    project: Project,
    classes: list[Class],
    references: References,
    matcher: Matcher,
    options: PreviewOptions,
) -> tuple[list[KindClass], list[KindClass], list[Class]]:
    """The kinds that something names, those that only look like kinds, and likely specs."""
    mapped = matcher.mapped(options.model_kinds, project)
    of_libraries = list(library_kinds(project, classes))
    for each in mapped:
        # The library still makes the CRD, under the group and version that it could not be told.
        for own in (own for own in of_libraries if own.cls == each.cls and own.kind == each.kind):
            own.group, own.version = each.group or own.group, each.version or own.version
    mapped = [x for x in mapped if all((x.cls, x.kind) != (y.cls, y.kind) for y in of_libraries)]
    taken = {each.cls for each in (*mapped, *of_libraries)}
    free = [cls for cls in classes if not is_of_library(cls)]
    whole, specs = kind_classes.kinds_and_specs(free, references)
    shaped = [kind_classes.as_kind(cls) for cls in whole if cls not in taken]
    stated = [x for x in shaped if x.group or kind_classes.is_marked_as_kind(x.cls)]
    sure = [*mapped, *of_libraries, *stated]
    if of_libraries:
        return sure, [], []
    matched = list(matcher.matched(sure, [x for x in free if all(x != y.cls for y in stated)]))
    sure += matched
    used, names = {each.cls for each in sure}, {each.kind for each in sure}
    guessed = [each for each in shaped if each.cls not in used and each.kind not in names]
    used |= {each.status for each in sure if each.status}
    specs = [x for x in specs if x not in used and kind_around(x.node.name) not in names]
    if matched or mapped:
        held = kind_classes.held_by(list(used), references)
        specs = [cls for cls in specs if cls not in held and cls.node.name.endswith("Spec")]
    # A program that names its kinds has no others. Beside written CRDs, these are reported.
    specs = [] if matched and not options.written else specs
    return sure or ([] if guessed or specs else list(matcher.free_form())), guessed, specs


def _declare(
    kinds: list[KindClass], specs: list[Class], packages: Packages, classes: list[Class]
) -> list[Class]:
    """Gives the classes that were declared."""
    models = ClassReader(packages)
    homes = [packages.package(x.cls.scope.source, x.group, x.version) for x in kinds]
    for kind, package in zip(kinds, homes, strict=True):
        if not (kind.is_spec or kind.is_free_form):
            package.kinds.add(kind.kind)
    for kind, package in zip(kinds, homes, strict=True):
        name = kind.kind
        if kind.is_spec or kind.is_free_form:
            package.named_kinds.append(_around_spec(kind, package, models))
        else:
            name, schema = models.declare(kind.cls, package, name, kind.serialiser, is_kind=True)
            package.kinds.add(name)
            _add_columns(kind, schema)
        if kind.stated:
            package.stated[name] = kind.stated
    roots = [cls for kind in kinds for cls in (kind.cls, kind.status) if cls] + specs
    by_name = kind_classes.by_name(classes)
    for cls in specs:
        package = packages.package(cls.scope.source)
        package.specs.add(name := models.declare(cls, package, cls.node.name)[0])
        if status := kind_classes.status_of(cls, by_name):
            models.declare(status, package, f"{kind_around(name)}Status")
            roots.append(status)
    return roots


def _add_columns(kind: KindClass, schema: TypeSchema) -> None:
    if kind.serialiser.generator is Generator.CLOUDCOIL and kind.stated:
        entry = {
            _COLUMNS: [
                *generated_schemas.annotated_columns(schema, kind.cls.scope.project),
                AGE | {"priority": 0},
            ]
        }
        both = (entry | (kind.stated.version or {})).items()
        kind.stated = kind.stated._replace(version={key: each for key, each in both if each})


def _around_spec(kind: KindClass, package: Package, models: ClassReader) -> TypeDecl:
    if kind.is_free_form:
        message = f"No model was found for {kind.kind}, so its spec and status may hold anything."
        kind.cls.place.report(ASSUMED_ROOT, message)
        anything = type_expression(ANY_OBJECT)
        both = (FieldDecl(key, anything, key, ("omitempty",)) for key in ("spec", "status"))
        return TypeDecl(kind.kind, Struct(tuple(both)), span=kind.cls.span)
    fields, markers = [], [STATUS_MARKER] * bool(kind.status)
    for key, cls in (("spec", kind.cls), ("status", kind.status)):
        if cls:
            name, schema = models.declare(cls, package, cls.node.name, kind.serialiser)
            named = Named(package.path, name)
            fields.append(FieldDecl(key.title(), named, key, ("omitempty",), span=cls.span))
            markers += (x for x in package.types[name].markers if CRD_MARKER.match(x.text))
            if kind.serialiser.generator is Generator.KUBECRD:
                generated_schemas.report_references(schema, cls)
    return TypeDecl(kind.kind, Struct(tuple(fields)), markers=tuple(markers), span=kind.cls.span)
