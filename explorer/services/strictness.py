"""The option that `check` and `dry-run` share."""

from explorer.services.options import Option

STRICT = Option(
    "Refuse unknown and repeated fields, as `kubectl apply` does, and a controller's client does "
    "not.",
    label="Strict, as `kubectl apply` is",
)
