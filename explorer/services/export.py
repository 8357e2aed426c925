"""The export job: files for other tools, in each of the registered formats.

To add a format, write a module in `export_formats` that sets `FORMAT`, and add its name to
`FORMAT_NAMES`. It then has a command, an API route and a page, each with all of its options.
"""

from dataclasses import replace
from importlib import import_module

from explorer.services.catalog import Catalog
from explorer.services.export_formats.base import Exported, ExportRequest
from explorer.services.kubernetes import packaged_releases
from explorer.services.options import bad_argument
from schemas.findings import InputError

# A format's module has its name, with `_` for `-`.
FORMAT_NAMES = ("kustomize", "patch-table", "sample", "jsonschema", "go", "python", "docs")


def export_format(name: str) -> type[ExportRequest]:
    """Imports a registered format, which is the type of its requests."""
    module = import_module(f"explorer.services.export_formats.{name.replace('-', '_')}")
    found: type[ExportRequest] = module.FORMAT
    return found


def export(request: ExportRequest, catalog: Catalog, lenient: bool = False) -> Exported:
    """Runs an export. If `lenient`, an option's bad value may be left out instead of refused."""
    if request.lacks_input:
        raise bad_argument(f"Give at least one of {', '.join(request.inputs)}.")
    exported = request.run(catalog)
    if exported.left_out and not lenient:
        raise InputError(*exported.left_out)
    return replace(
        exported, report=exported.report | {"kubernetes": [*packaged_releases(request.kubernetes)]}
    )
