"""Prints docs/findings.md from the codes that the source declares."""

import re
import sys
from importlib import import_module
from pathlib import Path

from schemas.findings import Code

ROOT = Path(__file__).parent.parent

_INTRODUCTION = """\
# Findings

Everything that CRD Explorer reports is a finding with one of these codes. An `error` makes a
command exit with 1, or with 2 where it leaves nothing to work on. `make docs` writes this page
from the source.

```json
{"code": "syntax", "severity": "error", "message": "…", "path": null, "file": "a.yaml", "line": 3,
 "column": 5, "fixes": [], "explanation": "…"}
```

A fix is `{"title", "edits", "way"}`. An edit replaces the text from `line` and `column` up to
`end_line` and `end_column` in `file`, counting characters from 1. A finding that the API server
would give too has `server_path`, the place as the server writes it.
"""
_ASSIGNED = re.compile(r"^([A-Z]\w*)(?:: \w+)? = ", re.MULTILINE)
# Headings, in the order of the page. A package needs no entry: see `_heading`.
_HEADINGS = {
    "schemas": "Any input",
    "explorer": "The catalog and the server",
    "explorer.api": "The API",
    "explorer.access": "Access",
    "schemas.documents": "YAML and JSON",
    "schemas.loaders": "Importing",
    "schemas.index": "Fields",
    "schemas.generators": "Previews",
    "schemas.generators.python": "Previews of Python",
    "schemas.generators.advice": "Advice on previews",
    "schemas.apiserver.crd": "Checking a CRD",
    "schemas.check": "Checking a CRD",
    "schemas.lint": "Lint rules",
    "schemas.apiserver": "Dry runs",
    "schemas.cel": "CEL",
    "schemas.merge": "Merging",
    "schemas.merge.strategic": "Strategic merge, client-side apply and JSON patches",
    "schemas.merge.kustomize": "kustomize",
    "schemas.merge.apply": "Server-side apply",
    "schemas.exports": "Exports",
    "schemas.exports.kustomize": "The export for kustomize",
    "schemas.exports.patch_table": "Patch tables",
    "schemas.overlays": "What overlays drop",
    "schemas.kustomization": "Kustomizations that patch CRDs",
    "schemas.diff": "Comparing",
}


def codes_by_area() -> dict[str, list[Code]]:
    """Every code that a module declares, under the heading of its package."""
    areas: dict[str, set[Code]] = {heading: set() for heading in _HEADINGS.values()}
    for file in sorted(
        file for top in ("schemas", "explorer") for file in ROOT.glob(f"{top}/**/*.py")
    ):
        source = file.read_text(encoding="utf-8")
        if file.name == "codes.py" or " = Code(" in source:
            steps = file.relative_to(ROOT).with_suffix("").parts
            module = import_module(".".join(steps))
            values = (getattr(module, name, None) for name in _ASSIGNED.findall(source))
            codes = {value for value in values if isinstance(value, Code)}
            areas.setdefault(_heading(steps[:-1]), set()).update(codes)
    # A code that a second module takes up under a name of its own is listed once.
    listed: set[Code] = set()
    for codes in areas.values():
        codes -= listed
        listed |= codes
    return {
        heading: sorted(codes, key=lambda code: code.name)
        for heading, codes in areas.items()
        if codes
    }


def _heading(package: tuple[str, ...]) -> str:
    """The package's own heading, or that of one that holds it, or else its name in words."""
    if heading := _HEADINGS.get(".".join(package)):
        return heading
    return (
        _heading(package[:-1]) if len(package) > 2 else package[-1].replace("_", " ").capitalize()
    )


def page() -> str:
    lines = [_INTRODUCTION]
    for title, codes in codes_by_area().items():
        lines += [f"## {title}", "", "| Code | Severity | Meaning |", "| --- | --- | --- |"]
        for code in codes:
            meaning = code.explanation.replace("|", "\\|")
            lines.append(f"| `{code.name}` | {code.severity} | {meaning} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
