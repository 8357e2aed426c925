"""The limit on wrong passwords, counted in the database for all processes. Needs login."""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from explorer.access.models import Attempt
from explorer.access.rate_limit import client_of, too_many_requests

MINUTES = 5
# Colleagues can share an address, and one who mistypes should not lock out the rest.
NAMES_PER_CLIENT = 5


def limit_guesses(
    request: HttpRequest, username: str, check_password: Callable[[], HttpResponse]
) -> HttpResponse:
    """Calls `check_password`, which redirects on success, unless too many tries have failed."""
    limit = settings.FAILED_SIGN_INS
    if not limit:
        return check_password()
    since = timezone.now() - timedelta(minutes=MINUTES)
    Attempt.objects.filter(at__lte=since).delete()
    name = salted_hmac(__name__, username, algorithm="sha256").hexdigest()
    # Stored before it is counted, so that guesses sent at once cannot all pass.
    attempt = Attempt.objects.create(client=client_of(request)[:64], name=name)
    of_client = Attempt.objects.filter(client=attempt.client)
    of_name = of_client.filter(name=name)
    for attempts, most, whose in (
        (of_name, limit, "one name"),
        (of_client, limit * NAMES_PER_CLIENT, "one client"),
    ):
        others = attempts.exclude(pk=attempt.pk).order_by("-at")
        if oldest := others[most - 1 : most].first():
            attempt.delete()
            named = f"{most} failed sign-ins in {MINUTES} minutes for {whose}"
            seconds = (oldest.at - since).total_seconds()
            return too_many_requests(request, f"{named} (CRD_EXPLORER_SIGN_IN_LIMIT)", seconds)
    response = check_password()
    if response.status_code == 302:
        of_name.delete()
    return response
