import kr8s.asyncio.objects
from kr8s.objects import APIObject, new_class

GROUP = "toys.example.org"

Kite = new_class("Kite", f"{GROUP}/v2")
Box = new_class(kind="Box.toys.example.org/v1beta1", namespaced=False)
Fly = kr8s.asyncio.objects.new_class("Fly", f"{GROUP}/v1", True, False, None, None, "Flies")


class Yoyo(new_class("Yoyo", version=f"{GROUP}/v3")):
    pass


class Hoop(new_class("Hoop", f"{GROUP}/v1")):
    namespaced = False
    endpoint = "hoopla"


class Toy(APIObject):
    version = f"{GROUP}/v1alpha1"


class Ball(Toy):
    kind, endpoint = "Ball", "balls"


class Doll(Toy):
    kind, endpoint, namespaced = "Doll", "dollies", True


class OldDrum(Doll):
    kind, endpoint = "Drum", "drums"


def crds():
    return [
        {
            **dict(zip(("group", "version"), each.version.split("/"), strict=True)),
            **{"kind": each.kind, "plural": each.endpoint},
            "scope": "Namespaced" if each.namespaced else "Cluster",
        }
        for each in (Kite, Box, Fly, Yoyo, Hoop, Ball, Doll, OldDrum)
    ]
