"""Sources with a trap each, and what comes of applying their fixes.

A fixture holds sections that start with `-- name: codes --`, the codes of all its findings.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from schemas.fixes import apply_fix
from schemas.generators.advice.free_form import FREE_FORM_OPTIONS
from schemas.generators.gallery import EXAMPLES
from schemas.generators.verdicts import judged
from tests.generators.previews import preview

FIXTURES = Path(__file__).parent / "fixtures"
_NOTES = {
    "description-missing",
    "assumed-root",
    "type-left-out",
    "assumed-group",
    "assumed-import",
    "bundled-types",
    "python-merged-union",
}
_LINT = {"no-valid-value", "column-path-unknown", "list-type-missing"}
_STANDARD = {"json": '"encoding/json"', "time": '"time"'}
_KUBERNETES = {
    "corev1": 'corev1 "k8s.io/api/core/v1"',
    "apiextensionsv1": 'apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"',
    "resource": '"k8s.io/apimachinery/pkg/api/resource"',
    "metav1": 'metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"',
    "unstructured": '"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"',
    "runtime": '"k8s.io/apimachinery/pkg/runtime"',
    "intstr": '"k8s.io/apimachinery/pkg/util/intstr"',
}
_WIDGET = """// +kubebuilder:object:root=true
type Widget struct {
\tmetav1.TypeMeta   `json:",inline"`
\tmetav1.ObjectMeta `json:"metadata,omitempty"`

\tSpec Spec `json:"spec"`
}

"""
_PYTHON_HEAD = "from dataclasses import dataclass\nfrom typing import Any, Literal\n\n\n"


@dataclass(frozen=True)
class Case:
    name: str
    file: str
    text: str
    codes: tuple[str, ...] = ()

    @property
    def files(self):
        return {self.file: self.text}

    def __str__(self):
        return self.name


def go_file(types):
    body = types if "type Widget struct" in types else _WIDGET + types
    groups = [
        "".join(f"\t{spec}\n" for name, spec in group.items() if re.search(rf"\b{name}\.", body))
        for group in (_STANDARD, _KUBERNETES)
    ]
    imports = "\n".join(filter(None, groups))
    markers = "// +kubebuilder:object:generate=true\n// +groupName=example.com\n"
    return f"{markers}package v1\n\nimport (\n{imports})\n\n{body}"


def way_file(way):
    field = way.go.replace("\n", "\n\t")
    return go_file(f"type Spec struct {{\n\t{field}\n}}\n\n{way.declarations}".rstrip() + "\n")


def _sections(fixture):
    text = (FIXTURES / fixture).read_text(encoding="utf-8")
    pieces = re.split(r"^-- (\w+):(.*) --\n", text, flags=re.M)
    return zip(pieces[1::3], (tuple(c.split()) for c in pieces[2::3]), pieces[3::3], strict=True)


GO = [Case(name, "types.go", go_file(text), codes) for name, codes, text in _sections("traps.txt")]
GO += [
    Case(f"sound_{way.name.replace('-', '_')}", "types.go", way_file(way))
    for way in FREE_FORM_OPTIONS
]
PYTHON = [
    Case(f"python_{name}", "models.py", _PYTHON_HEAD + text, codes)
    for name, codes, text in _sections("python_traps.txt")
]
GALLERY = [
    Case(f"gallery_{each.name.replace('-', '_')}", *next(iter(each.files.items())))
    for each in EXAMPLES
]


def advice(files, **arguments):
    """The findings on the source itself, and those of the lint rules that come with fixes."""
    result = preview(files, **arguments)
    findings = [
        each
        for each in judged(result).findings
        if each in result.findings or each.code.name in _LINT
    ]
    return [finding for finding in findings if finding.code.name not in _NOTES]


def codes_of(files, **arguments):
    return sorted(finding.code.name for finding in advice(files, **arguments))


def fixes_on_line(finding, findings):
    """Two findings about one fault share their fixes, which are listed once."""
    return finding.fixes or [
        f for each in findings if each.line == finding.line for f in each.fixes
    ]


def settled(files):
    """The files once the first fix of each remaining warning and error is applied in turn."""
    for _ in range(10):
        faults = [each for each in advice(files) if each.severity != "info"]
        if not faults:
            return files
        fixes = fixes_on_line(faults[0], faults)
        assert fixes, faults[0].message
        files = apply_fix(files, fixes[0])
    raise AssertionError(f"the fixes do not come to an end: {faults[0].message}")


@cache
def fixed(case):
    """For each fix that the case is offered, the source with it applied and no fault left."""
    fixes = dict.fromkeys(fix for finding in advice(case.files) for fix in finding.fixes)
    texts = dict.fromkeys(settled(apply_fix(case.files, fix))[case.file] for fix in fixes)
    return [Case(f"{case.name}_fix{n}", case.file, text) for n, text in enumerate(texts)]
