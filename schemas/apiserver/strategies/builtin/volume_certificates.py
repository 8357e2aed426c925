"""The projections of trust bundles and of a pod's own certificate.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    annotations,
    at_least,
    at_least_one_of,
    at_most,
    exactly_one_of,
    forbidden,
    gated,
    has,
    keys,
    one_of,
    reported_as,
    required,
    rules,
    text_rule,
    unchecked,
)
from schemas.apiserver.strategies.builtin.volume_files import file_path
from schemas.formats import dns_label_problems, dns_subdomain_problems

_HOUR = 3600
_DAY = 24 * _HOUR


def _signer_problems(name: str) -> Iterator[str]:
    domain, _, path = name.partition("/")
    is_domain = "." in domain and not any(map(dns_label_problems, domain.split(".")))
    if not is_domain or any(map(dns_subdomain_problems, path.split("."))):
        yield "must be a domain, '/' and a lower-case name, such as example.com/signer"
    elif len(domain) > 253 or len(name) > 571:
        yield "must be at most 571 bytes long, with a domain of at most 253"


def _is_kubernetes_signer(certificate: Value) -> bool:
    return f".{certificate['signerName'].text.partition('/')[0]}".endswith(".kubernetes.io")


def _bundle_name_problems(name: str) -> list[str]:
    signer, _, rest = name.rpartition(":")
    if "/" in signer:
        return ["must have ':' in place of the signer's '/'"]
    return dns_subdomain_problems(rest if signer else name)


_signer = text_rule("Must be a domain, '/' and a name.", _signer_problems)
_bundle_name = text_rule(
    "Must be a DNS subdomain, after the signer's name and ':' if any.", _bundle_name_problems
)
_by_name, _by_signer = has("name"), has("signerName")
_by_kubernetes = Condition("the signer is under kubernetes.io", _is_kubernetes_signer)

rules(
    "core.v1.VolumeProjection",
    {
        "clusterTrustBundle": (gated.until(36), reported_as("^.clusterTrustBundlePEM").until(30)),
        "podCertificate": gated.since(34).until(36),
    },
)
rules(
    "core.v1.ClusterTrustBundleProjection",
    {
        "": exactly_one_of("name", "signerName", extra_at="^"),
        "name": _bundle_name.when(~_by_signer),
        "signerName": _signer.when(~_by_name),
        "labelSelector": (
            forbidden.when(_by_name & ~_by_signer),
            unchecked.when(_by_name | ~_by_signer),
        ),
        "path": (required, file_path),
    },
)
rules(
    "core.v1.PodCertificateProjection",
    {
        "": at_least_one_of("credentialBundlePath", "keyPath", "certificateChainPath"),
        "credentialBundlePath keyPath certificateChainPath": file_path,
        "signerName": (required, _signer),
        "keyType": (
            required,
            one_of("RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"),
        ),
        "maxExpirationSeconds": (
            at_least(_HOUR),
            at_most(91 * _DAY),
            at_most(_DAY).when(_by_kubernetes),
        ),
        "userAnnotations": (
            annotations,
            keys(
                "Each key starts with a domain and '/'.",
                lambda key: [] if "/" in key else ["must start with a domain and '/'"],
            ),
        ),
    },
)
