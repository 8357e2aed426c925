"""Loads Kubernetes' default release into a new catalog."""

from collections.abc import Callable

from explorer.catalog.importing import Request, import_files
from explorer.catalog.names import KUBERNETES
from explorer.catalog.transactions import catalog_lock
from explorer.models import Seeded, Source
from schemas.builtin.releases import DEFAULT_RELEASE


def seed_default_release(say: Callable[[str], object] = str) -> None:
    """Gives a new catalog Kubernetes' default release, however many servers start at once.

    Only once: someone who removes the release should not find it back after a restart.
    """
    with catalog_lock("seed"):
        if not Seeded.objects.exists():
            if not Source.objects.filter(name=KUBERNETES).exists():
                say(f"Loading Kubernetes {DEFAULT_RELEASE}…")
                import_files(Request.for_kubernetes(DEFAULT_RELEASE))
            Seeded.objects.create()
