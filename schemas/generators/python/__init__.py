"""Python models to the declaration model. The source is parsed, and never run or imported.

For the builder: every kind from here has `+kubebuilder:object:root=true`, so please take only that
marker for a Python root. `+kubebuilder:resource` on FooSpec should be lent to Foo, as in Go, and
now makes a kind named FooSpec. The syntax finding is `codes.SYNTAX_ERROR`, "python-syntax-error".
Cycles are cut here already, with your RECURSION_CUT.
"""

from schemas.generators.python.reader import read_python

__all__ = ["read_python"]
