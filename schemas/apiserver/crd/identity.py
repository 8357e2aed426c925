"""What a CRD is called: its metadata, its group and its names."""

import re
from collections.abc import Iterator

from schemas.apiserver.crd import codes
from schemas.apiserver.crd.messages import listed, refusal
from schemas.apiserver.metadata import meta_problems
from schemas.apiserver.release import Release
from schemas.formats import dns1035_label_problems, dns_subdomain_problems
from schemas.formats.network import is_request_uri
from schemas.json_types import JsonObject, mapping, mappings, sequence, text, value_at
from schemas.problems import Problem

APPROVAL = "api-approved.kubernetes.io"
_NO_OWNER: JsonObject = dict.fromkeys(("apiVersion", "kind", "name", "uid"), "")
_HAS_HOST = re.compile(r"[^:/]+://([^/?]*@)?[^/?@]+(?:[/?]|$)")


def identity_problems(crd: JsonObject, release: Release) -> Iterator[Problem]:
    metadata, spec = mapping(crd.get("metadata")), mapping(crd.get("spec"))
    if "name" in metadata and "group" not in spec and "names" not in spec:
        message = "If this is a patch, check the output of `kustomize build` instead."
        yield Problem(codes.LIKE_A_PATCH, message, ())
    yield from _object_name(metadata, spec)
    yield from _other_metadata(metadata, release)
    yield from _group(text(spec.get("group")))
    if spec.get("scope") not in ("Namespaced", "Cluster"):
        yield refusal(codes.NAMES, "Set `scope` to Namespaced or Cluster.", "spec", "scope")
    for problem in _names(mapping(spec.get("names"))):
        yield problem.below(("spec", "names"), "spec.names")
    if lacks_approval(crd):
        message = (
            f"The group {spec['group']} is protected. Use a domain of your own, or set the "
            f"annotation {APPROVAL} to the URL of its API review or to a text that starts with "
            "`unapproved`."
        )
        server = f"metadata.annotations[{APPROVAL}]"
        yield refusal(codes.APPROVAL, message, "metadata", "annotations", APPROVAL, server=server)


def lacks_approval(crd: JsonObject) -> bool:
    """Whether the group is the Kubernetes project's, and the CRD has no valid approval."""
    if not f".{value_at(crd, ('spec', 'group'))}".endswith((".k8s.io", ".kubernetes.io")):
        return False
    approval = text(value_at(crd, ("metadata", "annotations", APPROVAL)))
    is_url = _HAS_HOST.match(approval) and is_request_uri(approval)
    return not (is_url or approval.startswith("unapproved"))


def _object_name(metadata: JsonObject, spec: JsonObject) -> Iterator[Problem]:
    plural, group = text(value_at(spec, ("names", "plural"))), text(spec.get("group"))
    name = f"{plural}.{group}"
    faults = dns_subdomain_problems(name)
    if metadata.get("name") != name:
        wanted = f"{plural or '<plural>'}.{group or '<group>'}"
        message = f"Name the CRD {wanted}: its plural, a dot and its group."
        yield refusal(codes.METADATA, message, "metadata", "name")
    elif faults:
        yield refusal(codes.METADATA, f"The CRD's name {listed(faults)}.", "metadata", "name")
    if "generateName" in metadata and (faults or metadata["generateName"] != name):
        message = "A CRD's name cannot be generated. Remove `generateName`."
        yield refusal(codes.METADATA, message, "metadata", "generateName")


def _other_metadata(metadata: JsonObject, release: Release) -> Iterator[Problem]:
    """The server clears or replaces the fields that are not passed on here."""
    given = {key: metadata.get(key, {}) for key in ("labels", "annotations")}
    given["finalizers"] = metadata.get("finalizers", [])
    given["ownerReferences"] = [
        _NO_OWNER | each for each in mappings(metadata.get("ownerReferences"))
    ]
    for found in meta_problems(given, dns_subdomain_problems, release=release):
        yield Problem(codes.METADATA, found.message, found.pointer, found.server_path)


def _group(group: str) -> Iterator[Problem]:
    if "." not in group:
        message = "Set `group` to a domain with at least one dot, such as example.com."
        yield refusal(codes.NAMES, message, "spec", "group")
    elif faults := dns_subdomain_problems(group):
        yield refusal(codes.NAMES, f"The group {listed(faults)}.", "spec", "group")


def _names(written: JsonObject) -> Iterator[Problem]:
    kind = text(written.get("kind"))
    names = {"singular": kind.lower(), "listKind": kind and f"{kind}List"} | written
    for key in ("plural", "kind", "singular", "listKind"):
        name, is_cased = text(names.get(key)), key in ("kind", "listKind")
        origin = (
            "" if key in written or key in ("plural", "kind") else ", which is made from `kind`,"
        )
        if not name:
            yield refusal(codes.NAMES, f"`{key}`{origin} is missing.", key)
        elif faults := dns1035_label_problems(name.lower() if is_cased else name):
            rule = listed(faults).replace("lower-case ", "") if is_cased else listed(faults)
            yield refusal(codes.NAMES, f"`{key}`{origin} {rule}. `{name}` does not.", key)
    if kind and kind == names["listKind"]:
        yield refusal(codes.NAMES, f"`listKind` must differ from `kind`: {kind}List.", "listKind")
    for key in ("shortNames", "categories"):
        for index, name in enumerate(map(text, sequence(names.get(key)))):
            if faults := dns1035_label_problems(name):
                yield refusal(codes.NAMES, f"`{name}` {listed(faults)}.", key, index)
