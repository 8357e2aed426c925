"""What the server's Go code does with one built-in kind, and the module in which to find that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module

from schemas import formats
from schemas.apiserver.admission import Admission
from schemas.apiserver.metadata import NameRule
from schemas.problems import Problem

# Each module of this package, and the kinds in its `RULES`. A module may have several lines.
FAMILIES = (
    ("auth", "CertificateSigningRequest SelfSubjectReview TokenRequest TokenReview"),
    ("auth", "LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview"),
    ("auth", "SubjectAccessReview"),
    ("cluster", "CustomResourceDefinition Namespace Node StorageClass"),
    ("configuration", "ConfigMap Secret ServiceAccount"),
    ("networking", "Ingress NetworkPolicy Service"),
    ("workloads", "CronJob DaemonSet Deployment HorizontalPodAutoscaler Job Pod ReplicaSet"),
    ("workloads", "StatefulSet"),
)

Mutation = Callable[[Admission], None]
Check = Callable[[Admission], Iterable[Problem]]


@dataclass(frozen=True, kw_only=True)
class KindRules:
    """The hooks of one kind, in the order in which they run, and the facts that go with them.

    A hook is given the admission, with the `object`, the `old` one and the `release`. It runs
    only if Go could decode the object, so every value has its field's type and no field is null.
    """

    # Calls `Admission.set_default`. It also runs on the old object of an update.
    default: Mutation | None = None
    # Runs after the status and the server's own metadata have been reset.
    prepare: Mutation | None = None
    # Runs on a create and on an update.
    validate: Check | None = None
    validate_update: Check | None = None
    # Runs only if the write is accepted.
    warnings: Check | None = None

    # None for a kind that is answered and not stored, and so needs no name.
    name_rule: NameRule | None = formats.path_segment_problems
    takes_status_on_create: bool = False
    # The top-level fields besides the status that nobody owns.
    reset_fields: tuple[str, ...] = ()
    checks_size: bool = True


def rules_for(kind: str) -> KindRules:
    """The rules of the built-in kind of this name. A kind in no family has no hooks."""
    for module, kinds in FAMILIES:
        if kind in kinds.split():
            rules: KindRules = import_module(f"{__package__}.{module}").RULES[kind]
            return rules
    return KindRules()
