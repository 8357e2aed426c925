"""Makes CRDs from Go types and Python models, as controller-gen does.

`go` and `python` read source into `declarations`, and `builder` makes CRDs of those. `preview` is
the entry point.
"""
