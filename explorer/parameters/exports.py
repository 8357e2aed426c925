"""The parameters of each export format."""

from functools import cache

from explorer.parameters.base import flag
from explorer.parameters.jobs import JobParameters, ReportParameters
from explorer.services.export import export_format
from explorer.services.export_formats.base import ExportRequest


@cache
def export_parameters(name: str, for_api: bool = False) -> type[JobParameters[ExportRequest]]:
    """The parameters of a format's page, or those of its route."""
    request_type = export_format(name)
    options = {each.name: each.option for each in request_type.options()}
    declared: dict[str, object] = {"request_type": request_type}
    if for_api:
        declared["summary"] = flag("Answer with the report, in place of the file.")
        declared["fail_on"] = ReportParameters().fields["fail_on"]
        if "all_sources" in options:
            declared["all_sources"] = flag(options["all_sources"].help, default=True)
    return type(f"{name.title().replace('-', '')}Parameters", (JobParameters,), declared)
