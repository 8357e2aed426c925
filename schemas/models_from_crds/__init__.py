"""CRDs to Go types and pydantic models, of which a preview makes the same CRDs again.

`crds` chooses the CRDs, `shapes` finds their equal subtrees, and `plan` makes named types of those.
The writers in `go` and `python` say what they can, and `patches` writes down the rest.
"""
