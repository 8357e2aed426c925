"""Deletes unpublished releases in time: those of killed imports, and those that were replaced."""

from contextlib import suppress
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from explorer.catalog.release_writer import delete_release
from explorer.models import Release

# How long a reader that has begun on a release may go on after it is replaced.
GRACE = timedelta(minutes=2)
# How long an import may show no progress before its rows are taken for those of a killed one.
ABANDONED_AFTER = timedelta(minutes=10)


def postpone(*release_ids: int) -> None:
    """Puts off the expiry of releases that are being written, by the database's own clock."""
    _unpublished().filter(pk__in=release_ids).update(expires_at=Now() + ABANDONED_AFTER)


def retire(releases: QuerySet[Release]) -> None:
    """Unpublishes releases. Their rows stay for GRACE, for readers that have begun on them."""
    releases.update(source=None, current=False, expires_at=Now() + GRACE)


def discard(release_id: int) -> None:
    """Deletes a release unless it was published. What cannot be deleted now is swept later."""
    with suppress(DatabaseError):
        _unpublished().filter(pk=release_id).update(expires_at=Now() - GRACE)
        _delete_if_expired(release_id)


def sweep() -> None:
    for release_id in list(_expired().values_list("pk", flat=True)):
        _delete_if_expired(release_id)


def _unpublished() -> QuerySet[Release]:
    return Release.objects.filter(source=None)


def _expired() -> QuerySet[Release]:
    never_kept = Q(expires_at=None, imported_at__lt=Now() - ABANDONED_AFTER)
    return _unpublished().filter(Q(expires_at__lt=Now()) | never_kept)


@transaction.atomic
def _delete_if_expired(release_id: int) -> None:
    # Asked again under a lock, since a stalled import may have woken and published it.
    if _expired().filter(pk=release_id).select_for_update().values_list("pk"):
        delete_release(release_id)
