"""Declarations to CRDs, as controller-gen makes them.

`roots` picks the kinds. `type_schemas` makes each type's raw schema and `schema_markers` applies
its markers. `raw_schema` resolves references, `flatten` merges the parts into one schema, and `crd`
wraps the versions' schemas in a CRD.

Upstream: sigs.k8s.io/controller-tools/pkg/crd
"""

from schemas.generators.builder.assemble import build
from schemas.generators.builder.result import Build

__all__ = ["Build", "build"]
