from django.urls import path

from explorer.web import catalog, check, dry_run, fields, importing, kind, preview, source

urlpatterns = [
    path("", catalog.catalog, name="catalog"),
    path("import/", importing.start, name="import"),
    path("import/<uuid:job_id>/", importing.progress, name="job"),
    path("sources/<str:name>/", source.source, name="source"),
    path("sources/<str:name>/<str:release>/", source.source, name="release"),
    path("remove/", source.remove, name="remove"),
    path("kinds/<str:source>/<str:release>/<path:address>/", kind.kind, name="kind"),
    path("fields/", fields.fields, name="fields"),
    path("preview/", preview.editor, name="preview"),
    path("preview/result/", preview.result, name="preview-result"),
    path("preview/open/", preview.open_files, name="preview-open"),
    path("check/", check.check, name="check"),
    path("check/result/", check.result, name="check-result"),
    path("dry-run/", dry_run.dry_run, name="dry-run"),
    path("dry-run/result/", dry_run.result, name="dry-run-result"),
]
