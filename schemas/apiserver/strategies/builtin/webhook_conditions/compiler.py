"""Compiles a webhook's match conditions.

Upstream: k8s.io/apiserver/pkg/admission/plugin/cel
"""

from collections.abc import Container, Iterator

from schemas.apiserver.strategies.builtin.rules import Value
from schemas.cel import codes
from schemas.cel.compiler import compiled, described
from schemas.cel.environment import Environment
from schemas.cel.errors import CompileError, ParseError, Unsupported
from schemas.cel.types import BOOL, DYN, DeclType, Type, type_of
from schemas.problems import Problem


def _type(kind: str, element: DeclType | None = None) -> DeclType:
    """The server sets no limit on a condition's estimated cost, so sizes do not matter."""
    return DeclType(kind, 0, 1, element, {}, ())


_STRING, _INT, _TIME = map(_type, ("string", "int", "timestamp"))
_STRINGS, _STRING_MAP = _type("list", _STRING), _type("map", _STRING)


def _object(name: str, strings: str = "", **others: DeclType) -> DeclType:
    fields = dict.fromkeys(strings.split(), _STRING) | others
    return DeclType("object", 0, 1, None, fields, (), name=f"kubernetes.{name}")


_KIND = _object("GroupVersionKind", "group version kind")
_RESOURCE = _object("GroupVersionResource", "group version resource")
_REQUEST = _object(
    "AdmissionRequest",
    "subResource requestSubResource name namespace operation",
    kind=_KIND,
    requestKind=_KIND,
    resource=_RESOURCE,
    requestResource=_RESOURCE,
    userInfo=_object("UserInfo", "username uid", groups=_STRINGS, extra=_type("map", _STRINGS)),
    dryRun=_type("bool"),
    options=_type("dyn"),
)
_CONDITION = _object("NamespaceCondition", "status type message reason", lastTransitionTime=_TIME)
_NAMESPACE = _object(
    "Namespace",
    metadata=_object(
        "NamespaceMetadata",
        "name generateName namespace UID resourceVersion",
        labels=_STRING_MAP,
        annotations=_STRING_MAP,
        creationTimestamp=_TIME,
        deletionTimestamp=_TIME,
        deletionGracePeriodSeconds=_INT,
        generation=_INT,
        finalizers=_STRINGS,
    ),
    spec=_object("NamespaceSpec", finalizers=_STRINGS),
    status=_object("NamespaceStatus", "phase", conditions=_type("list", _CONDITION)),
)
_VARIABLES = (
    ("object", DYN),
    ("oldObject", DYN),
    ("request", type_of(_REQUEST, "request")),
    ("namespaceObject", type_of(_NAMESPACE, "namespaceObject")),
    ("authorizer", Type("kubernetes.authorization.Authorizer")),
    ("authorizer.requestResource", Type("kubernetes.authorization.ResourceCheck")),
)


def compile_problems(expression: Value, stored: Container[str]) -> Iterator[Problem]:
    """Why an expression does not compile, or cannot be judged. `stored` has the old object's."""
    if not (source := expression.text.strip()):
        yield expression.missing()
        return
    environment = Environment(_VARIABLES, _REQUEST, stored=source in stored)
    result = compiled(source, environment, BOOL, expression.write.admission.release)
    if isinstance(result, CompileError):
        code = codes.RULE_SYNTAX if isinstance(result, ParseError) else codes.RULE_TYPE
        reason = described(result, source).removesuffix(".")
        yield expression.refuse(f"does not compile: {reason}", code=code)
    elif isinstance(result, Unsupported):
        yield expression.refuse(f"was not checked, as {result}", code=codes.RULE_NOT_CHECKED)
