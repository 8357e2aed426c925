import pytest

from schemas.generators.advice.spelling import is_ours, respelt

V = "+kubebuilder:validation:"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (f"{V}enum=a;b", f"{V}Enum=a;b"),
        (f"{V}MaxLenght=5", f"{V}MaxLength=5"),
        (f"{V}MaxLength = 5", f"{V}MaxLength=5"),
        (f"{V}Minimum:1", f"{V}Minimum=1"),
        (f"{V}Enum:a;b", f"{V}Enum=a;b"),
        (f"{V}Min=1", f"{V}Minimum=1"),
        (f"{V}Items:MaxLength=5", f"{V}items:MaxLength=5"),
        (f"{V}Default=x", "+kubebuilder:default=x"),
        (f"{V}listType=set", "+listType=set"),
        (f"{V}PreserveUnknownFields", "+kubebuilder:pruning:PreserveUnknownFields"),
        (f'{V}Xvalidation:rule="self > 0"', f'{V}XValidation:rule="self > 0"'),
        ("+kubebuilder:validations:Required", f"{V}Required"),
        ("+kubebuilder:MaxItems=3", f"{V}MaxItems=3"),
        ("+validation:Required", f"{V}Required"),
        ("+ kubebuilder:validation:Required", f"{V}Required"),
        ("+kubebuilder:subresources:status", "+kubebuilder:subresource:status"),
        ("+kubebuilder:printColumn:name=A,type=date", "+kubebuilder:printcolumn:name=A,type=date"),
        ("+kubebuilder:object:generate:false", "+kubebuilder:object:generate=false"),
        ("+Optional", "+optional"),
        ("+optional.", "+optional"),
        ("+listMapKeys=name", "+listMapKey=name"),
    ],
)
def test_the_nearest_marker_keeps_the_arguments(written, meant):
    assert respelt(written) == meant


@pytest.mark.parametrize(
    "text",
    [
        "+genclient:noStatus",
        "+groupGoName=Kites",
        "+k8s:validation:maxLength=5",
        "+kubebuilder:object:root=true",
        "+kubebuilder:webhook:path=/validate,mutating=false",
        "+kubebuilder:scaffold:scheme",
        "+patchMergeKey=name",
        "+protobuf.nullable=true",
        "+crossplane:generate:reference:type=Subnet",
        "+gateway:experimental:validation:MaxItems=2",
        "+resource:path=kites",
        "+ required when the mode is manual",
        "+",
    ],
)
def test_other_generators_and_prose_are_left_alone(text):
    assert respelt(text) is None
    assert not is_ours(text)
