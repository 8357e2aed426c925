"""Runs the API server's checks on a decoded v1 CRD."""

from typing import NamedTuple

from schemas.apiserver.crd.conversion import conversion_problems
from schemas.apiserver.crd.decoding import Decoded
from schemas.apiserver.crd.identity import identity_problems
from schemas.apiserver.crd.versions import version_problems
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.json_types import mapping
from schemas.problems import Problem


class Validated(NamedTuple):
    """What the server objects to in a CRD, and the schemas that it went through."""

    problems: list[Problem]
    # By the index of each version that has a schema, with the root first.
    schemas: dict[int, list[WrittenSchema]]


def validate_crd(decoded: Decoded) -> Validated:
    """Checks the names, versions and conversion of a CRD whose values have the right types."""
    schemas: dict[int, list[WrittenSchema]] = {}
    problems = [
        *identity_problems(decoded.crd),
        *version_problems(decoded, schemas),
        *conversion_problems(mapping(decoded.crd.get("spec"))),
    ]
    return Validated(problems, schemas)
