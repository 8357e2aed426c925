"""Which kustomizations include which, checked before anything is built."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError
from schemas.loaders.kustomizations import codes
from schemas.loaders.kustomizations.files import FileTree
from schemas.loaders.kustomizations.steps import Kustomization

# A few lines that each include the next twice can ask for any amount of work.
MAX_INCLUSIONS = 10_000
MAX_DEPTH = 100
_FOLDERS_OF_PARTS = {"base", "bases", "common", "components"}


def inner_overlays(reached: Collection[Kustomization]) -> list[str]:
    """The overlays that another changes further, as prod does to staging. They are deployed too.

    A base, which builds on nothing or is in a folder named as one, may be whole only in an overlay.
    """
    changed = {path for each in reached if not each.only_gathers for path in each.bases}
    changed -= {path for each in reached if each.only_gathers for path in each.bases}
    overlays = (each.path for each in reached if each.path in changed and each.bases)
    return [x for x in dict.fromkeys(overlays) if _FOLDERS_OF_PARTS.isdisjoint(x.split("/"))]


class Inclusions:
    def __init__(self, tree: FileTree, kustomization_at: Callable[[str], Kustomization]) -> None:
        self._tree, self.kustomization_at = tree, cache(kustomization_at)
        self._counts: dict[str, int] = {}

    def reached_from(self, root: Kustomization) -> Iterator[Kustomization]:
        """The root, and once each kustomization that it includes at any depth."""
        seen, waiting = {root.path}, [root]
        while waiting:
            yield (each := waiting.pop())
            for path in (*each.bases, *each.components):
                if path not in seen:
                    seen.add(path)
                    waiting.append(self.kustomization_at(path))

    def outermost(self, paths: Iterable[str], others: Iterable[Kustomization] = ()) -> list[str]:
        """Those that no other includes, and then one of each cycle. No component builds alone.

        `others` are built in any case, so what they include is left out.
        """
        reached = {each.path for other in others for each in self.reached_from(other)}
        given = list(map(self.kustomization_at, paths))
        inner = {path for each in given for path in (*each.bases, *each.components)}
        roots = []
        for root in sorted(given, key=lambda each: each.path in inner):
            if root.path not in reached and not root.is_component:
                roots.append(root.path)
                reached.update(each.path for each in self.reached_from(root))
        return roots

    def require_beside(self, root: Kustomization) -> None:
        """Raises `InputError` for a file outside its kustomization's folder, as kustomize does."""
        for each in self.reached_from(root):
            for path, place in each.named.items():
                if self._tree.file(path) and not self._tree.is_beside(path, each.path):
                    message = f"{path} is not in or below the folder of the kustomization."
                    raise InputError(place.finding(codes.OUTSIDE_FOLDER, message))

    def require_bounded(self, root: Kustomization) -> None:
        """Raises `InputError` for a cycle, or for inclusions that are too deep or too many."""
        self._count(root, [])

    def _count(self, kustomization: Kustomization, above: list[str]) -> int:
        above, count = [*above, kustomization.path], 1
        places = kustomization.bases | kustomization.components
        for path in (
            *filter(places.get, kustomization.resources),
            *kustomization.listed_components,
        ):
            if path in above:
                cycle = " includes ".join(map(self._tree.name, (*above[above.index(path) :], path)))
                message = f"The kustomization includes itself: {cycle}."
                raise InputError(places[path].finding(codes.NOT_APPLIED, message))
            if self._tree.is_beside(kustomization.path, path):
                message = f"kustomize takes this for a cycle: the folder of {path} holds this one."
                raise InputError(places[path].finding(codes.NOT_APPLIED, message))
            if len(above) < MAX_DEPTH and path not in self._counts:
                self._counts[path] = self._count(self.kustomization_at(path), above)
            count += self._counts.get(path, MAX_INCLUSIONS)
            if count > MAX_INCLUSIONS:
                message = f"Kustomizations nest over {MAX_DEPTH} deep, or are included more than "
                message += f"{MAX_INCLUSIONS:,} times in one build."
                raise InputError(places[path].finding(LIMIT_EXCEEDED, message))
        return count
