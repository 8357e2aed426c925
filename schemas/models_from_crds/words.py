"""Any text as the words of an identifier."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count
from string import digits

_INITIALISMS: dict[str, str] = {
    word.lower(): word
    for word in re.findall(
        r"\S+",
        """ACL ACME API ARN ASCII ASN AWS BGP CA CEL CIDR CNAME CNI CORS CPU CRD CRL CSI CSR DB DNS
        ECDSA FQDN FS GC GCE GCP GCS GID GPU GRPC HTML HTTP HTTPS IAM ID IO IP IPAM IPC IPv4 IPv6
        JKS JMX JSON JVM JWKS JWT KMS LDAP MTLS MTU NFS OAuth OAuth2 OCI OIDC OS OTLP PEM PID PKCS
        PVC QPS RBAC RFC RPC RSA SASL SCTP SD SDK SHA SMTP SNI SNS SQL SQS SSH SSL TCP TLS TSDB TTL
        UDP UI UID URI URL UTF8 UUID VM VPC WAL XML YAML""",
    )
}
_WORD = re.compile(
    r"IPv[46]|OAuth\d?|[A-Z]{2,}s(?![a-z])|[A-Z]?\d*[a-z][a-z0-9]*|[A-Z][A-Z0-9]*(?![a-z])|\d+"
)
_SIGNS = {
    "=": "equal",
    "!": "not",
    "~": "match",
    "<": "less",
    ">": "greater",
    "*": "all",
    "+": "plus",
    "-": "minus",
    "/": "slash",
    ".": "dot",
    "%": "percent",
}
_SINGULARS = {
    "analyses": "analysis",
    "caches": "cache",
    "children": "child",
    "cookies": "cookie",
    "indices": "index",
    "people": "person",
}
_NOT_PLURAL = re.compile(
    r".*(ss|us|sis|series|redis)|alias|always|aws|cors|dns|gcs|https|jwks|kubernetes|nats|postgres"
    r"|(c|ceph|n|gluster)?fs|m?tls|[aei]ks|ecs|kms|os|qps|sns|sqs|.s"
)
_ENDINGS = (
    (re.compile(r"(?<=[^aeiou])ies$"), "y"),
    (re.compile(r"(ss|x|ch|sh|alias|status|bus)es$", re.IGNORECASE), r"\1"),
    (re.compile(r"s$"), ""),
)
# Beyond these a name is of no use, and a file could not have it.
_MOST_WORDS, _LONGEST_WORD = 12, 40

Words = tuple[str, ...]


@lru_cache(maxsize=1 << 15)
def words_of(text: str) -> Words:
    """Each as Go writes it, such as `Pod` and `IPs`. Empty where the text has no letter or sign."""
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    # Only among lower-case letters do capitals mark an initialism.
    found = _WORD.findall(text.lower() if text.isupper() else text)
    found = found or [_SIGNS[each] for each in text if each in _SIGNS]
    return tuple(_capitalised(word[:_LONGEST_WORD]) for word in found[:_MOST_WORDS])


def _capitalised(word: str) -> str:
    lower = word.lower()
    if lower in _INITIALISMS:
        return _INITIALISMS[lower]
    if lower.rstrip(digits) in _INITIALISMS:
        return word.upper()
    if lower.endswith("s") and lower[:-1] in _INITIALISMS:
        return f"{_INITIALISMS[lower[:-1]]}s"
    return word[0].upper() + word[1:]


def singular(words: Words) -> Words:
    """The name of one item of a list of this name."""
    if not words:
        return words
    *others, last = words
    if last == "List" and others:
        return singular(tuple(others))
    if last.lower() in _SINGULARS:
        last = _SINGULARS[last.lower()].title()
    elif not _NOT_PLURAL.fullmatch(last.lower()) or last[:-1] in _INITIALISMS.values():
        last = next((rule.sub(x, last) for rule, x in _ENDINGS if rule.search(last)), last)
    return (*others, last)


def joined(first: Words, second: Words) -> Words:
    """Both, without saying twice the words with which one ends and the other starts."""
    shared = range(min(len(first), len(second)), 0, -1)
    return first + second[next((n for n in shared if first[-n:] == second[:n]), 0) :]


def snake_case(words: Words) -> str:
    return "_".join(words).lower()


def spellings(text: str) -> Iterator[Words]:
    """Its words, and then those with a word that tells it from others of the same words."""
    yield (words := words_of(text))
    for sign, word in (("_", "Snake"), ("-", "Dashed"), (".", "Dotted")):
        if sign in text:
            yield (*words, word)
    yield (*words, "Upper" if text.isupper() else "Lower" if text.islower() else "Mixed")


def claim(candidates: Iterable[str], taken: set[str], separator: str = "") -> str:
    """Takes the first name that is free, or as a last resort the first with a number."""
    first = next(rest := iter(candidates))
    # Where very many want one name, counting from 2 for each would take quadratic time.
    numbers = chain(range(2, 10), count(len(taken)))
    numbered = (f"{first}{separator}{number}" for number in numbers)
    taken.add(name := next(x for x in chain([first], rest, numbered) if x not in taken))
    return name


def plainest_first(texts: Iterable[str]) -> list[str]:
    """The order in which texts choose their identifiers: `fooBar` before `foo_bar`."""
    return sorted(texts, key=lambda each: (not each.isalnum(), each.isupper(), each.islower()))
