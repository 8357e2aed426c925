from kube_custom_resource import CustomResource, schema


class BedSpec(schema.BaseModel):
    width: int = 3


class Bed(CustomResource, short_names=["bd"]):
    spec: BedSpec
