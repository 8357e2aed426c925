"""The parameters of a review."""

from typing import Any

from explorer.parameters.comparing import SourceOrFiles
from explorer.parameters.jobs import AS_FILES, JobParameters, ReportParameters
from explorer.parameters.objects import EditSerializer
from explorer.services.review import ReviewRequest
from schemas.findings import Edit


class ProjectParameters(JobParameters[ReviewRequest]):
    request_type = ReviewRequest
    base = SourceOrFiles(
        default=list,
        help_text="NAME[@RELEASE] in the catalog, or the project as it was. Only what is new "
        f"counts, and what breaks. {AS_FILES}",
    )

    def values(self) -> dict[str, Any]:
        values = super().values()
        filled = {x: [y for y in values[x] if y.read().strip()] for x in ("patch", "accept")}
        return values | filled | {"language": values["language"] or None}


class ReviewParameters(ProjectParameters, ReportParameters):
    pass


class ReviewFixParameters(ProjectParameters):
    edits = EditSerializer(
        many=True, default=list, help_text="The `edits` of one fix. Default: every safe fix."
    )

    def chosen_edits(self) -> tuple[Edit, ...]:
        return tuple(Edit(**edit) for edit in self.validated_data["edits"])
