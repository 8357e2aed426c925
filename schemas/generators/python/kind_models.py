"""The shapes of whole objects, for the kinds whose CRDs were written by hand."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from schemas.generators.python import names
from schemas.generators.python.calls import calls_in, modules_with
from schemas.generators.python.classes import Serialiser
from schemas.generators.python.constants import UNREADABLE, entries
from schemas.generators.python.kind_classes import KindClass
from schemas.generators.python.matching import Resource
from schemas.generators.python.scopes import Class, Expr, Project
from schemas.generators.python.shape_reader import ShapeReader, unknown
from schemas.generators.python.shapes import KindModel, ModelField, Shape


def kind_models(project: Project, kinds: Sequence[tuple[KindClass, Resource]]) -> list[KindModel]:
    reader, said, models = ShapeReader(project), dict(project.findings), []
    for kind, resource in kinds:
        shape = reader.of_class(kind.cls, Serialiser())
        if kind.is_spec:
            is_loaded = any(load.part == "spec" for load in resource.loads)
            shape = _around(_as_it_is_made(shape, kind.cls, is_loaded), kind, reader, is_loaded)
        name = resource.written.kind if resource.written else kind.kind
        scope = kind.stated.scope if kind.stated else ""
        models.append(KindModel(resource.group, name, kind.version, scope, shape))
    # What was said on the way is of the CRD that the model would make.
    project.findings = said
    return models


def _around(spec: Shape, kind: KindClass, reader: ShapeReader, is_loaded: bool) -> Shape:
    # kopf gives a handler an empty spec for an object that has none.
    is_needed = is_loaded and not spec.reads_unknown and any(x.is_required for x in spec.fields)
    fields = [ModelField("spec", spec, ("spec",), "spec", is_needed, kind.cls.span)]
    if status := kind.status:
        shape = _as_it_is_made(reader.of_class(status, Serialiser()), status, is_loaded=False)
        fields.append(ModelField("status", shape, ("status",), "status", False, status.span))
    return Shape("model", name=kind.cls.node.name, span=kind.cls.span, fields=fields)


def _as_it_is_made(shape: Shape, cls: Class, is_loaded: bool) -> Shape:
    """A program may add fields to what it read, as in `Spec(name=name, **spec)`, or pick each."""
    added: set[str] = set()
    for call in _calls_of(cls):
        assert isinstance(call.node, ast.Call)
        given = {each.arg or UNREADABLE: call.at(each.value) for each in call.node.keywords}
        for whole in filter(None, (given.get(UNREADABLE), *map(call.at, call.node.args[:1]))):
            given |= entries(whole)
        if UNREADABLE in given:
            added |= given.keys()
        elif not is_loaded and any(map(_looks_up_key, given.values())):
            return unknown(f"{cls.node.name} is given its fields one by one", call)
    fields = [
        each._replace(is_required=False, written_as="") if added & {*each.read_as} else each
        for each in shape.fields
    ]
    return replace(shape, fields=fields)


def _calls_of(cls: Class) -> Iterator[Expr]:
    for module in modules_with(cls.scope.project, f"{cls.node.name}(", f"{cls.node.name}."):
        for call in calls_in(module.source.body, module):
            match call.node:
                case ast.Call(ast.Attribute(called, "model_validate" | "parse_obj") | called):
                    if names.resolve(call.at(called)) == cls:
                        yield call


def _looks_up_key(value: Expr) -> bool:
    for node in ast.walk(getattr(names.resolve(value), "node", value.node)):
        match node:
            case ast.Subscript(slice=ast.Constant(str())) | ast.Call(ast.Attribute(attr="get")):
                return True
    return False
