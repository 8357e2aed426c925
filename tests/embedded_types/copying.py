"""Kubernetes' types written out in full, as a generator leaves them in a CRD."""

from schemas.builtin.releases import packaged_definitions

INT_OR_STRING = {"x-kubernetes-int-or-string": True}


def copy_of(name, release="1.36", descriptions=False, markers=False):
    definitions = packaged_definitions(release)
    full = (f"io.k8s.api.core.v1.{name}", f"io.k8s.apimachinery.pkg.apis.meta.v1.{name}")
    (found,) = [definitions[each] for each in full if each in definitions]

    def written(schema):
        kept = {"description"} if descriptions else set()
        kept |= {"x-kubernetes-list-type", "x-kubernetes-list-map-keys"} if markers else set()
        out = {key: value for key, value in schema.items() if key in kept}
        if target := schema.get("$ref", "").rpartition("/")[2]:
            if target.endswith(("Quantity", "IntOrString")):
                return out | INT_OR_STRING
            is_metadata = target.endswith("ObjectMeta")
            return ({"type": "object"} if is_metadata else written(definitions[target])) | out
        out["type"] = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
        for key in {"items", "additionalProperties"} & schema.keys():
            out[key] = written(schema[key])
        if "properties" in schema:
            out["properties"] = {key: written(each) for key, each in schema["properties"].items()}
        return out

    return written(found)
