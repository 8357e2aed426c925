from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from explorer.api import replies
from explorer.api.admission_replies import CHECKED, TRIAL
from explorer.api.base import APIView, reported
from explorer.parameters.admission import CheckParameters, DryRunParameters


class CheckView(APIView):
    @extend_schema(request=CheckParameters, responses={200: CHECKED, **replies.REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """Whether the API server accepts each CRD, and what its users may regret."""
        parameters = CheckParameters.of(request.data)
        return reported(parameters.check().to_json(), parameters.validated_data["format"])


class DryRunView(APIView):
    @extend_schema(request=DryRunParameters, responses={200: TRIAL, **replies.REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """What the API server would store of each manifest: pruned, defaulted and validated."""
        parameters = DryRunParameters.of(request.data)
        return reported(parameters.dry_run().to_json(), parameters.validated_data["format"])
