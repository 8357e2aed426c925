"""The methods of `authorizer`, which a webhook's conditions have. Only a cluster can run them."""

from schemas.cel.library.registry import declare

_SIGNATURES = {
    "path": "*Authorizer, string -> *PathCheck",
    "group": "*Authorizer, string -> *GroupCheck",
    "serviceAccount": "*Authorizer, string, string -> *Authorizer",
    "resource": "*GroupCheck, string -> *ResourceCheck",
    **dict.fromkeys(
        ("subresource", "namespace", "name", "fieldSelector", "labelSelector"),
        "*ResourceCheck, string -> *ResourceCheck",
    ),
    "check": "*PathCheck, string -> *Decision; *ResourceCheck, string -> *Decision",
    **dict.fromkeys(("allowed", "errored"), "*Decision -> bool"),
    **dict.fromkeys(("reason", "error"), "*Decision -> string"),
}
METHODS = frozenset(_SIGNATURES)
for _name, _signature in _SIGNATURES.items():
    declare(_name, _signature.replace("*", "kubernetes.authorization."), member=True)
