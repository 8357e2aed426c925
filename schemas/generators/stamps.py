"""Takes controller-gen's name off the CRDs that the source does not generate, and says why."""

from schemas.findings import BLOCKING_GAPS, Finding
from schemas.generators.builder import Build
from schemas.generators.builder.definition import PYTHON_STAMP, STAMP
from schemas.not_generated import ANNOTATION


def mark_not_generated(built: Build) -> None:
    """A fault that is in no one CRD, such as a marker that cannot be read, counts for all."""
    faults = [f for f in built.findings if f.severity == "error" or f.code.gap in BLOCKING_GAPS]
    for crd in built.crds if faults else ():
        name = crd["metadata"]["name"]
        if own := [each for each in faults if name in built.spoilt.get(each, (name,))]:
            annotations = crd["metadata"]["annotations"]
            del annotations[STAMP if STAMP in annotations else PYTHON_STAMP]
            annotations[ANNOTATION] = _reason(own)


def _reason(faults: list[Finding]) -> str:
    more = f" The preview has {len(faults) - 1} more like it." if len(faults) > 1 else ""
    return (
        "This source generates no such CRD. This is a draft, which may have placeholders or lack "
        f"fields. {faults[0].message}{more}"
    )
