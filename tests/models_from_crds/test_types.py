"""The names of types and fields, what is shared, and what is imported."""

import re
from copy import deepcopy

import pytest

from schemas.generators.builder.known_types import META
from schemas.generators.declarations import Named
from schemas.models_from_crds.kubernetes_types import go_schema
from schemas.models_from_crds.words import singular, words_of
from tests.models_from_crds.odd_crds import array
from tests.models_from_crds.round_trip import differences, exported, previewed
from tests.samples import STRING, codes, crd, obj


def go_source(*crds):
    files = exported("go", crds).files
    return "".join(text for name, text in files.items() if name.endswith("types.go"))


def type_names(*crds):
    return set(re.findall(r"^type (\w+)", go_source(*crds), re.MULTILINE)) - {
        "Gadget",
        "GadgetList",
    }


def enum(*values):
    return STRING | {"enum": list(values)}


@pytest.mark.parametrize(
    ("name", "spelt", "one"),
    [
        ("podIPs", "PodIPs", "PodIP"),
        ("tlsPolicies", "TLSPolicies", "TLSPolicy"),
        ("client_ca", "ClientCA", "ClientCA"),
        ("shardStatuses", "ShardStatuses", "ShardStatus"),
        ("ipv6Addresses", "IPv6Addresses", "IPv6Address"),
        ("http01", "HTTP01", "HTTP01"),
        ("ROUND_ROBIN", "RoundRobin", "RoundRobin"),
        ("ingress", "Ingress", "Ingress"),
        ("dns", "DNS", "DNS"),
        ("hostAliases", "HostAliases", "HostAlias"),
        ("!=", "NotEqual", "NotEqual"),
    ],
)
def test_words(name, spelt, one):
    assert ("".join(words_of(name)), "".join(singular(words_of(name)))) == (spelt, one)


def test_names_are_as_short_as_tells_them_apart():
    def listener(key):
        return obj(tlsConfig=obj(**{key: STRING}), type=enum(key))

    spec = obj(listeners=array(listener("a")), backend=listener("b"), retryPolicy=obj(c=STRING))
    assert type_names(crd(spec=spec)) == {
        *("GadgetSpec", "GadgetListener", "GadgetBackend", "RetryPolicy"),
        *("ListenerTLSConfig", "BackendTLSConfig", "ListenerType", "BackendType"),
    }


def test_equal_subtrees_share_a_type_whatever_their_fields_say():
    probe = obj(path=STRING)
    spec = obj(
        livenessProbe=probe | {"description": "Alive."},
        readinessProbe=probe | {"description": "Ready.", "default": {}},
    )
    both = [crd("Issuer", spec=spec), crd("ClusterIssuer", spec=spec)]
    shared = exported("go", both).files["api/example/v1/types.go"]
    assert re.findall(r"^type (\w+)", shared, re.MULTILINE) == ["IssuerSpec", "IssuerProbe"]


def test_a_shared_type_is_not_named_after_one_of_its_users():
    key, ranges = obj(key=STRING, name=STRING), obj(a=STRING, b=STRING, c=STRING)
    source = obj(secret=key, configMap=key)
    spec = obj(
        apiKey=key,
        ca=source,
        cert=source,
        nameLimits=obj(permitted=ranges, excluded=ranges),
        httpHeaderMatch=obj(type=enum("Exact"), a=STRING),
        grpcHeaderMatch=obj(type=enum("Exact"), b=STRING),
    )
    assert type_names(crd(spec=spec)) == {
        *("GadgetSpec", "KeySelector", "SecretOrConfigMap", "NameLimits", "NameLimitsEntry"),
        *("HTTPHeaderMatch", "GRPCHeaderMatch", "HeaderMatchType"),
    }


def test_a_description_may_name_a_type_and_an_enum_has_constants():
    rule = obj(action=enum("keep", "Keep", "drop-all")) | {"description": "RelabelRule is a rule."}
    source = go_source(crd(spec=obj(steps=array(rule))))
    assert "\tSteps []RelabelRule `" in source
    assert re.findall(r'(\w+) +RelabelRuleAction = "(.*)"', source) == [
        ("RelabelRuleActionKeepLower", "keep"),
        ("RelabelRuleActionKeep", "Keep"),
        ("RelabelRuleActionDropAll", "drop-all"),
    ]


def with_selectors(change):
    selector = deepcopy(go_schema(Named(META, "LabelSelector")))
    change(selector["properties"])
    return crd(spec=obj(selector=selector, others=array(selector)))


def _reworded(fields):
    fields["matchLabels"]["description"] += " And more."
    del fields["matchExpressions"]["items"]["description"]


@pytest.mark.parametrize("change", [len, _reworded])
def test_a_kubernetes_type_is_imported_if_only_descriptions_differ(change):
    made = with_selectors(change)
    assert "Others []metav1.LabelSelector" in go_source(made)
    models = exported("go", [made])
    assert codes(models.findings) == ["models-write-crd-otherwise", "models-cosmetic-patch"]
    assert differences([made], previewed(models.files).crds) == []


def test_one_with_other_checks_is_copied_under_its_name():
    made = with_selectors(lambda fields: fields["matchLabels"].update(maxProperties=3))
    source = go_source(made)
    assert "Others []LabelSelector" in source
    models = exported("go", [made])
    copies = models.files["api/example/v1/kubernetes.go"]
    assert "MatchExpressions []metav1.LabelSelectorRequirement" in copies
    assert "models-type-copied" in codes(models.findings)


def test_python_imports_kubernetes_types_from_a_module_of_their_own():
    files = exported("python", [with_selectors(len)]).files
    assert "from .kubernetes import LabelSelector\n" in files["m/example/v1/gadget.py"]
    assert re.findall(r"^class (\w+)", files["m/example/v1/kubernetes.py"], re.MULTILINE) == [
        "LabelSelectorRequirement",
        "LabelSelector",
    ]


def test_python_imports_what_cloudcoil_holds_whole():
    made = with_selectors(_reworded)
    spec = made["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec["properties"]["resources"] = go_schema(Named("k8s.io/api/core/v1", "ResourceRequirements"))
    models = exported("python", [made], uses_cloudcoil=True)
    source = models.files["m/example/v1/gadget.py"]
    assert "    others: list[apimachinery.LabelSelector] | None = None" in source
    assert "class ResourceRequirements(Model):" in models.files["m/example/v1/kubernetes.py"]
    assert differences([made], previewed(models.files).crds) == []
