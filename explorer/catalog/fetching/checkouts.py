"""Checks out one commit of a git repository, into a folder that must outlive reading its files."""

import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from explorer.catalog.fetching.commit_files import commit_files
from explorer.catalog.fetching.programs import Watch, output_of
from explorer.catalog.fetching.remote import Repository
from explorer.codes import FETCH_FAILED
from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError
from schemas.loaders import InputFile

_GIT = ("git", "-c", "core.symlinks=false", "-c", "core.autocrlf=false")
_NO_REDIRECTS = ("-c", "http.followRedirects=false", "-c", "fetch.unpackLimit=1")
# What it takes to reach a host, and nothing that says who is asking.
_PASSED_ON = re.compile(
    r"PATH|SYSTEMROOT|(HTTPS?|ALL|NO)_PROXY|GIT_SSL_CA(INFO|PATH)|GIT_EXEC_PATH", re.IGNORECASE
)
_LISTING_BYTES = 32 * limits.MIB

Git = Callable[..., bytes]


def clone(repository: Repository, checkout: Path) -> list[InputFile]:
    """The repository's schema files, fetched with the user's own git settings and credentials."""
    git = partial(output_of, *_GIT, folder=checkout)
    return _checked_out(git, _fetch(git, repository, checkout), checkout)


def clone_anonymously(repository: Repository, checkout: Path, watch: Watch) -> list[InputFile]:
    """As `clone`, but within the size limits, with no redirects and with no credentials."""

    def look(printed: int) -> None:
        watch(printed)
        if printed > _LISTING_BYTES:
            raise _too_many_files()
        if _bytes_below(checkout / ".git") > limits.UPLOAD_BYTES:
            most = limits.UPLOAD_BYTES // limits.MIB
            raise InputError(LIMIT_EXCEEDED.at(f"The commit takes more than {most} MiB to fetch."))

    environment = _bare_environment(repository.url.partition(":")[0])
    git = partial(
        output_of, *_GIT, *_NO_REDIRECTS, folder=checkout, environment=environment, watch=look
    )
    try:
        repository = _fetch(git, repository, checkout)
    except InputError as refusal:
        raise _explained(refusal) from None
    look(0)
    # Trees can name each other many times over, so a small commit can hold billions of files.
    _check_listing(git("ls-tree", "-r", "-t", "-l", "-z", "FETCH_HEAD"))
    # These would let the repository choose how git rewrites, and so grows, its files.
    (checkout / ".git/info").mkdir(exist_ok=True)
    (checkout / ".git/info/attributes").write_text("* -text -ident -working-tree-encoding\n")
    return _checked_out(git, repository, checkout)


def _fetch(git: Git, repository: Repository, checkout: Path, hashes: str = "sha1") -> Repository:
    """Fetches the commit, and returns the repository with its ref known in full."""
    git("init", "--quiet", "--template=", f"--object-format={hashes}")
    options = ("--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules")
    try:
        git("fetch", *options, "--", repository.url, repository.ref or "HEAD")
    except InputError as refusal:
        # Asking first would cost every import a second login.
        if hashes == "sha1" and "sha256" in str(refusal):
            shutil.rmtree(checkout / ".git")
            return _fetch(git, repository, checkout, "sha256")
        if refusal.findings[0].code is FETCH_FAILED and (longer := _longer_ref(git, repository)):
            return _fetch(git, longer, checkout, hashes)
        raise
    return repository


def _longer_ref(git: Git, repository: Repository) -> Repository | None:
    """The reading of `/tree/release/1.2/crds` in which the ref is `release/1.2`."""
    if not (repository.ref_may_be_longer and repository.folder):
        return None
    listing = git("ls-remote", "--heads", "--tags", "--", repository.url, f"{repository.ref}/*")
    whole = f"{repository.ref}/{repository.folder}/"
    for ref in re.findall(r"\trefs/\w+/(.+)", listing.decode(errors="replace")):
        if whole.startswith(f"{ref}/"):
            return Repository(repository.url, ref, whole[len(ref) + 1 :])
    return None


def _checked_out(git: Git, repository: Repository, checkout: Path) -> list[InputFile]:
    git("checkout", "--quiet", "FETCH_HEAD")
    return commit_files(checkout.resolve(), repository.folder, git("ls-files", "--stage", "-z"))


def _bare_environment(protocol: str) -> dict[str, str]:
    trusted = os.environ.get("SSL_CERT_FILE")
    return {
        **({"GIT_SSL_CAINFO": trusted} if trusted else {}),
        **{name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)},
        # Where git and curl would find credential helpers, URL rewrites and .netrc.
        "HOME": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ALLOW_PROTOCOL": protocol,
        "GIT_ALLOC_LIMIT": str(limits.FILE_BYTES + limits.MIB),
    }


def _explained(refusal: InputError) -> InputError:
    if re.search(r"returned error: 30\d", str(refusal)):
        message = "The repository's address redirects, which is not followed. Give its new address."
    elif "could not read Username" in str(refusal):
        message = "The repository does not exist or is private. The command can use your login."
    else:
        return refusal
    return InputError(FETCH_FAILED.at(message))


def _check_listing(listing: bytes) -> None:
    if listing.count(b"\0") > limits.ARCHIVE_MEMBERS:
        raise _too_many_files()
    sizes = re.findall(rb"(?:^|\0)\d+ blob \w+ +(\d+)\t", listing)
    if sum(map(int, sizes)) > limits.UNPACKED_BYTES:
        message = f"The commit's files hold more than {limits.UNPACKED_BYTES // limits.MIB} MiB."
        raise InputError(LIMIT_EXCEEDED.at(message))


def _too_many_files() -> InputError:
    message = f"The commit holds more than {limits.ARCHIVE_MEMBERS:,} files and folders."
    return InputError(LIMIT_EXCEEDED.at(message))


def _bytes_below(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            # git renames its files as it goes.
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total
