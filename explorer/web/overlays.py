"""What the Merge page shows of a folder of kustomizations."""

from explorer.web.base import Context, findings_and_notes
from schemas.documents import write_yaml_documents
from schemas.json_types import JsonObject, mapping, mappings, sequence
from schemas.overlays.wording import groups_in, headline, other_findings
from schemas.reports import findings_in


def losses_context(answer: JsonObject) -> Context:
    groups, others = groups_in(answer), other_findings(answer)
    is_warned = any(each["severity"] == "warning" for each in findings_in(answer))
    is_sound = answer["passed"] and mapping(answer["coverage"])["complete"]
    return {
        **findings_and_notes(others),
        "answer": answer,
        "groups": groups,
        "built": [
            (each["name"], write_yaml_documents(sequence(each["objects"])))
            for each in mappings(answer["kustomizations"])
            if each.get("objects")
        ],
        "headline": headline(answer, groups),
        "tone": "error" if not is_sound else "warning" if is_warned else "good",
        "coverage": answer["coverage"],
        "outcome": {"findings": findings_in(answer)},
    }
