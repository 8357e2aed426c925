"""Finds schemas at `--schema-location`: on the disk, or at a URL by way of the user's cache."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from explorer.cache import cache_folder
from explorer.codes import FETCH_FAILED
from schemas.apiserver.release import Release
from schemas.findings import Finding, InputError
from schemas.kustomization import on_disk
from schemas.loaders import Loaded
from schemas.repository.codes import SCHEMA_STALE
from schemas.repository.locations import DEFAULT, checked_template, places, schema_at

FRESH_SECONDS = 24 * 60 * 60
# A schema that was not there may be published at any time.
ABSENT_SECONDS = 60 * 60
_AT_ONCE = 8
_LONGEST_FETCH_SECONDS = 60

_Key = tuple[str, str, str]


class SchemaLocations:
    """A `Locator`. The first location that has a kind gives its schema."""

    def __init__(
        self, templates: Sequence[str], strict: bool, folder: str | None, version: str | None
    ) -> None:
        self._templates = [checked_template(each) for each in templates if each != DEFAULT]
        self._strict, self._folder, self._version = strict, folder, version
        self._fetch = cache(self._fetched)
        self._notes: list[Finding] = []
        # After one failure, a host is not waited for again.
        self._failures: dict[str, InputError] = {}

    def __call__(self, keys: Sequence[_Key], release: Release) -> Loaded:
        versions = [f"v{self._version}"] if self._version else [f"v{release}.0", "master"]
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            found = list(pool.map(partial(self._located, versions), keys))
        findings = [*(x for each in found for x in each.findings), *sorted(self._notes, key=str)]
        return Loaded([kind for each in found for kind in each.kinds], findings)

    def _located(self, versions: list[str], key: _Key) -> Loaded:
        try:
            for template in self._templates:
                for place in places(template, key, versions, self._strict):
                    if "://" not in place:
                        if file := on_disk(place):
                            return schema_at(place, file.read(), key)
                    elif data := self._fetch(place):
                        return schema_at(_shown(place), data, key)
        except InputError as refusal:
            # A later location may have another schema than the one that was meant to come first.
            return Loaded([], list(refusal.findings))
        return Loaded()

    def _fetched(self, url: str) -> bytes:
        """Empty where the URL has nothing."""
        folder = Path(self._folder) if self._folder else cache_folder() / "fetched"
        entry, kept = folder / f"{sha256(url.encode()).hexdigest()}.schema", None
        with suppress(OSError):
            kept = entry.read_bytes()
            if time.time() - entry.stat().st_mtime < (FRESH_SECONDS if kept else ABSENT_SECONDS):
                return kept
        try:
            data = self._downloaded(url)
        except InputError:
            if kept is None:
                raise
            message = "It could not be fetched again, so the cache's older answer was used."
            self._notes.append(SCHEMA_STALE.at(message, file=_shown(url)))
            return kept
        # What is no schema, such as a proxy's page, is not kept.
        with suppress(OSError, InputError):
            if data:
                schema_at(url, data, ("", "", ""))
            folder.mkdir(0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=folder, delete=False) as draft:
                draft.write(data)
            Path(draft.name).replace(entry)
        return data

    def _downloaded(self, url: str) -> bytes:
        from explorer.catalog.fetching.downloads import Absent, download

        host, deadline = url.split("/")[2], time.monotonic() + _LONGEST_FETCH_SECONDS

        def watch(_size: int) -> None:
            if time.monotonic() > deadline:
                message = f"Could not fetch from it in {_LONGEST_FETCH_SECONDS} seconds."
                self._failures[host] = InputError(FETCH_FAILED.at(message, file=_shown(url)))
                raise self._failures[host]

        if host in self._failures:
            raise self._failures[host]
        try:
            return download(url, watch=watch).read()
        except Absent:
            return b""


def _shown(url: str) -> str:
    from explorer.catalog.fetching.remote import without_secrets

    return without_secrets(url)
