"""The pages' addresses."""

from django.urls import path

from explorer.web import (
    catalog,
    check,
    compare,
    dry_run,
    exports,
    fields,
    importing,
    kind,
    merge,
    preview,
    source,
)

urlpatterns = [
    path("", catalog.catalog, name="catalog"),
    path("import/", importing.start, name="import"),
    path("import/<uuid:job_id>/", importing.progress, name="job"),
    path("sources/<str:name>/", source.source, name="source"),
    path("sources/<str:name>/<str:release>/", source.source, name="release"),
    path("remove/", source.remove, name="remove"),
    path("rename/", source.rename, name="rename"),
    path("current/", source.make_current, name="current"),
    path("kinds/<str:source>/<str:release>/<path:address>/", kind.kind, name="kind"),
    path("fields/", fields.fields, name="fields"),
    path("fields/files/", fields.in_files, name="fields-files"),
    path("fields/files/result/", fields.in_files_result, name="fields-files-result"),
    path("preview/", preview.editor, name="preview"),
    path("preview/result/", preview.result, name="preview-result"),
    path("preview/open/", preview.open_files, name="preview-open"),
    path("check/", check.check, name="check"),
    path("check/result/", check.result, name="check-result"),
    path("dry-run/", dry_run.dry_run, name="dry-run"),
    path("dry-run/result/", dry_run.result, name="dry-run-result"),
    path("merge/", merge.merge, name="merge"),
    path("merge/managers/", merge.managers, name="merge-managers"),
    path("merge/result/", merge.result, name="merge-result"),
    path("compare/", compare.compare, name="compare"),
    path("compare/result/", compare.result, name="compare-result"),
    path("compare/example/", compare.example, name="compare-example"),
    *exports.routes(),
]
