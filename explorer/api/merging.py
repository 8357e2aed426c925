from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from explorer.api.base import APIView, reported
from explorer.api.replies import (
    ANYTHING,
    CONCLUDED,
    FINDINGS,
    FLAG,
    OBJECT,
    REFUSALS,
    TEXT,
    many,
    nullable,
    record,
)
from explorer.parameters.merging import MergeParameters

_LOSS = record(
    path=TEXT,
    value=ANYTHING,
    why=TEXT,
    replaced=nullable(TEXT),
    field=nullable(TEXT),
    markers=OBJECT,
)
_RESULT = record(
    engine=TEXT,
    target=TEXT,
    object=ANYTHING,
    stored=ANYTHING,
    defaulted=many(TEXT),
    lost=many(TEXT),
    losses=many(_LOSS),
    sent=nullable(record(type=TEXT, patch=OBJECT)),
    findings=FINDINGS,
)
_CONFLICTS = many(record(path=TEXT, server_path=TEXT, manager=TEXT))
_STEP = record(
    manager=TEXT,
    force=FLAG,
    operation=TEXT,
    live=FLAG,
    object=nullable(OBJECT),
    conflicts=_CONFLICTS,
    taken=_CONFLICTS,
    removed=many(TEXT),
    removed_because={"type": "object", "additionalProperties": TEXT},
    owners={"type": "object", "additionalProperties": many(TEXT)},
    managed_fields=many(OBJECT),
    findings=FINDINGS,
)
_REPLY = {
    "anyOf": [
        record(CONCLUDED, **_RESULT["properties"], others=many(_RESULT)),
        record(CONCLUDED, results=many(_RESULT)),
        record(CONCLUDED, object=nullable(OBJECT), results=many(_STEP)),
    ]
}


class MergeView(APIView):
    @extend_schema(request=MergeParameters, responses={200: _REPLY, **REFUSALS})
    def post(self, request: Request) -> HttpResponseBase:
        """What each tool makes of a base and a patch. With one engine, the reply is its result."""
        parameters = MergeParameters.of(request.data)
        if parameters.validated_data["steps"]:
            answer = parameters.apply_steps().to_json()
        else:
            merge = parameters.merge()
            merge.require_good_keys()
            answer = merge.to_json()
        return reported(answer, parameters.validated_data["format"])
