"""The kustomizations that one builds on, and the files that those read."""

from collections.abc import Iterable

from schemas.loaders.kustomizations.files import FileTree
from schemas.loaders.kustomizations.steps import Kustomization, read_or_empty


class Kustomizations:
    """Reads each kustomization of a tree once."""

    def __init__(self, tree: FileTree) -> None:
        self.tree = tree
        self._read: dict[str, Kustomization] = {}

    def at(self, path: str) -> Kustomization:
        if path not in self._read:
            self._read[path] = read_or_empty(path, self.tree)
        return self._read[path]

    def closure(self, top: Kustomization) -> list[Kustomization]:
        """All that it builds on, in the order in which they apply, and itself last."""
        seen, ordered = {top.path}, []
        pending = [(top, iter(included(top)))]
        while pending:
            path = next((each for each in pending[-1][1] if each not in seen), None)
            if path is None:
                ordered.append(pending.pop()[0])
            else:
                seen.add(path)
                pending.append((self.at(path), iter(included(self.at(path)))))
        return ordered


def included(kustomization: Kustomization) -> list[str]:
    """The paths of the other kustomizations that it names."""
    return [*kustomization.bases, *kustomization.components, *kustomization.plugin_folders]


def files_read(closure: Iterable[Kustomization]) -> list[str]:
    """The paths of the kustomization files, and of the files that they name."""
    paths = (x for each in closure for x in (each.path, *each.named, *sorted(each.patch_files)))
    return list(dict.fromkeys(paths))
