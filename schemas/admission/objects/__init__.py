"""What the API server stores of an object. One module is one stage; `stages` owns the order.

`dry_run.dry_run` is the entry point for manifests. For a schema's `default`, use `values`:

- `unknown_fields(value, schema, resource=False)` gives the pointers that pruning would remove.
- `metadata_problems(value, schema, resource=False)` reads and checks embedded resources.
- `schema_problems(value, schema)` checks types, formats, bounds, enums and junctors.

`schema` is the plain mapping of any node of a CRD's schema, and `resource` says that the node is a
resource's root though it is not marked as embedded. The server asks in that order, stops at the
first of the last two that objects, and only then runs CEL. None of them changes `value`. A
`Problem` has `code`, `message`, `pointer` and `server_path`, the last two relative to the value.
"""
