"""Seeded sequences of writes by a few managers, whose objects overlap."""

from schemas.json_types import mapping
from schemas.merge.apply.steps import Step
from tests.conformance.random_objects import NAMES, Maker, X, random_crd
from tests.conformance.random_patches import random_object, random_outline

MANAGERS = ("ann", "ann", "bob", "bob", "kubectl")
OWNER = {"apiVersion": "v1", "kind": "Pod", "name": ("p", "q")}

# In a pattern, a tuple is a choice, a list is drawn from, and a name ending in ? may be left out.
METADATA = {
    "labels?": {"a?": ("1", "2"), "b?": ("1", ""), "c?": "1"},
    "annotations?": {"a?": ("1", "2")},
    "finalizers?": [f"example.com/{each}" for each in "abcd"],
    "ownerReferences?": [OWNER | {"uid": uid, "controller?": False} for uid in "123"],
}
CONTAINER = {
    "image": ("web:1", "web:2"),
    "args?": ["a", "b", "c"],
    "stdin?": (True, False),
    "env?": [{"name": name, "value?": ("1", "2", "")} for name in "ABCD"],
    "ports?": [
        {"containerPort": 53, "protocol?": "TCP", "hostIP?": ("10.0.0.1", "10.0.0.2")},
        {"containerPort": 53, "protocol": "UDP"},
        {"containerPort": 80, "hostPort?": 0},
    ],
    "resources?": {"limits?": {"cpu?": (1, "1", 0.5, "500m"), "memory?": ("1Gi", "1024Mi")}},
    "readinessProbe?": {"exec": {"command": (["a"], ["b"])}, "initialDelaySeconds?": (0, 5)},
}
POD = {
    "metadata": {"labels": {"app": "web", "a?": ("1", "2")}, "creationTimestamp?": None},
    "spec": {
        "containers": [CONTAINER | {"name": name} for name in "abc"],
        "nodeSelector?": {"a?": ("1", "2"), "b?": "1"},
        "tolerations?": [{"key": key, "operator": "Exists"} for key in "ab"],
        "imagePullSecrets?": [{"name": "a"}, {"name": "b"}, {}],
        "hostAliases?": [{"ip": f"10.0.0.{each}", "hostnames?": ["a", "b"]} for each in "12"],
        # Not emptyDir: Go code brings that back as a default, which can save a conflict.
        "volumes?": [{"name": name, "downwardAPI": {"defaultMode": (256, 288)}} for name in "ab"],
        "hostPID?": (True, False),
        "enableServiceLinks?": (True, False),
    },
}
SELECTOR = {"matchLabels?": {"a?": ("1", "2"), "b?": "1"}}
WORKLOAD = {
    "selector": {"matchLabels": {"app": "web"}},
    "template": POD,
    "minReadySeconds?": (0, 5),
}
RULE = {"apiGroups": ([""],), "resources": (["pods"], ["nodes"]), "verbs": (["get"], ["list"])}
WEBHOOK = {
    "admissionReviewVersions": (["v1"], ["v1", "v1beta1"]),
    "clientConfig": {"service": {"namespace": "default", "name": ("a", "b"), "port": 443}},
    "sideEffects": "None",
    "matchConditions?": [{"name": name, "expression": ("true", "false")} for name in "ab"],
}
BUILTIN = {
    "Deployment": {"spec": WORKLOAD | {"paused?": (True, False)}, "status?": {"replicas?": 2}},
    "ReplicaSet": {"spec": WORKLOAD},
    "PodTemplate": {"template": POD},
    "ConfigMap": {"data?": {"a?": ("1", "2"), "b?": ("1", ""), "x.y?": "é"}},
    "ServiceAccount": {
        "secrets?": [{"name": name} for name in "abc"],
        "imagePullSecrets?": [{"name": name} for name in "ab"],
    },
    "Service": {
        "spec": {
            "clusterIP": "None",
            "selector": {"app": ("a", "b"), "b?": "1"},
            "externalIPs?": ["192.0.2.1", "192.0.2.2"],
            "ports?": [
                {"name": ("a", "b"), "port": 53, "protocol?": "TCP", "appProtocol?": ("a", "b")},
                {"name": ("c", "d"), "port": 53, "protocol": "UDP"},
                {"name": "e", "port": 80},
            ],
        }
    },
    "ClusterRole": {"rules?": [RULE, RULE]},
    "PodDisruptionBudget": {"spec": {"selector?": SELECTOR, "minAvailable?": (0, 1, "50%")}},
    "ResourceQuota": {"spec?": {"hard?": {"cpu?": (2, "2", "2000m"), "pods?": ("1k", "1000")}}},
    "ValidatingWebhookConfiguration": {
        "webhooks?": [WEBHOOK | {"name": f"{name}.example.com"} for name in "abc"]
    },
}


class MergeMaker(Maker):
    """Its schemas have few limits and many markers, so that most writes come to be merged."""

    def limits(self, kind, share=0.15):
        return {}

    def junctor(self, schema, depth=0):
        return {}

    def object(self, depth, correlates, is_map=False):
        schema = super().object(depth, correlates, is_map)
        schema.pop("required", None)
        return schema | self.maybe(0.25, **{f"{X}map-type": ("atomic", "granular")})

    def array(self, depth, correlates):
        return max((super(MergeMaker, self).array(depth, correlates) for _ in range(2)), key=len)

    def schema(self, depth, correlates=True):
        tries = [super(MergeMaker, self).schema(depth, correlates) for _ in range(1 + (depth > 1))]
        return max(tries, key=lambda schema: schema.get("type") in ("object", "array"))

    def value(self, schema, noise):
        """Only scalars are drawn again until they are valid, which is far quicker."""
        is_nested = mapping(schema).get("type") in ("object", "array")
        if is_nested and not self.chance(noise):
            return self.shaped(schema, noise)
        return super().value(schema, noise)

    def drawn(self, pattern, nulls):
        if isinstance(pattern, tuple):
            return self.choice(pattern)
        if isinstance(pattern, list):
            count = self.randint(0 if self.chance(0.2) else 1, len(pattern))
            items = self.sample(pattern, count)
            return [self.drawn(each, nulls) for each in items + items[: self.chance(nulls / 2)]]
        if not isinstance(pattern, dict):
            return pattern
        return {
            name.rstrip("?"): None
            if "?" in name and self.chance(nulls)
            else self.drawn(each, nulls)
            for name, each in pattern.items()
            if "?" not in name or self.chance(0.45)
        }

    def thinned(self, value, share):
        """With fields left out at any depth, and lists cut and shuffled."""
        if isinstance(value, dict):
            kept = [name for name in value if name == "id" or not self.chance(share)]
            return {name: self.thinned(value[name], share) for name in kept}
        if isinstance(value, list):
            items = [self.thinned(item, share) for item in value if not self.chance(share)]
            return self.sample(items, len(items))
        # The server rounds a key beyond 2**53 when it next reads managedFields.
        return 7 if value == 2**53 + 1 else value

    def steps(self, kind, draw):
        steps = []
        for _ in range(self.randint(3, 6)):
            body = draw()
            head = {"apiVersion": kind.api_version, "kind": kind.name}
            head["metadata"] = self.drawn(METADATA, 0.03) if self.chance(0.2) else {}
            operation = "update" if self.chance(0.15) else "apply"
            force = operation == "apply" and self.chance(0.55)
            steps.append(Step(self.choice(MANAGERS), body | head, force, operation))
        return steps


def random_merge_crd(seed):
    """One in three is as the dry run's tests draw it, with limits, junctors and two versions."""
    crd = random_crd(seed)
    if seed % 3:
        crd["spec"]["versions"] = [MergeMaker(seed).version("v1", True)]
    return crd


def builtin_steps(seed, kind):
    maker = MergeMaker(seed)
    nulls = maker.choice((0, 0, 0.03, 0.1))
    return maker.steps(kind, lambda: maker.drawn(BUILTIN[kind.name], nulls))


def custom_steps(seed, kind):
    maker, schema = MergeMaker(seed), kind.node.written
    noise = maker.choice((0, 0, 0.02, 0.06))
    drawn = [maker.shaped(schema, 0)]

    def draw():
        body = maker.shaped(schema, noise) if maker.chance(0.3) else maker.choice(drawn)
        fields = schema["properties"]
        drawn.append({k: maker.changed(v, fields.get(k), noise) for k, v in body.items()})
        thin = maker.thinned(drawn[-1], maker.choice((0, 0.15, 0.4)))
        return thin | ({maker.choice(NAMES[:3]): 1} if maker.chance(noise) else {})

    return maker.steps(kind, draw)


def corpus_steps(seed, kind, least, most):
    """`least` and `most` are valid samples, from which required fields are taken."""
    maker = MergeMaker(seed)
    outline = random_outline(maker, kind)

    def draw():
        body = random_object(maker, kind, outline, nulls=maker.choice((0, 0, 0.05)))
        return _completed(body, kind.node.written, least, most)

    return maker.steps(kind, draw)


def _completed(value, schema, least, most):
    if isinstance(value, list):
        samples = (each[0] if isinstance(each, list) and each else None for each in (least, most))
        least, most = samples
        return [_completed(item, mapping(schema.get("items")), least, most) for item in value]
    if not isinstance(value, dict):
        return value
    fields, least, most = schema.get("properties", {}), mapping(least), mapping(most)
    required = {name: most[name] for name in schema.get("required", ()) if name in most}
    return (required | least) | {
        name: _completed(each, fields.get(name, {}), least.get(name), most.get(name))
        for name, each in value.items()
    }
