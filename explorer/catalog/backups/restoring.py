"""Adds the releases and users of a backup to the catalog."""

import zipfile
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import IO, Any

from django.db import transaction

from explorer.catalog import sources
from explorer.catalog.backups import accounts
from explorer.catalog.backups.layout import Manifest, SavedRelease
from explorer.catalog.backups.reading import open_backup
from explorer.catalog.importing import import_json
from explorer.catalog.redaction import Redactor
from explorer.catalog.staging import Stage, StoredFiles, progress_share
from explorer.codes import RESTORE_CONFLICT
from explorer.models import Seeded
from schemas.findings import InputError
from schemas.loaders import InputFile, Progress
from schemas.words import first_few


def restore_backup(
    stream: IO[bytes],
    *,
    replace: bool = False,
    progress: Progress | None = None,
    before_commit: Callable[[], object] = str,
) -> dict[str, Any]:
    """Adds all that a backup holds to the catalog, in one step, or else nothing."""
    archive, manifest = open_backup(stream)
    saved, users = manifest["releases"], manifest["users"]
    for facts in saved:
        others = (each["source"] for each in saved)
        facts["source"] = Redactor(facts["origin"], ()).source_name(facts["source"], others)
    if not replace:
        _refuse_conflicts(manifest)
    with Stage() as stage:
        releases = [
            stage.write(
                facts["name"],
                facts["origin"],
                earlier=_stored_files(archive, facts),
                progress=progress_share(progress, number, len(saved)),
            ).release
            for number, facts in enumerate(saved)
        ]
        with transaction.atomic():
            # In order of name, so that two restores cannot each wait for the other.
            names = sorted({facts["source"] for facts in saved})
            locked = {name: sources.lock_source(name) for name in names}
            if not replace:
                _refuse_conflicts(manifest)
            for release, facts in zip(releases, saved, strict=True):
                release.imported_at = datetime.fromisoformat(facts["imported_at"])
                release.draft = facts.get("draft", False)
                release.chosen = facts.get("chosen", False)
                if release.chosen:
                    locked[facts["source"]].releases.update(chosen=False)
                sources.publish(release, locked[facts["source"]])
            for release in releases:
                release.refresh_from_db(fields=["current"])
            accounts.load(users, manifest.get("revoked_tokens", []))
            if manifest["seeded"] and not Seeded.objects.exists():
                Seeded.objects.create()
            before_commit()
    return {"results": [import_json(release) for release in releases], "users": len(users)}


def _stored_files(archive: zipfile.ZipFile, facts: SavedRelease) -> StoredFiles:
    members = ((file["name"], archive.getinfo(file["member"])) for file in reversed(facts["files"]))
    files = [InputFile(name, each.file_size, partial(archive.read, each)) for name, each in members]
    return StoredFiles(files, facts["findings"])


def _refuse_conflicts(manifest: Manifest) -> None:
    held = {str(release) for release in sources.published()}
    saved = [f"{facts['source']}@{facts['name']}" for facts in manifest["releases"]]
    conflicts = [name for name in saved if name in held]
    conflicts += [f"the user {name}" for name in accounts.existing(manifest["users"])]
    if conflicts:
        listed = first_few(conflicts, 10)
        message = f"The catalog already has {listed}. Add --replace to take the backup's."
        raise InputError(RESTORE_CONFLICT.at(message))
