"""Writes of built-in kinds: manifests as they are, and seeded mutations of them."""

import copy
import hashlib
import json
import os
import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from schemas.builtin.releases import packaged_definitions
from schemas.documents import read_documents
from schemas.findings import InputError
from tests.conformance.builtin.mutation import Mutator, definition_of

SEEDS = Path(__file__).with_name("seeds")
# Each kind's share of the mutations.
WEIGHTS = {
    "v1/Pod": 22,
    "v1/PodTemplate": 1,
    "v1/ReplicationController": 1,
    "apps/v1/Deployment": 8,
    "apps/v1/ReplicaSet": 2,
    "apps/v1/StatefulSet": 5,
    "apps/v1/DaemonSet": 3,
    "batch/v1/Job": 6,
    "batch/v1/CronJob": 4,
    "v1/Service": 7,
    "networking.k8s.io/v1/Ingress": 3,
    "networking.k8s.io/v1/NetworkPolicy": 3,
    "v1/ConfigMap": 2,
    "v1/Secret": 2,
    "v1/ServiceAccount": 1,
    "v1/Namespace": 1,
    "v1/PersistentVolume": 5,
    "v1/PersistentVolumeClaim": 3,
    "storage.k8s.io/v1/StorageClass": 1,
    "autoscaling/v1/HorizontalPodAutoscaler": 1,
    "autoscaling/v2/HorizontalPodAutoscaler": 3,
    "policy/v1/PodDisruptionBudget": 1,
    "rbac.authorization.k8s.io/v1/Role": 1,
    "rbac.authorization.k8s.io/v1/ClusterRole": 1,
    "rbac.authorization.k8s.io/v1/RoleBinding": 1,
    "rbac.authorization.k8s.io/v1/ClusterRoleBinding": 1,
    "v1/ResourceQuota": 2,
    "v1/LimitRange": 2,
    "scheduling.k8s.io/v1/PriorityClass": 1,
    "admissionregistration.k8s.io/v1/MutatingWebhookConfiguration": 2,
    "admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration": 2,
}


@dataclass(frozen=True)
class Case:
    """`old` is written first: created for an update, or applied for an apply."""

    name: str
    operation: str
    object: dict
    old: dict | None = None
    change: str = ""

    @property
    def kind(self):
        return kind_of(self.object)

    @cached_property
    def digest(self):
        content = json.dumps([self.operation, self.object, self.old])
        return hashlib.sha256(content.encode()).hexdigest()[:16]


def kind_of(manifest):
    return f"{manifest.get('apiVersion')}/{manifest.get('kind')}"


@cache
def manifests_in(folder):
    """The distinct manifests of each kind below a folder, less what names a live object."""
    found = defaultdict(dict)
    for file in sorted(Path(folder).rglob("*.y*ml")):
        try:
            documents = read_documents(file.read_text(encoding="utf-8"), file.name)
        except (InputError, UnicodeError, OSError):
            continue
        for value in (each.value for each in documents):
            if not isinstance(value, dict) or kind_of(value) not in WEIGHTS:
                continue
            if isinstance(value.get("metadata"), dict) and len(text := json.dumps(value)) < 30_000:
                for name in ("namespace", "uid", "resourceVersion", "managedFields"):
                    value["metadata"].pop(name, None)
                found[kind_of(value)].setdefault(text, value)
    return {kind: list(values.values()) for kind, values in found.items()}


def public_manifests():
    """Those of the repositories in the folder that CRD_EXPLORER_MANIFESTS names."""
    folder = os.environ.get("CRD_EXPLORER_MANIFESTS")
    return manifests_in(folder) if folder else {}


def cases(kind, mutations, release, seed=0, public=False):
    """Each manifest of a kind as a create, then the kind's share of so many mutations."""
    written = manifests_in(SEEDS).get(kind, [])
    real = public_manifests().get(kind, []) if public else []
    for index, manifest in enumerate(written + real):
        yield Case(f"{kind}#as-is-{index}", "create", _renamed(manifest, f"{index}"))
    definitions = packaged_definitions(release)
    if not (written or real):
        return
    mutator = Mutator(definitions, definition_of(definitions, kind), written + real)
    for index in range(mutations * WEIGHTS[kind] // sum(WEIGHTS.values())):
        name = f"{kind}#{seed}-{index}"
        chance = random.Random(name)
        # The written manifests use the fields that real ones seldom do.
        pool = real if real and (not written or chance.random() < 0.6) else written
        base = _renamed(chance.choice(pool), f"{seed}-{index}")
        operation = chance.choices(("create", "update", "apply"), (6, 3, 1))[0]
        changed, change = mutator.mutated(base, chance, keeps_name=operation != "create")
        if operation == "create":
            yield Case(name, operation, changed, change=change)
        elif chance.random() < 0.25:
            yield Case(name, operation, base, changed, f"back from {change}")
        else:
            yield Case(name, operation, changed, base, change)


def _renamed(manifest, suffix):
    """No two cases share a name, since a Namespace cannot be deleted without its controller."""
    manifest = copy.deepcopy(manifest)
    if isinstance(name := manifest["metadata"].get("name"), str):
        manifest["metadata"]["name"] = f"{name[:30]}x{suffix}"
    return manifest
