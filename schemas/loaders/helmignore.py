"""A chart's .helmignore: what it names is not part of the chart.

Upstream: helm.sh/helm/v3/pkg/ignore
"""

from fnmatch import fnmatchcase

HELMIGNORE = ".helmignore"
_MOST_RULES = 1000


def parse_rules(content: bytes) -> list[str]:
    """The rules of a .helmignore file."""
    lines = map(str.strip, content.decode("utf-8-sig", "replace").splitlines())
    return [line for line in lines if line and not line.startswith("#")][:_MOST_RULES]


def is_ignored(name: str, charts: dict[str, list[str]]) -> bool:
    """Whether a file is left out, given the rules of each chart by its folder."""
    steps = name.split("/") if charts else []
    for depth in range(len(steps)):
        # Helm reads only the outermost chart's rules.
        if (rules := charts.get("".join(f"{step}/" for step in steps[:depth]))) is not None:
            return any(
                _ignores(rule, steps[depth : end + 1], is_folder=end + 1 < len(steps))
                for end in range(depth, len(steps))
                for rule in rules
            )
    return False


def _ignores(rule: str, steps: list[str], is_folder: bool) -> bool:
    """Unlike git's, a rule with `!` ignores all that it does not match."""
    pattern = rule.removeprefix("!").removesuffix("/").replace("[^", "[!")
    parts = pattern.removeprefix("/").split("/")
    steps = steps if "/" in pattern else steps[-1:]
    matches = len(parts) == len(steps) and all(map(fnmatchcase, steps, parts))
    return (matches and (is_folder or not rule.endswith("/"))) != rule.startswith("!")
