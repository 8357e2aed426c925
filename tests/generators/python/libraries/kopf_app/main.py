import functools
from dataclasses import dataclass

import kopf
from kopf import on

GROUP = "toys.example.org"
TOPS = {"group": GROUP, "version": "v3", "plural": "tops"}


class Drums:
    SELECTOR = (GROUP, "v1beta2", "drums")


@dataclass
class Sizing:
    size: int


@kopf.on.create(GROUP, "v2", "kites")
@kopf.on.update(f"{GROUP}/v1alpha1", "yoyos")
@on.delete("balls.v1beta1.toys.example.org", optional=True)
@kopf.on.resume("hoops.v1x.example.org")
@kopf.on.field(GROUP, "dolls", field="spec.size")
@kopf.timer(group=GROUP, version="v2", kind="Puzzle", interval=1)
@kopf.daemon(**TOPS)
@kopf.index(*Drums.SELECTOR)
@kopf.on.validate("slides", group=GROUP, version="v4")
@kopf.on.event("v1", "pods")
@kopf.on.event("apps", "v1", "deployments")
def handle(spec, **_):
    Sizing(**spec)


kopf.on.create(GROUP, "v5", "swings")(handle)
on_sleds = functools.partial(kopf.on.create, GROUP, "v6", "sleds")


@on_sleds()
def handle_sleds(spec, **_):
    Sizing(**spec)


def crds():
    registry = kopf.get_default_registry()
    parts = registry._changing, registry._spawning, registry._indexing, registry._webhooks
    selectors = [each.selector for part in parts for each in part.get_all_handlers()]
    return [
        {"group": x.group, "version": x.version, "kind": x.kind, "plural": x.plural or x.any_name}
        for x in selectors
    ]
