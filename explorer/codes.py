"""The codes of the findings of the server, the API, the catalog and imports."""

from schemas.findings import Code

BAD_REQUEST = Code("bad-request", "error", "The HTTP request was not understood or is not allowed.")
CANNOT_SERVE = Code("cannot-serve", "error", "The server could not start on that address.")
CATALOG_UNAVAILABLE = Code(
    "catalog-unavailable",
    "error",
    "The database could not be opened or written. Check CRD_EXPLORER_HOME or DATABASE_URL, and "
    "the free space. The catalog is as it was before.",
)
FETCH_FAILED = Code("fetch-failed", "error", "A URL, git repository or cluster could not be read.")
CLUSTER_PARTIAL = Code(
    "cluster-partial", "warning", "Part of the cluster's API may be missing. The rest was imported."
)
IMPORT_INTERRUPTED = Code(
    "import-interrupted",
    "error",
    "The import stopped before its end, so the catalog is as it was before. Start it again.",
)
IMPORT_CANCELLED = Code(
    "import-cancelled", "error", "The import was cancelled, so the catalog is as it was before."
)
JOB_ENDED = Code("job-ended", "error", "The job has already ended, so it cannot be cancelled.")
URL_REFUSED = Code(
    "url-refused",
    "error",
    "The page and the API import only public URLs, from the hosts in CRD_EXPLORER_IMPORT_HOSTS. "
    "The `import` command has no such bounds.",
)
BACKUP_UNUSABLE = Code(
    "backup-unusable",
    "error",
    "The file is not a backup, is damaged, or comes from a newer version. Nothing was restored.",
)
RESTORE_CONFLICT = Code(
    "restore-conflict",
    "error",
    "The catalog already has something that the backup holds. Nothing was restored. `--replace` "
    "puts the backup's in its place.",
)
CANNOT_WRITE = Code("cannot-write", "error", "A file could not be written.")
RELEASE_EXISTS = Code(
    "release-exists",
    "error",
    "The source has a release of that name, and nobody asked for it to be replaced. Nothing was "
    "changed.",
)
RELEASE_KEPT = Code(
    "release-kept",
    "error",
    "Only an import that is whole replaces a release: one with no error, no file that has lost its "
    "kinds, and no CRD that the API server took before and would now refuse. Nothing was changed.",
)
NOT_CURRENT = Code(
    "not-current",
    "warning",
    "An import that is not whole does not hide the kinds of the current release. Import it again "
    "once it is mended, or choose it with `current NAME@RELEASE`.",
)
KIND_UPDATED = Code(
    "kind-updated", "info", "What was added to a release defines a kind that the release had."
)
CRD_REFUSED = Code(
    "crd-refused",
    "warning",
    "The CRD was imported, but no cluster would install it, and its file may be cut off. "
    "`check --source` and the Check page list every reason.",
)
CRDS_SCREENED = Code(
    "crds-screened",
    "info",
    "A large import checks each CRD's names, versions and last fields, and not its whole schema. "
    "`check --source` and the Check page give the whole verdict.",
    gap="unchecked",
)


PARAMETER_IGNORED = Code(
    "parameter-ignored",
    "warning",
    "The route has no such parameter, or takes it only once, so the answer does not follow it. A "
    "request that would change the catalog is refused for this, with `bad-argument`.",
)
