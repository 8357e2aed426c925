"""Tells manifests from the other YAML and JSON that a repository holds, and says what that is."""

import re
from functools import lru_cache

from schemas.caching.patterns import lazy_pattern
from schemas.documents import Document
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.loaders.chart_files import CHART_FILE, chart_file_note

KUSTOMIZATION = "A kustomization, which is never sent to a server."
NO_MANIFEST = "Data or another tool's settings, with no apiVersion and kind."
_CHART_FILE = "A chart's own file, which is no schema or manifest."
_SETTINGS = "Another tool's settings."

_KUSTOMIZE_FILE = lazy_pattern(r"(^|[/\\])(kustomiz(ation|econfig)\.ya?ml|Kustomization)$")
# Files that are known by name, as many use syntax that kubectl does not read.
_TOOL_FILE = lazy_pattern(
    r"(?:^|/)(?:(?:mkdocs|(?:docker-)?compose|helmfile|serverless|azure-pipelines|pnpm-lock"
    r"|talconfig|Taskfile)(?:[.-][^/]*)?\.ya?ml"
    r"|(?:[tj]sconfig|renovate|devcontainer|package|jsonnetfile)(?:[.-][^/]*)?\.json)$"
)
_TEMPLATE_FILE = lazy_pattern(
    r"(?<![a-z])(templates?|tmpl|tpl|j2|skeleton)(?![a-z])", re.IGNORECASE
)
_HEAD_LINE = lazy_pattern(r"""^[ {-]*["']?(apiVersion|kind)["']? *:""", re.MULTILINE)
_ACTION = lazy_pattern(r"\{\{[^{}\n]*\}\}|\{\{-|\{%[^%\n]*%\}")
_API_VERSION = lazy_pattern(r"([a-z0-9.-]+/)?v\d[a-z0-9]*")
_HEAD = frozenset(("apiVersion", "kind", "metadata"))
_BODY = frozenset(("spec", "data", "stringData", "rules", "roleRef", "webhooks", "items"))

# The tools whose files have an apiVersion and a kind, and are read by no API server.
_TOOL_OF_GROUP = {
    "apiserver.k8s.io": "kube-apiserver",
    "audit.k8s.io": "kube-apiserver",
    "backstage.io": "Backstage",
    "builtin": "kustomize",
    "chainsaw.kyverno.io": "Chainsaw",
    "cli.kyverno.io": "Kyverno",
    "controller-runtime.sigs.k8s.io": "a controller",
    "ctlptl.dev": "ctlptl",
    "eksctl.io": "eksctl",
    "k0sctl.k0sproject.io": "k0sctl",
    "k3d.io": "k3d",
    "kind.sigs.k8s.io": "kind",
    "kind.x-k8s.io": "kind",
    "kops.k8s.io": "kOps",
    "kpt.dev": "kpt",
    "kubeadm.k8s.io": "kubeadm",
    "kuttl.dev": "KUTTL",
    "meta.pkg.crossplane.io": "Crossplane",
    "scaffolder.backstage.io": "Backstage",
    "scorecard.operatorframework.io": "Operator SDK",
    "skaffold": "Skaffold",
    "viaduct.ai": "KSOPS",
    **{
        f"{name}.config.k8s.io": name
        for name in ("apiserver", "kubelet", "kubeproxy", "kubescheduler", "kubectl")
    },
}
_NOT_SERVED = {*_TOOL_OF_GROUP, "kustomize.config.k8s.io", ""}
_LOCAL_CONFIG = "config.kubernetes.io/local-config"
_FUNCTION = "config.kubernetes.io/function"


def is_kustomizes(name: str) -> bool:
    """Whether the file has one of the names that kustomize's own files have."""
    return bool(_KUSTOMIZE_FILE.search(name))


def is_plain_object(document: Document) -> bool:
    """The quick test that nearly every manifest passes, and that leaves no other to make."""
    head = document.head
    if not (head and _may_be_served(head.api_version, head.kind)):
        return False
    return not document.may_hold(b"config.kubernetes.io/") or {_LOCAL_CONFIG, _FUNCTION}.isdisjoint(
        mapping(value_at(document.value, ("metadata", "annotations")))
    )


@lru_cache(1024)
def _may_be_served(api_version: str, kind: str) -> bool:
    return kind.isalnum() and kind != "Config" and api_version.partition("/")[0] not in _NOT_SERVED


def never_an_object(document: Document) -> str | None:
    """What a document is, if it is a part of a chart or a kustomization, even where it is named."""
    steps = sequence(document.value)
    if steps and all({"op", "path"} <= mapping(step).keys() for step in steps):
        return "A JSON patch is no object, and is not applied."
    api_version = text(mapping(document.value).get("apiVersion"))
    if api_version == "builtin":
        return "A kustomize plugin's settings are no object."
    # Flux's Kustomization is an object, and often lives in a file of that name.
    if "spec" not in mapping(document.value) and (
        api_version.startswith("kustomize.config.k8s.io/")
        or (not api_version and is_kustomizes(document.file))
    ):
        return KUSTOMIZATION
    if text(mapping(document.value).get("kind")).startswith("ENC["):
        return "SOPS encrypts all of it, even its kind."
    return _CHART_FILE if chart_file_note(document) else None


def tool_settings(value: JsonValue) -> str | None:
    """Says so if what has the form of an object is read by a tool, and never sent to a server."""
    written = mapping(value)
    group = text(written.get("apiVersion")).partition("/")[0]
    # These two have no metadata. What has it is a manifest with a slip in its head.
    if group == "v1alpha1" and "metadata" not in written:
        return "Settings for Talos."
    if group == "v1" and written.get("kind") == "Config" and "metadata" not in written:
        return "A kubeconfig."
    if tool := _TOOL_OF_GROUP.get(group):
        return f"Settings for {tool}."
    annotations = mapping(value_at(written, ("metadata", "annotations")))
    if annotations.get(_LOCAL_CONFIG, "false") != "false" or _FUNCTION in annotations:
        return "Marked as local configuration, which kustomize and kpt leave out."
    return None


def is_meant_as_manifest(value: JsonValue) -> bool:
    """Whether enough of an object is there. What lacks only its kind or apiVersion is one."""
    if isinstance(value, str):
        # With no space after its colons, a manifest is one text.
        return value.startswith(("apiVersion:", "kind:"))
    if isinstance(value, list):
        return any(_has_enough(each) for each in value if isinstance(each, dict) and "kind" in each)
    return isinstance(value, dict) and _has_enough(value)


def _has_enough(value: JsonObject) -> bool:
    metadata = mapping(value.get("metadata"))
    signs = (
        bool(_API_VERSION.fullmatch(text(value.get("apiVersion")))),
        text(value.get("kind"))[:1].isupper(),
        "name" in metadata or "generateName" in metadata,
        not _BODY.isdisjoint(value),
    )
    has_head = {"apiversion", "kind", "metadata"} <= set(map(str.lower, value))
    return sum(signs) > 1 or has_head or (any(signs) and value.keys() <= _HEAD)


def known_by_name(name: str, content: str) -> str | None:
    """What a file is that kubectl cannot read, if its name tells and it shows no object's head."""
    if len(set(_HEAD_LINE.findall(content))) > 1:
        return None
    return (
        _CHART_FILE if CHART_FILE.search(name) else _SETTINGS if _TOOL_FILE.search(name) else None
    )


def is_template(content: str, line: int | None, is_at_action: bool) -> bool:
    """Whether YAML fails for being a Go or Jinja template. A stray `{{` in a manifest is none."""
    written = content.split("\n", line or 1)[: line or 1][-1]
    return (is_at_action or "{%" in written) and bool(_ACTION.search(content))


def is_named_as_template(name: str) -> bool:
    return bool(_TEMPLATE_FILE.search(name))


def shows_an_object(content: str) -> bool:
    """Whether text that could not be read has a line with an apiVersion or a kind."""
    return bool(_HEAD_LINE.search(content))
