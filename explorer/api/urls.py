"""The API's routes, its OpenAPI document and its docs."""

from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from explorer.api import comparing, exports, jobs, review, search, sources

urlpatterns = [
    path("v1/sources/", sources.SourcesView.as_view()),
    path("v1/sources/<str:name>/", sources.SourceView.as_view(), name="api-source"),
    path("v1/jobs/<uuid:id>/", sources.JobView.as_view(), name="api-job"),
    path("v1/kinds/", search.KindsView.as_view()),
    path("v1/fields/", search.FieldsView.as_view(), name="api-fields"),
    path("v1/explain/", search.ExplainView.as_view(), name="api-explain"),
    path("v1/preview/", jobs.PreviewView.as_view()),
    path("v1/preview/fix/", jobs.FixView.as_view(), name="api-fix"),
    path("v1/check/", jobs.CheckView.as_view()),
    path("v1/dry-run/", jobs.DryRunView.as_view()),
    path("v1/merge/", jobs.MergeView.as_view()),
    path("v1/diff/", comparing.DiffView.as_view()),
    path("v1/review/", review.ReviewView.as_view()),
    path("v1/review/fix/", review.ReviewFixView.as_view(), name="api-review-fix"),
    *exports.routes(),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "docs/", SpectacularSwaggerSplitView.as_view(template_name="api/docs.html"), name="api-docs"
    ),
]
