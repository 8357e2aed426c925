from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from explorer.api import replies
from explorer.api.admission_replies import CHECKED, TRIAL
from explorer.api.base import APIView, reported
from explorer.catalog.lookup import CATALOG
from explorer.parameters.objects import CheckParameters, DryRunParameters
from explorer.services.check import check
from explorer.services.dry_run import dry_run


class CheckView(APIView):
    @extend_schema(request=CheckParameters, responses={200: CHECKED, **replies.REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """Whether the API server accepts each CRD, and what its users may regret."""
        parameters = CheckParameters.of(request.data)
        return reported(
            check(parameters.request(), CATALOG).to_json(), parameters.validated_data["format"]
        )


class DryRunView(APIView):
    @extend_schema(request=DryRunParameters, responses={200: TRIAL, **replies.REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """What the API server would store of each manifest: pruned, defaulted and validated."""
        parameters = DryRunParameters.of(request.data)
        return reported(
            dry_run(parameters.request(), CATALOG).to_json(), parameters.validated_data["format"]
        )
