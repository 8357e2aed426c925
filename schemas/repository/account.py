"""The `summary` of a dry run: what became of every object and every file."""

import posixpath
from collections import Counter
from collections.abc import Iterable

from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding
from schemas.json_types import JsonObject
from schemas.repository.missing_kinds import lacks_schema
from schemas.repository.reading import Contents

OBJECT_COUNTS = ("valid", "invalid", "not_judged", "no_schema")
FILE_STATUSES = ("checked", "rendered", "skipped", "no_schema", "unread")


def summary_of(contents: Contents, results: list[Outcome], findings: list[Finding]) -> JsonObject:
    """Each object is in one of `OBJECT_COUNTS`, and each file has one of `FILE_STATUSES`."""
    verdicts = list(map(_verdict, results))
    counts = Counter(verdicts)
    lacking = [x for x, verdict in zip(results, verdicts, strict=True) if verdict == "no_schema"]
    files = list(_files(contents, results, lacking, findings))
    statuses = Counter(each["status"] for each in files)
    kinds = Counter((each.api_version, each.kind) for each in lacking)
    layout, rendered = contents.layout, contents.rendered
    return {
        "objects": {
            "total": len(results),
            **{name: counts[name] for name in OBJECT_COUNTS},
            "with_unknown_values": sum(1 for each in results if each.unknown),
        },
        "file_counts": {"total": len(files), **{name: statuses[name] for name in FILE_STATUSES}},
        "files": files,
        "missing_schemas": [
            {"api_version": api_version, "kind": kind, "objects": count}
            for (api_version, kind), count in kinds.most_common()
        ],
        "not_rendered": {
            "overlays": 0 if rendered else len(layout.overlays),
            "charts": 0 if rendered else len(layout.outer_charts),
        },
        "builds": [
            {"tool": x.tool, "file": x.file, "objects": len(x.documents), "failed": x.failed}
            for x in (rendered.builds if rendered else ())
        ],
    }


def _verdict(outcome: Outcome) -> str:
    if outcome.valid:
        return "valid"
    if any(each.severity == "error" and not each.code.gap for each in outcome.findings):
        return "invalid"
    return "no_schema" if lacks_schema(outcome) else "not_judged"


def _files(
    contents: Contents, results: list[Outcome], lacking: list[Outcome], findings: list[Finding]
) -> Iterable[JsonObject]:
    objects = Counter([each.file for each in results])
    kinds: dict[str, dict[str, None]] = {}
    for each in lacking:
        kinds.setdefault(each.file, {})[each.kind] = None
    reasons = {(x.code.gap, x.file): x.message for x in reversed(findings) if x.code.gap}
    builds = contents.rendered.builds if contents.rendered else ()
    built = {path for build in builds if not build.failed for path in build.consumed}
    failed = {path for build in builds if build.failed for path in build.consumed}
    consumed = contents.rendered.consumed if contents.rendered else ()
    for name in contents.names:
        path = posixpath.normpath(name) if consumed else name
        reason: str | None = None
        if path in consumed and path not in built:
            reason = None if path in failed else reasons.get(("skipped", name))
            status = "skipped" if reason else "unread"
            reason = reason or "It is a part of a build that failed."
        elif name in kinds:
            status, reason = "no_schema", f"No schema is known for {', '.join(kinds[name])}."
        elif path in built:
            status = "rendered"
        elif reason := reasons.get(("unread", name)):
            status = "unread"
        elif name in objects:
            status = "checked"
        elif reason := reasons.get(("skipped", name)):
            status = "skipped"
        else:
            status, reason = "unread", reasons.get(("unjudged", name), "It could not be used.")
        yield {"file": name, "status": status, "reason": reason, "objects": objects.get(name, 0)}
