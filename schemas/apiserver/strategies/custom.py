"""Custom resources whose CRD is known, which go to their storage version and back.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver (customresource_handler.go)
"""

from collections.abc import Iterable

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.defaulting import apply_defaults, drop_nulls
from schemas.apiserver.object_meta import has_plain_head
from schemas.apiserver.plain_copy import plain_copy
from schemas.apiserver.pruning import prune
from schemas.apiserver.resource import Resource
from schemas.apiserver.strategies.base import Strategy, coerce, may_need_coercing
from schemas.json_types import JsonValue
from schemas.problems import Problem, object_path, refuses
from schemas.structural.node import Node
from schemas.structural.values import may_hold


class CustomStrategy(Strategy):
    """The strategy of a kind that a CRD defines."""

    def __init__(self, resource: Resource) -> None:
        super().__init__(resource)
        self._storage_version, root = resource.storage or ("", resource.root)
        # What a webhook makes of an object is not known, so the object stays in its version.
        self.storage_root = resource.root if resource.has_webhook else root

    def decodes_at_once(self, admission: Admission, root: Node) -> bool:
        value = admission.object
        if not has_plain_head(value) or (copy := plain_copy(value, root)) is None:
            return False
        admission.object = copy
        return True

    def convert_old(self, old: Admission, api_version: JsonValue) -> Iterable[Problem]:
        if self.resource.prunes and not old.malformed:
            coerce(old.object, self.storage_root)
            coerce(old.object, self.resource.root)
        if not self.resource.has_webhook or api_version == old.object["apiVersion"]:
            return ()
        message = "The old object is of another version, and was compared unconverted."
        return [Problem(codes.NOT_CHECKED, message, ("apiVersion",))]

    def store(self, admission: Admission) -> None:
        super().store(admission)
        resource, value, root = self.resource, admission.object, self.resource.root
        if self._storage_version and resource.has_webhook:
            message = (
                f"A webhook converts the object to {self._storage_version}. It is shown as it is "
                "before that."
            )
            admission.problems.append(Problem(codes.CONVERSION_NOT_RUN, message, ("apiVersion",)))
        if self.storage_root is not root:
            self._through_storage_version(admission)
            return
        late = []
        if resource.has_status and "status" not in value and "status" in root.with_defaults:
            late = apply_defaults(value, root)
            admission.defaulted += late
        # The earlier defaults were coerced already, but for their nulls.
        if (admission.defaulted and resource.prunes) and (
            admission.old or may_need_coercing(value, root, late) or may_hold(value, b"null")
        ):
            coerce(value, root)

    def _through_storage_version(self, admission: Admission) -> None:
        """Writing prunes by that version's schema, and reading applies its defaults."""
        value, node, prunes = admission.object, self.storage_root, self.resource.prunes
        if prunes:
            for lost in prune(value, node, resource=True):
                message = (
                    f"{object_path(lost.pointer)} is lost, because {self._storage_version}, the "
                    "storage version, does not have it."
                )
                admission.problems.append(Problem(codes.LOST_IN_STORAGE, message, lost.pointer))
                admission.dropped.append(lost.pointer)
            admission.nulls += drop_nulls(value, node)
            unreadable = coerce(value, node)
            if not refuses(admission.problems):
                admission.problems += unreadable
        admission.defaulted += apply_defaults(value, node)
        if prunes:
            coerce(value, node)
            coerce(value, self.resource.root)
