"""Findings about CEL rules."""

from schemas.findings import Code

RULE_FIELD = Code(
    "rule-field",
    "error",
    "An entry of x-kubernetes-validations has a missing or malformed field: rule, message, "
    "messageExpression, reason, fieldPath or optionalOldSelf.",
)
RULE_FIELD_DROPPED = Code(
    "rule-field-dropped",
    "warning",
    "The release drops this field of a rule without a word, and runs the rule as if it were unset.",
)
RULE_SYNTAX = Code("rule-syntax", "error", "The expression is not valid CEL.")
RULE_TYPE = Code(
    "rule-type",
    "error",
    "The expression does not compile against its schema: it names a field or function that does "
    "not exist, mixes types, holds a bad literal, or gives the wrong type of result.",
)
RULE_OLD_SELF = Code(
    "rule-old-self",
    "error",
    "A rule uses oldSelf inside a list whose old and new items the server cannot pair. Only "
    "lists with x-kubernetes-list-type: map can be paired.",
)
RULE_COST = Code(
    "rule-cost",
    "error",
    "The server estimates what an expression costs on the largest object that the schema allows, "
    "and refuses more than 10,000,000. Bound the lists, maps and strings that it reads or lies in.",
)
RULE_COST_TOTAL = Code(
    "rule-cost-total",
    "error",
    "The estimated costs of all the expressions in one version's schema come to more than "
    "100,000,000. The server also names up to four of the costliest.",
)
RULE_NOT_CHECKED = Code(
    "rule-not-checked",
    "warning",
    "A CEL expression uses something that CRD Explorer cannot judge. The server may accept or "
    "refuse it.",
    gap="unjudged",
)
RULE_FAILED = Code(
    "rule-failed", "error", "A CEL rule under x-kubernetes-validations is false for this value."
)
RULE_ERROR = Code(
    "rule-error",
    "error",
    "A CEL rule could not be evaluated for this value, most often because it reads an absent "
    "field without has(). The server refuses the object.",
)
RULE_OVER_LIMIT = Code(
    "rule-over-limit",
    "error",
    "Running the CEL rules cost more than 1,000,000 for one expression or 10,000,000 for the "
    "object. The server refuses the object and runs no further rules.",
)
RULE_RATCHETED = Code(
    "rule-ratcheted",
    "warning",
    "A CEL rule is false for a value that the update leaves unchanged, so the server only warns.",
)
