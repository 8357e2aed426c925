"""Schema paths: `spec.containers[].ports`, with `{}` for a map's values and `.` for the root."""

ROOT = "."
ITEMS = "[]"
VALUES = "{}"


def child(path: str, name: str) -> str:
    return name if path == ROOT else f"{path}.{name}"


def element(path: str, brackets: str) -> str:
    return brackets if path == ROOT else path + brackets


def plain(path: str) -> str:
    """The path as `kubectl explain` takes it, without brackets."""
    return path.replace(ITEMS, "").replace(VALUES, "")
