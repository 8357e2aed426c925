"""Seeded random overlays, and their comparison with the real `kustomize build`.

python -m tests.conformance.random_overlays COUNT SEED
python -m tests.conformance.random_overlays FOLDER...
"""

import copy
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from schemas.documents import read_documents, write_yaml, write_yaml_documents
from schemas.findings import InputError
from schemas.kustomization import on_disk
from schemas.kustomization.building import Builder
from schemas.kustomization.state import Unmatched
from schemas.loaders import files_at
from schemas.loaders.kustomizations.files import FileTree
from schemas.loaders.kustomizations.steps import Unsupported, read_kustomization
from schemas.merge.outcome import Refused

RBAC = "rbac.authorization.k8s.io"
WORDS = ("a", "b", "c", "80", "true", "$(VAR)", "x-$(VAR)-$$")
IMAGES = ("nginx", "nginx:1.2", "reg:5000/app:v1", "reg:5000/app@sha256:ab", "busybox:1@sha256:cd")
BY_NAME = {"x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "name"}
OPENAPI = {
    "definitions": {
        "Widget": {
            "x-kubernetes-group-version-kind": [
                {"group": "example.com", "version": "v1", "kind": "Widget"}
            ],
            "properties": {"spec": {"properties": {"items": {"type": "array", **BY_NAME}}}},
        }
    }
}
CONFIGURATIONS = {
    "nameReference": [
        {"kind": "Secret", "fieldSpecs": [{"kind": "Widget", "path": "spec/secret"}]},
        {"kind": "Service", "fieldSpecs": [{"kind": "Widget", "path": "spec/service"}]},
    ],
    "commonLabels": [{"kind": "Widget", "path": "spec/selector", "create": True}],
    "namespace": [{"kind": "Widget", "path": "spec/home", "create": True}],
    "images": [{"kind": "Widget", "path": "spec/image"}],
    "replicas": [{"kind": "Widget", "path": "spec/size", "create": True}],
    "varReference": [{"kind": "Widget", "path": "spec/tags"}],
}


class Overlays:
    """A folder of kustomizations, of which `top` is to be built."""

    def __init__(self, seed):
        self.rng, self.files, self.count = random.Random(seed), {}, 0
        self.has_variable = False
        self.kustomization("top", depth=self.rng.randint(1, 3))

    def chance(self, probability):
        return self.rng.random() < probability

    def some(self, items, least=1):
        return self.rng.sample(items, self.rng.randint(least, min(3, len(items))))

    def pairs(self):
        return {key: self.rng.choice(WORDS[:5]) for key in self.some(["app", "tier", "a.b/c"])}

    def named(self):
        names = self.some(["a", "b", "c", "d"])
        return [{"name": name, "value": self.rng.choice(WORDS)} for name in names]

    def file(self, folder, content):
        self.count += 1
        self.files[f"{folder}/f{self.count}.yaml"] = content
        return f"f{self.count}.yaml"

    def pod(self, name):
        containers = [
            {"name": each, "image": self.rng.choice(IMAGES), "args": self.some(WORDS)}
            | {"env": self.named(), "envFrom": [{"configMapRef": {"name": f"{name}-made"}}]}
            for each in self.some(["main", "side"])
        ]
        volumes = [
            {"name": "s", "secret": {"secretName": f"{name}-made"}},
            {"name": "c", "configMap": {"name": name}},
        ]
        spec = {"containers": containers, "serviceAccountName": name, "volumes": self.some(volumes)}
        return {"spec": spec | {"tolerations": [{"key": self.rng.choice(WORDS)}]}}

    def body(self, kind, name):
        subjects = [
            {"kind": "ServiceAccount", "name": each}
            | ({"namespace": self.rng.choice(["default", "one"])} if self.chance(0.7) else {})
            for each in (name, "default")
        ]
        role = {"apiGroup": RBAC, "kind": kind.removesuffix("Binding"), "name": name}
        rules = [{"resourceNames": [name, f"{name}-made"], "verbs": self.some(WORDS)}]
        widget = {"items": self.named(), "tags": self.some(WORDS), "image": "nginx"}
        service = {"name": name, "namespace": self.rng.choice(["default", "one"])}
        claims = [{"metadata": {"name": "data"}}]
        ports = [{"port": port, "protocol": "TCP"} for port in self.some([53, 80, 443])]
        pod = self.pod(name)
        return {
            "Deployment": {"spec": {"replicas": 1, "template": pod}},
            "StatefulSet": {
                "spec": {"serviceName": name, "template": pod, "volumeClaimTemplates": claims}
            },
            "CronJob": {"spec": {"jobTemplate": {"spec": {"template": pod}}}},
            "Pod": pod,
            "Service": {"spec": {"ports": ports, "selector": self.pairs()}},
            "ConfigMap": {"data": self.pairs()},
            "Role": {"rules": rules},
            "ClusterRole": {"rules": rules},
            "RoleBinding": {"roleRef": role, "subjects": subjects},
            "ClusterRoleBinding": {"roleRef": role, "subjects": subjects},
            "Widget": {"spec": widget | {"secret": f"{name}-made", "service": service}},
            "ValidatingWebhookConfiguration": {
                "webhooks": [{"name": "w", "clientConfig": {"service": service}}]
            },
            "HorizontalPodAutoscaler": {"spec": {"scaleTargetRef": {"name": name}}},
        }.get(kind, {})

    def objects(self, name):
        versions = {
            "apps/v1": "Deployment Deployment StatefulSet",
            "batch/v1": "CronJob",
            "v1": "Pod Service ConfigMap ServiceAccount",
            f"{RBAC}/v1": "Role ClusterRole RoleBinding ClusterRoleBinding",
            "example.com/v1": "Widget Widget Widget",
            "admissionregistration.k8s.io/v1": "ValidatingWebhookConfiguration",
            "autoscaling/v1": "HorizontalPodAutoscaler",
        }
        kinds = [(version, kind) for version, each in versions.items() for kind in each.split()]
        namespace = {"namespace": "one"} if self.chance(0.3) else {}
        return [
            {"apiVersion": version, "kind": kind}
            | {"metadata": {"name": name} | namespace | self.metadata()}
            | self.body(kind, name)
            for version, kind in dict.fromkeys(self.rng.sample(kinds, self.rng.randint(2, 9)))
        ]

    def metadata(self):
        return {part: self.pairs() for part in ("labels", "annotations") if self.chance(0.4)}

    def kustomization(self, folder, depth, inherited=None):
        """Writes one, and returns the objects that it includes, as they were first written."""
        is_component = inherited is not None
        fields, known = {"resources": []}, list(inherited or ())
        if is_component:
            fields |= {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
        for number in range(self.rng.choice([1, 1, 2]) if depth else 0):
            known += self.kustomization(f"{folder}{number}", depth - 1)
            fields["resources"].append(f"../{folder}{number}")
        if not known or self.chance(0.2):
            objects = self.objects(folder)
            listed = [{"apiVersion": "v1", "kind": "List", "items": objects}]
            text = write_yaml_documents(listed if self.chance(0.1) else objects)
            fields["resources"].append(self.file(folder, text))
            known += objects
        self.generators(folder, fields, known)
        if not is_component and self.chance(0.25):
            known = self.kustomization(f"{folder}c", 0, known)
            fields["components"] = [f"../{folder}c"]
        for _ in range(self.rng.randint(0, 3)):
            self.patch(folder, fields, self.rng.choice(known))
        self.transformers(folder, fields, known)
        self.files[f"{folder}/kustomization.yaml"] = write_yaml(
            fields | {"metadata": {"name": "k"}}
        )
        return known

    def generators(self, folder, fields, known):
        for field, kind in (("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")):
            if not self.chance(0.35):
                continue
            earlier = [each for each in known if each["kind"] == kind]
            if earlier and self.chance(0.6):
                metadata = self.rng.choice(earlier)["metadata"]
                entry = {key: metadata[key] for key in ("name", "namespace") if key in metadata}
                entry["behavior"] = self.rng.choice(["merge", "merge", "replace"])
            else:
                entry = {"name": f"{folder}-made"}
                known.append({"apiVersion": "v1", "kind": kind, "metadata": dict(entry)})
            literals = ["a=1", 'b="<q>"', "c=x=y", f"d={'long' * 20}", "e="]
            entry["literals"] = self.some(literals, least=0)
            if self.chance(0.3):
                entry["envs"] = [self.file(folder, "# note\nE=1\r\n\n  F=é f\nG\n")]
            if self.chance(0.3):
                entry["files"] = [self.rng.choice(["", "key="]) + self.file(folder, "x: 1\ny: 2\n")]
            for holder, name in ((entry, "options"), (fields, "generatorOptions")):
                if self.chance(0.25):
                    flags = self.some(["disableNameSuffixHash", "immutable"], least=0)
                    holder[name] = self.metadata() | dict.fromkeys(flags, True)
            fields[field] = [entry]

    def target(self, of):
        name, kind = of["metadata"]["name"], of["kind"]
        extras = [
            {"name": name},
            {"name": name},
            {"name": f".*{name}.*"},
            {"namespace": self.rng.choice(["default", "one", "two|one"])},
            {"labelSelector": self.rng.choice(["app", "app=a", "tier!=b", "app in (a,b),!tier"])},
            {"annotationSelector": self.rng.choice(["a.b/c", "app notin (c)"])},
            {"version": "v1"},
        ]
        return {"kind": kind} | self.rng.choice(extras)

    def thinned(self, value):
        """A part of a value, with some directives."""
        if isinstance(value, list):
            items = list(map(self.thinned, value))
            return (
                [*items, {"$patch": "replace"}]
                if self.is_named(value) and self.chance(0.1)
                else items
            )
        if not isinstance(value, dict):
            return value
        keys = ("name", "port", "protocol", "spec", "template", "kind", "apiGroup")
        kept = {
            key: None if key not in keys and self.chance(0.05) else self.thinned(each)
            for key, each in value.items()
            if key in keys or self.chance(0.6)
        }
        return kept | {"$patch": "delete"} if "value" in value and self.chance(0.15) else kept

    def is_named(self, items):
        return all(isinstance(each, dict) and "value" in each for each in items)

    def operations(self, of):
        paths = [
            "/metadata/annotations/note",
            "/metadata/labels",
            "/metadata/annotations",
            "/extra",
        ]
        operations = [{"op": "add", "path": self.rng.choice(paths), "value": self.pairs()}]
        if operations[0]["path"] == paths[0]:
            operations[0]["value"] = self.rng.choice(["x\n", "5"])
        lists = {"Widget": "/spec/items", "Deployment": "/spec/template/spec/containers/0/env"}
        if path := lists.get(of["kind"]):
            operations += self.some(
                [
                    {"op": "add", "path": f"{path}/-", "value": {"name": "z"}},
                    {"op": "add", "path": f"{path}/0", "value": {"name": "first"}},
                    {"op": "add", "path": path, "value": self.named()},
                    {"op": "replace", "path": f"{path}/-1", "value": {"name": "last"}},
                    {"op": "copy", "from": path, "path": "/spec/copied"},
                    {"op": "move", "from": f"{path}/0", "path": f"{path}/-"},
                ]
            )
        if self.chance(0.08):
            operations.append(
                {"op": "replace", "path": "/metadata/name", "value": f"r{self.count}"}
            )
        return self.some(operations)

    def patch(self, folder, fields, of):
        field = self.rng.choice(["patches"] * 4 + ["patchesStrategicMerge", "patchesJson6902"])
        entry, name = {}, of["metadata"]["name"]
        if field == "patchesJson6902" or (field == "patches" and self.chance(0.3)):
            entry["target"] = self.target(of) | ({"name": name} if field != "patches" else {})
            text = write_yaml(self.operations(of))
        else:
            patch = copy.deepcopy({key: of[key] for key in ("apiVersion", "kind", "metadata")})
            patch["metadata"] |= self.thinned(self.metadata())
            patch |= self.thinned(self.body(of["kind"], name))
            if self.chance(0.03):
                patch["$patch"] = "delete"
            text = write_yaml(patch)
            if field == "patches" and self.chance(0.4):
                entry["target"] = self.target(of)
                if self.chance(0.2) and entry["target"].get("name") == name:
                    patch["metadata"]["name"] = f"renamed{self.count}"
                    entry["options"] = {"allowNameChange": self.chance(0.8)}
                text = write_yaml(patch)
            elif self.chance(0.2) and "$patch" not in patch:
                second = {key: patch[key] for key in ("apiVersion", "kind", "metadata")}
                text += f"---\n{write_yaml(second | {'second': 1})}"
        entry |= {"patch": text} if self.chance(0.5) else {"path": self.file(folder, text)}
        if field == "patches" and self.chance(0.1):
            plugin = self.plugin(folder, "PatchTransformer", entry)
            fields.setdefault("transformers", []).append(plugin)
        else:
            is_bare = field == "patchesStrategicMerge"
            fields.setdefault(field, []).append(next(iter(entry.values())) if is_bare else entry)

    def plugin(self, folder, kind, settings):
        self.count += 1
        head = {"apiVersion": "builtin", "kind": kind, "metadata": {"name": f"t{self.count}"}}
        head["metadata"] |= settings.pop("metadata", {})
        text = write_yaml(head | settings)
        return text if self.chance(0.5) else self.file(folder, text)

    def replacement(self, known):
        source, target = self.rng.choice(known), self.rng.choice(known)
        select = {"kind": source["kind"], "name": source["metadata"]["name"]}
        paths = ["metadata.annotations.[a.b/d]", "metadata.labels.copied", "extras.0.name"]
        paths += {
            "Widget": ["spec.items.[name=a].value", "spec.tags.*", "spec.image"],
            "Deployment": ["spec.template.spec.containers.[name=main].image"],
        }.get(target["kind"], []) * 2
        options = {"create": True}
        if self.chance(0.3):
            options |= {"delimiter": ":", "index": self.rng.randint(-1, 2)}
        if self.chance(0.2):
            select |= {"fieldPath": "apiVersion", "options": {"delimiter": "/", "index": 0}}
        aim = {"select": self.target(target), "fieldPaths": self.some(paths), "options": options}
        if self.chance(0.2):
            aim["reject"] = [self.rng.choice([{"labelSelector": "app"}, {"name": ".*0"}])]
        return {"source": select, "targets": [aim]}

    def transformers(self, folder, fields, known):
        rng = self.rng
        image = {"name": rng.choice(["nginx", "reg:5000/app", "busybox"])}
        changes = {"newName": "other", "newTag": "9", "digest": "sha256:ef"}
        flags = dict.fromkeys(self.some(["includeSelectors", "includeTemplates"], least=0), True)
        for name, probability, value in (
            ("namespace", 0.3, rng.choice(["one", "two"])),
            ("namePrefix", 0.3, rng.choice(["p-", "q-"])),
            ("nameSuffix", 0.2, "-s"),
            ("commonLabels", 0.2, self.pairs()),
            ("commonAnnotations", 0.2, self.pairs()),
            ("labels", 0.2, [{"pairs": self.pairs()} | flags]),
            ("images", 0.3, [image | dict(self.some(list(changes.items())))]),
            ("replacements", 0.2, [self.replacement(known)]),
        ):
            if self.chance(probability):
                fields[name] = value
        scaled = [
            x["metadata"]["name"] for x in known if x["kind"] in ("Deployment", "StatefulSet")
        ]
        if scaled and self.chance(0.25):
            fields["replicas"] = [{"name": rng.choice(scaled), "count": rng.randint(0, 3)}]
        if self.chance(0.15):
            fields["configurations"] = [self.file(folder, write_yaml(CONFIGURATIONS))]
        if self.chance(0.08):
            fields["openapi"] = {"path": self.file(folder, write_yaml(OPENAPI))}
        if not self.has_variable and self.chance(0.1):
            self.has_variable, of = True, rng.choice(known)
            source = {key: of[key] for key in ("apiVersion", "kind")}
            fields["vars"] = [{"name": "VAR", "objref": source | {"name": of["metadata"]["name"]}}]
        if self.chance(0.1):
            labels = [{"path": "metadata/labels", "create": True}]
            subjects = rng.choice(["none", "defaultOnly", "allServiceAccounts"])
            moving = {"unsetOnly": self.chance(0.5), "setRoleBindingSubjects": subjects}
            plugins = {
                "LabelTransformer": {"labels": self.pairs(), "fieldSpecs": labels},
                "PrefixSuffixTransformer": {"prefix": "t-", "suffix": "-u"}
                | {"fieldSpecs": [{"path": "metadata/name", "kind": rng.choice(known)["kind"]}]},
                "NamespaceTransformer": {"metadata": {"namespace": "three"}} | moving,
            }
            plugin = self.plugin(folder, *rng.choice(list(plugins.items())))
            fields.setdefault("transformers", []).append(plugin)

    def write(self, root):
        for name, content in self.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode())
        return root / "top"


def by_identity(objects):
    return {
        (x.get("apiVersion"), x["kind"], x["metadata"].get("namespace"), x["metadata"]["name"]): x
        for x in objects
    }


def first_difference(ours, theirs, path=""):
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        ours, theirs = dict(enumerate(ours)), dict(enumerate(theirs))
    if isinstance(ours, dict) and isinstance(theirs, dict):
        if odd := ours.keys() ^ theirs.keys():
            return f"{path}: only one has {sorted(map(str, odd))}"
        found = (first_difference(ours[key], theirs[key], f"{path}/{key}") for key in ours)
        return next(filter(None, found), None)
    is_same = ours == theirs and isinstance(ours, bool) == isinstance(theirs, bool)
    return None if is_same else f"{path}: ours {ours!r:.200}, theirs {theirs!r:.200}"


def builder_for(folder):
    tree = FileTree(files_at([folder]), on_disk, os.path.realpath)
    return tree, Builder(tree, lambda path: read_kustomization(path, tree))


def compared(folder, program="kustomize", following=None):
    """The outcome (equal, both fail, not followed or differs), and a reason."""
    tree, builder = following or builder_for(folder)
    ours, failure = None, None
    # Asked first, so that the real program is never sent to the network.
    try:
        root = builder.inclusions.kustomization_at(tree.kustomization_in(str(folder)))
        for each in builder.inclusions.reached_from(root):
            steps = (*each.missing, *each.generators, *each.steps)
            if each.remote or any(isinstance(x, Unsupported) and not x.fails for x in steps):
                return "not followed", "It names a URL, a chart or a plugin."
    except InputError as error:
        return "not followed", str(error)
    try:
        builder.inclusions.require_beside(root)
        build = builder.built(root)
        left_out = [each for each in build.events if isinstance(each, Unsupported)]
        if left_out and not left_out[0].fails:
            return "not followed", left_out[0].message
        failure = next(
            iter(left_out or (x for x in build.events if isinstance(x, Unmatched) and x.fails)),
            None,
        )
        ours = by_identity(each.value() for each in build.resources)
    except (InputError, Refused) as error:
        failure = error
    real = subprocess.run([program, "build", folder], capture_output=True, text=True, timeout=300)
    if real.returncode or failure:
        reason = f"ours: {failure!s:.300}; theirs: {real.stderr[-400:]}"
        return "both fail" if real.returncode and failure else "differs", reason
    theirs = by_identity(each.value for each in read_documents(real.stdout, "built.yaml"))
    difference = first_difference(ours, theirs)
    return "differs" if difference else "equal", difference


def random_outcomes(count, seed, program="kustomize"):
    for each in range(seed, seed + count):
        with tempfile.TemporaryDirectory() as root:
            yield each, *compared(Overlays(each).write(Path(root)), program)


def real_outcomes(folders):
    for folder in map(Path, folders):
        tree, builder = builder_for(folder)
        for path in tree.kustomizations:
            if b"kind: Component" not in tree.file(path).read():
                yield path, *compared(Path(path).parent, following=(tree, builder))


def main(arguments):
    is_random = arguments[0].isdecimal()
    outcomes = random_outcomes(*map(int, arguments)) if is_random else real_outcomes(arguments)
    counts = Counter()
    for name, outcome, reason in outcomes:
        counts[outcome] += 1
        if outcome == "differs" or not (is_random or outcome == "equal"):
            print(name, outcome, reason, flush=True)
    print(dict(counts))
    return int("differs" in counts)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
