"""Previews of Python source, in the forms that the tests look at."""

from pathlib import Path
from textwrap import dedent, indent

from tests.generators.previews import preview

FIXTURES = Path(__file__).parent / "fixtures"
FIXTURE_NAMES = sorted(path.stem for path in FIXTURES.iterdir() if path.name != "__pycache__")
PRESERVE = "x-kubernetes-preserve-unknown-fields"


def fixture_files(name):
    paths = [*FIXTURES.glob(f"{name}.py"), *FIXTURES.glob(f"{name}/**/*.py")]
    return {path.relative_to(FIXTURES).as_posix(): path.read_text() for path in paths}


def root_schema(crd):
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]


class Read:
    """The preview of one source, or of several by file name."""

    def __init__(self, files):
        files = files if isinstance(files, dict) else {"models.py": files}
        self.files = {name: dedent(text).removeprefix("\n") for name, text in files.items()}
        result = preview(self.files, "python")
        self.crds = result.crds
        self.findings = [
            each
            for each in result.findings
            if each.code.name.startswith("python-")
            or each.code.name in ("recursion-cut", "limit-exceeded")
        ]

    @property
    def spec(self):
        (crd,) = self.crds
        return root_schema(crd)["properties"]["spec"]

    @property
    def fields(self):
        return self.spec["properties"]

    @property
    def codes(self):
        return [each.code.name.removeprefix("python-") for each in self.findings]

    @property
    def lines(self):
        return [(code, each.line) for code, each in zip(self.codes, self.findings, strict=True)]

    def fixed(self):
        """The text of the one file, after the first fix of the first finding that has any."""
        ((_, text),) = self.files.items()
        lines = text.splitlines(keepends=True)
        edits = next(each.fixes[0].edits for each in self.findings if each.fixes)
        for edit in sorted(edits, key=lambda each: (each.line, each.column), reverse=True):
            start = len("".join(lines[: edit.line - 1])) + edit.column - 1
            end = len("".join(lines[: edit.end_line - 1])) + edit.end_column - 1
            text = text[:start] + edit.text + text[end:]
        return text


def model(body, before=""):
    """A pydantic model with this body, pasted without imports."""
    return Read(
        f"{dedent(before) or '#'}\nclass FooSpec(BaseModel):\n{indent(dedent(body), '    ')}"
    )
