"""CRDs that the server cannot decode, or refuses for something outside the schema."""

from tests.apiserver.crd.building import (
    APPROVAL,
    INTEGER,
    SERVICE,
    STATUS,
    array,
    changed,
    column,
    field,
    in_field,
    metadata,
    names,
    protected,
    refused,
    root,
    scale,
    selectable,
    spec,
    version,
    versions,
    webhook,
)
from tests.samples import STRING, crd, obj

REFUSED = {
    **refused("crd-api-version", "apiVersion", other_api=changed(field(STRING), apiVersion="a/v1")),
    **in_field(
        "crd-wrong-type",
        list_of_types={"type": ["string", "null"]},
        required_true=STRING | {"required": True},
        quoted_number=STRING | {"maxLength": "3"},
        fractional_length=STRING | {"maxLength": 1.5},
        numeric_exclusive_bound=INTEGER | {"exclusiveMinimum": 0},
        schema_is_a_word="string",
    ),
    **in_field(
        "crd-wrong-type",
        "spec.x{}",
        additional_properties_word={"type": "object", "additionalProperties": "yes"},
    ),
    **in_field("crd-wrong-type", "spec.x[]", wrong_type_below_items=array({"type": 1})),
    **refused("crd-wrong-type", "metadata.labels.a", numeric_label=metadata(labels={"a": 1})),
    **refused(
        "crd-wrong-type", "metadata.creationTimestamp", bad_time=metadata(creationTimestamp="x")
    ),
    **refused(
        "crd-wrong-type",
        "spec.conversion.webhook.clientConfig.caBundle",
        bad_bundle=webhook(service=SERVICE, caBundle="$(CA)"),
    ),
    **refused(
        "crd-metadata",
        "metadata.name",
        wrong_name=metadata(name="gadget.example.com"),
        no_name=metadata(name=None),
    ),
    **refused("crd-metadata", "metadata.generateName", generated=metadata(generateName="gadgets-")),
    **refused("crd-metadata", "metadata.labels.a", bad_label=metadata(labels={"a": "b c"})),
    **refused(
        "crd-metadata",
        "metadata.annotations",
        long_annotations=metadata(annotations={"a": "b" * 2**18}),
    ),
    **refused("crd-metadata", "metadata.finalizers[0]", bad_finalizer=metadata(finalizers=["a b"])),
    **refused(
        "crd-metadata",
        "metadata.ownerReferences[0].uid",
        bad_owner=metadata(ownerReferences=[{"kind": "Pod"}]),
    ),
    **refused(
        "crd-names",
        "spec.group",
        no_spec=changed(field(STRING), spec=None),
        dotless_group=crd(group="example"),
        upper_case_group=crd(group="Example.com"),
    ),
    **refused(
        "crd-names", "spec.scope", no_scope=spec(scope=None), lower_case_scope=spec(scope="cluster")
    ),
    **refused("crd-names", "spec.names.plural", upper_case_plural=names(plural="Gadgets")),
    **refused(
        "crd-names", "spec.names.kind", no_kind=names(kind=None), bad_kind=names(kind="My_Gadget")
    ),
    **refused(
        "crd-names",
        "spec.names.listKind",
        same_list_kind=names(listKind="Gadget"),
        long_list_kind=names(kind="G" * 60),
    ),
    **refused("crd-names", "spec.names.shortNames[1]", bad_short_name=names(shortNames=["g", "G"])),
    **refused("crd-names", "spec.names.categories[0]", bad_category=names(categories=["a.b"])),
    **refused(
        "crd-approval",
        f"metadata.annotations.{APPROVAL}",
        no_approval=protected(),
        bad_approval=protected("yes"),
    ),
    **refused(
        "crd-versions",
        "spec.versions",
        no_versions=spec(versions=[]),
        no_storage=version(storage=False),
        two_storages=changed(
            versions(field(STRING), field(STRING)), "spec", "versions", 1, storage=True
        ),
        same_names=changed(
            versions(field(STRING), field(STRING)), "spec", "versions", 1, name="v1"
        ),
    ),
    **refused("crd-versions", "spec.versions[0].name", bad_version=version(name="1.0")),
    **refused("crd-versions", ".", no_schema=version(schema=None)),
    **refused(
        "crd-versions", "spec.preserveUnknownFields", preserves=spec(preserveUnknownFields=True)
    ),
    **refused(
        "crd-versions",
        "spec.versions[0].deprecationWarning",
        warning_without_deprecation=version(deprecationWarning="Old."),
        warning_with_newline=version(deprecated=True, deprecationWarning="Old.\n"),
        long_warning=version(deprecated=True, deprecationWarning="é" * 129),
    ),
    **refused("crd-conversion", "spec.conversion.strategy", no_strategy=spec(conversion={})),
    **refused(
        "crd-conversion",
        "spec.conversion.webhook.clientConfig",
        no_client=webhook(),
        unused_client=webhook(strategy="None"),
    ),
    **refused(
        "crd-conversion",
        "spec.conversion.webhook.clientConfig.url",
        http=webhook(url="http://hook.example"),
        query=webhook(url="https://hook.example?a"),
    ),
    **refused(
        "crd-conversion",
        "spec.conversion.webhook.clientConfig.service.name",
        no_service_name=webhook(service={"namespace": "a"}),
    ),
    **refused(
        "crd-conversion",
        "spec.conversion.webhook.clientConfig.service.port",
        bad_port=webhook(service=SERVICE | {"port": 0}),
    ),
    **refused(
        "crd-conversion",
        "spec.conversion.webhook.clientConfig.service.path",
        bad_path=webhook(service=SERVICE | {"path": "convert"}),
    ),
    **refused(
        "crd-conversion",
        "spec.conversion.webhook.conversionReviewVersions",
        unknown_review=webhook(["v2"], service=SERVICE),
    ),
    **refused(
        "crd-conversion",
        "spec.conversion.webhook.conversionReviewVersions[1]",
        repeated_review=webhook(["v1", "v1"], service=SERVICE),
    ),
    **refused(
        "crd-printer-column",
        "spec.versions[0].additionalPrinterColumns[0].name",
        column_name=column(name=""),
    ),
    **refused(
        "crd-printer-column",
        "spec.versions[0].additionalPrinterColumns[0].type",
        column_type=column(type="array"),
    ),
    **refused(
        "crd-printer-column",
        "spec.versions[0].additionalPrinterColumns[0].format",
        column_format=column(format="uri"),
    ),
    **refused(
        "crd-printer-column",
        "spec.versions[1].additionalPrinterColumns[0].jsonPath",
        column_path=versions(column(), column(jsonPath="spec.x")),
    ),
    **refused(
        "crd-subresource",
        "spec.versions[0].subresources.scale.specReplicasPath",
        scale_path=scale(specReplicasPath=".status.x"),
    ),
    **refused(
        "crd-subresource",
        "spec.versions[0].subresources.scale.labelSelectorPath",
        scale_selector=scale(labelSelectorPath=".metadata.labels"),
    ),
    **refused(
        "crd-subresource",
        ".",
        junctor_beside_status=version(root(anyOf=[{"required": ["spec"]}]), **STATUS),
        status_of_another_version=versions(
            root(maxProperties=9), version(root(maxProperties=9), **STATUS)
        ),
    ),
    **refused(
        "crd-selectable-field",
        "spec.versions[0].selectableFields[0].jsonPath",
        selectable_unknown=selectable(".spec.y"),
        selectable_object=selectable(".spec"),
        selectable_brackets=selectable(".spec['x']"),
        selectable_metadata=selectable(".metadata.name", made=crd(metadata=obj(name=STRING))),
    ),
    **refused(
        "crd-selectable-field",
        "spec.versions[0].selectableFields[1].jsonPath",
        selectable_twice=selectable(".spec.x", ".spec.x"),
    ),
    **refused(
        "crd-selectable-field",
        "spec.versions[0].selectableFields",
        nine_selectable=selectable(
            *(f".{x}" for x in "abcdefghi"), made=crd(**dict.fromkeys("abcdefghi", STRING))
        ),
        selectable_differ_in_one_schema=versions(selectable(".spec.x"), field(STRING)),
        selectable_same_in_two_schemas=versions(
            selectable(".spec.x"), selectable(".spec.x", made=field(INTEGER))
        ),
    ),
}
