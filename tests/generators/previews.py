"""Short ways to make a preview and to look into it."""

from schemas.generators.preview import PreviewOptions, PreviewRequest, generate


def preview(source, language=None, options=None):
    return generate(PreviewRequest(source, language, options or PreviewOptions()))


def schema(result, path="", crd=0, version=0):
    found = result.crds[crd]["spec"]["versions"][version]["schema"]["openAPIV3Schema"]
    for name in filter(None, path.split(".")):
        found = found["properties"][name]
    return found


def only(result, code):
    (finding,) = [each for each in result.findings if each.code.name == code]
    return finding


def code_names(result):
    return {finding.code.name for finding in result.findings}


def struct(name, *fields):
    """`struct("FooSpec", "Size int")`, with each field tagged by its name in lower case."""
    lines = (f'\t{field} `json:"{field.split()[0].lower()}"`\n' for field in fields)
    return f"type {name} struct {{\n{''.join(lines)}}}\n"
