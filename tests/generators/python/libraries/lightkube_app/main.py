from lightkube import generic_resource
from lightkube.core import resource as res
from lightkube.generic_resource import create_namespaced_resource

GROUP = "toys.example.org"

Kite = create_namespaced_resource(GROUP, "v2", "Kite", "kites")
Fly = generic_resource.create_global_resource(
    plural="flies", kind="Fly", version="v1beta1", group=GROUP, verbs=None
)


class Ball(res.GlobalResource):
    _api_info = res.ApiInfo(res.ResourceDef(GROUP, "v1", "Ball"), "balls", [])


class Doll(res.NamespacedResource):
    _api_info = res.ApiInfo(
        resource=res.ResourceDef(group=GROUP, version="v3", kind="Doll"), plural="dollies", verbs=[]
    )


def crds():
    return [
        {
            **{x: getattr(res.api_info(each).resource, x) for x in ("group", "version", "kind")},
            "plural": res.api_info(each).plural,
            "scope": "Namespaced" if issubclass(each, res.NamespacedResource) else "Cluster",
        }
        for each in (Kite, Fly, Ball, Doll)
    ]
