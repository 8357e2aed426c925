"""The server's limits on expressions, then ours."""

EXPRESSION_LENGTH = 100_000
EXPRESSION_DEPTH = 250
ESTIMATE_PER_RULE = 10_000_000
ESTIMATE_PER_SCHEMA = 100_000_000
COST_PER_CALL = 1_000_000
COST_PER_OBJECT = 10_000_000
MESSAGE_BYTES = 5 * 1024
NEW_LIST_COST, NEW_MAP_COST = 10, 30

# Past these an expression is reported as not checked. A short one can double at every step.
CHECKING_STEPS = 200_000
VALUE_LENGTH = 16 * 1024 * 1024
