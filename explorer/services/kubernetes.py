"""The `kubernetes` option: the releases whose API servers answer a job."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.options import Option, Request, Texts, bad_argument
from schemas.apiserver.release import MODELLED_RELEASE, RELEASES, Release, parse_releases
from schemas.builtin import releases as packaged

# The metavar of an option whose values are releases of Kubernetes.
RELEASE = "X.Y"


def kubernetes_option(help_text: str, placeholder: str = str(MODELLED_RELEASE)) -> Option:
    """The option, with what it means for one job."""
    return Option(
        f"{help_text} One such as 1.34, several as 1.30,1.34, a range as 1.31-1.36, or all.",
        RELEASE,
        label="Kubernetes",
        placeholder=placeholder,
        offers=(*map(str, RELEASES[::-1]), f"{RELEASES[-4]}-{RELEASES[-1]}", "all"),
    )


_TO_PASS = kubernetes_option(f"The releases to pass on. Default: {MODELLED_RELEASE}.")


@dataclass(frozen=True, kw_only=True)
class ReleasesRequest(Request):
    """A request whose answer depends on the release of Kubernetes."""

    kubernetes: Annotated[Texts, _TO_PASS] = ()

    @property
    def releases(self) -> tuple[Release, ...]:
        """Those that were named, oldest first, or else the default."""
        return parse_releases(self.kubernetes)


def packaged_releases(written: Texts) -> list[str]:
    """The same lists and ranges, among the releases whose schemas are built in, which are more."""
    found: list[str] = []
    for part in filter(None, ",".join(written).replace(" ", "").split(",")):
        start, dash, end = ("-" if part == "all" else part).replace("..", "-").partition("-")
        ends = (
            (start or packaged.RELEASES[0], end or packaged.RELEASES[-1])
            if dash
            else (start, start)
        )
        first, last = (packaged.RELEASES.index(packaged.release_name(each)) for each in ends)
        if last < first:
            raise bad_argument(f"Write the older release first: {end}-{start}.")
        found += packaged.RELEASES[first : last + 1]
    return list(dict.fromkeys(found))
