"""The kinds of authentication, authorization and certificates.

Upstream: k8s.io/kubernetes/pkg/registry/{authentication,authorization,certificates}
"""

from schemas.apiserver.strategies.builtin.kind_rules import KindRules

_NOT_STORED = KindRules(name_rule=None)

RULES = {
    "CertificateSigningRequest": KindRules(reset_fields=("spec",)),
    "LocalSubjectAccessReview": _NOT_STORED,
    "SelfSubjectAccessReview": _NOT_STORED,
    "SelfSubjectReview": _NOT_STORED,
    "SelfSubjectRulesReview": _NOT_STORED,
    "SubjectAccessReview": _NOT_STORED,
    "TokenRequest": _NOT_STORED,
    "TokenReview": _NOT_STORED,
}
