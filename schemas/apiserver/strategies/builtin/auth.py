"""The kinds of authentication, authorization and certificates.

Upstream: k8s.io/kubernetes/pkg/registry/{authentication,authorization,certificates}
"""

from schemas.apiserver.strategies.builtin.kind_rules import KindRules

_ACCESS = ("LocalSubjectAccessReview", "SelfSubjectAccessReview", "SubjectAccessReview")
_IDENTITY = ("SelfSubjectReview", "SelfSubjectRulesReview", "TokenRequest", "TokenReview")

RULES = {
    **dict.fromkeys(_ACCESS + _IDENTITY, KindRules(name_rule=None)),
    "CertificateSigningRequest": KindRules(reset_fields=("spec",)),
}
