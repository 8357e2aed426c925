"""Runs the API server's checks on a decoded v1 CRD."""

from schemas.apiserver.crd.conversion import conversion_problems
from schemas.apiserver.crd.decoding import Decoded
from schemas.apiserver.crd.identity import identity_problems
from schemas.apiserver.crd.versions import version_problems
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.json_types import mapping
from schemas.problems import Problem


def validate_crd(decoded: Decoded) -> tuple[list[Problem], dict[int, list[WrittenSchema]]]:
    """What the server objects to in a CRD, and by its index each version's schemas, root first."""
    schemas: dict[int, list[WrittenSchema]] = {}
    problems = [
        *identity_problems(decoded.crd),
        *version_problems(decoded, schemas),
        *conversion_problems(mapping(decoded.crd.get("spec"))),
    ]
    return problems, schemas
