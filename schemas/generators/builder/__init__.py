"""Declarations to CRDs, as controller-gen makes them.

`roots` picks the kinds. `shapes` drafts each type's schema and `keywords` applies its markers.
`linking` puts drafts in the place of references, `flatten` merges them into one schema, and
`definition` wraps the versions' schemas in a CRD.
"""

from schemas.generators.builder.assemble import build
from schemas.generators.builder.result import Build, Cycle, Member, Root, Site

__all__ = ["Build", "Cycle", "Member", "Root", "Site", "build"]
