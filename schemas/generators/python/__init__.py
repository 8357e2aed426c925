"""Python models to the declaration model. The source is parsed, and never run or imported."""

from schemas.generators.python.reader import read_python

__all__ = ["read_python"]
