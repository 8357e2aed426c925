"""Writes of built-in kinds: manifests as they are, and seeded mutations of them."""

import copy
import hashlib
import json
import os
import random
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from schemas.builtin.releases import packaged_definitions
from schemas.documents import read_documents
from schemas.findings import InputError
from tests.conformance.builtin.answers import answers_folder
from tests.conformance.builtin.mutation import Mutator, definition_of

SEEDS, WRITTEN = Path(__file__).with_name("seeds"), Path(__file__).with_name("written")
PUBLIC = "public"
_STEP = re.compile(r'\[(\d+)\]|\["([^"]*)"\]|([^.\[]+)')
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
    # For an update, what is merged into the old object's status first, as by its controller.
    status: dict | None = None

    @property
    def kind(self):
        return kind_of(self.object)

    @property
    def is_dry_run(self):
        """A Service is written for real, as a dry run takes node ports that no write would."""
        return self.kind != "v1/Service"

    @property
    def is_dual_stack(self):
        """The cases of a written file named *_dual_stack go to a cluster with IPv6 as well."""
        return self.name.partition(":")[0].endswith("_dual_stack")

    @cached_property
    def digest(self):
        content = json.dumps(
            [self.operation, self.object, self.old]
            + ["real"] * (not self.is_dry_run)
            + [self.status] * bool(self.status)
            + ["dual"] * self.is_dual_stack
        )
        return hashlib.sha256(content.encode()).hexdigest()[:16]


def kind_of(manifest):
    return f"{manifest.get('apiVersion')}/{manifest.get('kind')}"


def _documents(file):
    return [each.value for each in read_documents(file.read_text(encoding="utf-8"), file.name)]


def _by_kind(values):
    """The distinct manifests of each kind, less what names a live object."""
    found = defaultdict(dict)
    for value in values:
        if not isinstance(value, dict) or kind_of(value) not in WEIGHTS:
            continue
        if isinstance(value.get("metadata"), dict) and len(text := json.dumps(value)) < 30_000:
            for name in ("namespace", "uid", "resourceVersion", "managedFields"):
                value["metadata"].pop(name, None)
            found[kind_of(value)].setdefault(text, value)
    return {kind: list(values.values()) for kind, values in found.items()}


@cache
def seeds():
    """By the name of each file of seeds, its manifests of each kind."""
    return {file.stem: _by_kind(_documents(file)) for file in sorted(SEEDS.glob("*.yaml"))}


@cache
def public_manifests():
    """Those of the repositories in the folder that CRD_EXPLORER_MANIFESTS names."""
    files = sorted(Path(os.environ["CRD_EXPLORER_MANIFESTS"]).rglob("*.y*ml"))
    listing = hashlib.sha256(repr([(f, f.lstat().st_size) for f in files]).encode()).hexdigest()
    kept = answers_folder() / f"manifests-{listing[:16]}.json"
    if not kept.is_file():
        values = []
        for file in files:
            with suppress(InputError, UnicodeError, OSError):
                values += _documents(file)
        partial = kept.with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(_by_kind(values)))
        partial.replace(kept)
    return json.loads(kept.read_text())


def cases(kind, mutations, release, seed=0, public=False, only=()):
    """A kind's manifests as creates, its share of so many mutations, and its written cases.

    A file's cases depend on that file alone, so the answers to them outlast changes to the others.
    `only` names the files to take.
    """
    sources = {name: kinds[kind] for name, kinds in seeds().items() if kind in kinds}
    count = mutations * WEIGHTS[kind] // sum(WEIGHTS.values())
    real = public_manifests().get(kind, []) if public else []
    of_real = 0 if not real else count * 6 // 10 if sources else count
    shares = dict.fromkeys(sources, -(-(count - of_real) // (len(sources) or 1)))
    if real:
        sources[PUBLIC], shares[PUBLIC] = real, of_real
    for source, manifests in sources.items():
        if not only or source in only:
            yield from _from_source(kind, source, manifests, shares[source], release, seed)
    for source, listed in written_cases().items():
        yield from (each for each in listed if each.kind == kind and (not only or source in only))


def _from_source(kind, source, manifests, count, release, seed):
    definitions = packaged_definitions(release)
    mutator = Mutator(definitions, definition_of(definitions, kind))
    if source != PUBLIC:
        manifests = list(map(mutator.known_part, manifests))
    mutator.learn(manifests)
    for index, manifest in enumerate(manifests):
        yield Case(f"{kind}#{source}-{index}", "create", copy.deepcopy(manifest) | _name(manifest))
    for index in range(count):
        name = f"{kind}#{source}-{seed}-{index}"
        chance = random.Random(name)
        base = chance.choice(manifests)
        base = base | _name(base)
        operation = chance.choices(("create", "update", "apply"), (6, 3, 1))[0]
        changed, change = mutator.mutated(base, chance, keeps_name=operation != "create")
        if operation == "create":
            yield Case(name, operation, changed, change=change)
        elif chance.random() < 0.25:
            yield Case(name, operation, base, changed, f"back from {change}")
        else:
            yield Case(name, operation, changed, base, change)


def _name(manifest):
    """Metadata with a name that no server has taken for itself, as it has "default"."""
    meta = manifest["metadata"]
    is_named = isinstance(meta.get("name"), str)
    return {"metadata": meta | {"name": f"{meta['name']}x"} if is_named else meta}


@cache
def written_cases():
    """By the name of each file in `written`, its cases.

    A document has a `base` manifest, `cases` by title, and may have an `operation`. A case maps
    paths to values, where null removes. For an update or an apply the base is the old object, and
    the key `old` holds changes to both, and `old status` a status for the old one.
    """
    return {
        file.stem: [
            _written(f"{file.stem}: {title}", document, changes)
            for document in _documents(file)
            for title, changes in document["cases"].items()
        ]
        for file in sorted(WRITTEN.glob("*.yaml"))
    }


def _written(name, document, changes):
    operation = document.get("operation", "create")
    old = _changed(document["base"], changes.get("old", {}))
    new = _changed(
        old, {path: value for path, value in changes.items() if path not in ("old", "old status")}
    )
    return Case(
        name,
        operation,
        new,
        None if operation == "create" else old,
        ", ".join(changes),
        changes.get("old status"),
    )


def _changed(manifest, changes):
    manifest = copy.deepcopy(manifest)
    for path, value in changes.items():
        steps = [int(index) if index else key or name for index, key, name in _STEP.findall(path)]
        holder = manifest
        for step, following in pairwise(steps):
            holder = _put(holder, step, [] if isinstance(following, int) else {}, replaces=False)
        _put(holder, steps[-1], copy.deepcopy(value), replaces=True)
        if value is None:
            del holder[steps[-1]]
    return manifest


def _put(holder, step, value, replaces):
    if isinstance(holder, list) and step == len(holder):
        holder.append(value)
    elif replaces or (isinstance(holder, dict) and step not in holder):
        holder[step] = value
    return holder[step]
