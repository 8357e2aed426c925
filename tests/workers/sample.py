"""Inputs that are large enough for workers and for the cache."""

from schemas.caching import FEWEST_BYTES
from schemas.documents import write_yaml
from tests import samples


def large_crd(kind="Gadget", most=9, **more):
    size = {"type": "integer", "maximum": most, "description": "word " * (FEWEST_BYTES // 5)}
    spec = samples.obj(size=size, mode={"type": "string", "default": "fast"}, **more)
    spec["x-kubernetes-validations"] = [{"rule": "self.size != 3", "message": "not three"}]
    return write_yaml(samples.crd(kind, spec=spec))


def gadget(number):
    """By turns valid, too large, against the rule, with an unknown field and of no known kind."""
    kind = "Gadgit" if number % 17 == 0 else "Gadget"
    extra = "  colour: red\n" if number % 7 == 0 else ""
    head = f"apiVersion: example.com/v1\nkind: {kind}\nmetadata:\n  name: g{number}\n"
    return f"{head}spec:\n  size: {number % 12}\n{extra}"
