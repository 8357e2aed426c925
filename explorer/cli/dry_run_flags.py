"""Takes kubeconform's flags, so that a team can switch by changing the command's name."""

import sys
from collections.abc import Iterator

import click

from explorer.cli.inputs import STDIN

AS_KUBECONFORM = "as_kubeconform"

_SWITCHES = {
    "-summary": ["--summary"],
    "-verbose": ["--verbose"],
    "-strict": ["--strict"],
    "-ignore-missing-schemas": ["--ignore-missing-schemas"],
    "-debug": [],
    "-exit-on-error": [],
}
_RENAMED = {"-cache": "--cache", "-reject": "--reject", "-skip": "--skip"}
_RENAMED["-schema-location"] = "--schema-location"
_OUTPUTS = {"text": [], "pretty": [], "json": ["--json"], "junit": ["--format", "junit"]}
_WITH_A_VALUE = {*_RENAMED, "-n", "-output", "-kubernetes-version", "-ignore-filename-pattern"}
# Go takes a flag with one dash or two. With two, these are not also ours.
_ALSO_WITH_TWO = (
    "--debug",
    "--exit-on-error",
    "--ignore-filename-pattern",
    "--insecure-skip-tls-verify",
    "--kubernetes-version",
    "--n",
    "--output",
)
# These are ours too. With no path, they can only be meant as kubeconform's.
_SHARED = {*_RENAMED.values(), "--summary", "--verbose", "--ignore-missing-schemas"}


def as_kubeconform_too(command: click.Command) -> click.Command:
    """With any of those flags, it notes `AS_KUBECONFORM`, and reads a pipe for lack of a path."""
    return _Command(command.name, None, command.callback, command.params, command.help)


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flags = {x for each in self.params if _takes_a_value(each) for x in each.opts}
        translated = list(_translated(args, flags))
        if translated != args:
            ctx.meta[AS_KUBECONFORM] = True
            # What is piped in comes before a project file's paths.
            typed = self.make_parser(ctx).parse_args([*translated])[0].get("files")
            is_piped = not (isinstance(typed, tuple) and typed) and not sys.stdin.isatty()
            return super().parse_args(ctx, translated + [STDIN] * is_piped)
        try:
            return super().parse_args(ctx, translated)
        except click.MissingParameter:
            if _SHARED.isdisjoint(x.partition("=")[0] for x in args) or sys.stdin.isatty():
                raise
        ctx.meta[AS_KUBECONFORM] = True
        return super().parse_args(ctx, [*args, STDIN])


def _takes_a_value(parameter: click.Parameter) -> bool:
    return isinstance(parameter, click.Option) and not parameter.is_flag


def _translated(arguments: list[str], ours_with_a_value: set[str]) -> Iterator[str]:
    rest = iter(arguments)
    for word in rest:
        flag, sign, value = word.partition("=")
        if flag in _ALSO_WITH_TWO or (sign and flag[1:] in _SWITCHES):
            flag = flag[1:]
        if word == "--":
            yield from (word, *rest)
        elif flag in _SWITCHES:
            is_off = value.lower() in ("false", "f", "0")
            yield from ["--no-strict"] * (flag == "-strict") if is_off else _SWITCHES[flag]
        elif flag in _WITH_A_VALUE:
            if (given := value if sign else next(rest, None)) is None:
                raise click.UsageError(f"{flag} needs a value.")
            yield from _with_value(flag, given)
        elif flag == "-insecure-skip-tls-verify":
            raise click.UsageError(f"{flag} is not offered. Name the CA's file in SSL_CERT_FILE.")
        else:
            yield word
            if word in ours_with_a_value and (own := next(rest, None)) is not None:
                yield own


def _with_value(flag: str, value: str) -> list[str]:
    if flag in _RENAMED:
        return [_RENAMED[flag], value]
    if flag == "-ignore-filename-pattern":
        return ["--exclude", f"regex:{value}"]
    if flag == "-kubernetes-version" and value != "master":
        version = value.removeprefix("v")
        return ["--kubernetes", ".".join(version.split(".")[:2]), "--location-version", version]
    if flag == "-output" and value not in _OUTPUTS:
        raise click.UsageError(f"-output takes {', '.join(_OUTPUTS)}.")
    return _OUTPUTS[value] if flag == "-output" else []
