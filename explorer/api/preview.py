from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from explorer.api import replies
from explorer.api.base import APIView, reported
from explorer.parameters.preview import FixParameters, PreviewParameters


class PreviewView(APIView):
    @extend_schema(request=PreviewParameters, responses={200: replies.PREVIEW, **replies.REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """The CRDs that Go types or Python models generate. The source is never run."""
        parameters = PreviewParameters.of(request.data)
        return reported(parameters.preview().to_json(), parameters.validated_data["format"])


class FixView(APIView):
    @extend_schema(request=FixParameters, responses={200: replies.FILES, **replies.REFUSALS})
    def post(self, request: Request) -> Response:
        """The files of a preview, with one of its fixes applied, unless that brings an error."""
        return Response({"files": FixParameters.of(request.data).fixed()})
