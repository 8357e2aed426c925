"""The pull policy that an image's reference implies.

Upstream: k8s.io/kubernetes/pkg/util/parsers, github.com/distribution/reference
"""

import re

_HOST_LABEL = "[a-zA-Z0-9]++(?:-++[a-zA-Z0-9]++)*+"
_REGISTRY = rf"(?:{_HOST_LABEL}(?:\.{_HOST_LABEL})*+|\[[a-fA-F0-9:]++\])(?::[0-9]++)?"
_STEP = r"[a-z0-9]++(?:(?:__|[._]|-++)[a-z0-9]++)*+"
_DIGEST = "sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128}"
_LATEST = re.compile(
    rf"(?:(?P<registry>{_REGISTRY})/)?(?P<path>{_STEP}(?:/{_STEP})*+)(?::latest(?:@(?:{_DIGEST}))?)?"
)
_IMAGE_ID = re.compile("[a-f0-9]{64}")
_LONGEST_PATH = 255


def pull_policy(image: str) -> str:
    """Always for a well-formed reference to `latest`, which one with no tag or digest is too."""
    found = _LATEST.fullmatch(image)
    if not found or _IMAGE_ID.fullmatch(image):
        return "IfNotPresent"
    first, path = found["registry"] or "docker.io", found["path"]
    if first != "localhost" and re.fullmatch("[-a-z0-9]+", first):
        path = f"{first}/{path}"
    elif first in ("docker.io", "index.docker.io") and "/" not in path:
        path = f"library/{path}"
    return "Always" if len(path) <= _LONGEST_PATH else "IfNotPresent"
