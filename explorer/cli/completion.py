"""Shell completion. Click finds the candidates, but its own scripts would offer no file names."""

from typing import cast

import click
from click.shell_completion import CompletionItem, ShellComplete

from explorer.startup import open_catalog
from schemas.findings import InputError

# Each asks with the words up to the cursor, and falls back to file names if nothing comes back.
_SCRIPTS = {
    "bash": r"""_crd_explorer() {
  local IFS=$'\n'
  COMPREPLY=($(crd-explorer completion bash --ask -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _crd_explorer crd-explorer""",
    "zsh": r"""_crd_explorer() {
  local -a found
  found=(${(f)"$(crd-explorer completion zsh --ask -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then _describe crd-explorer found; else compset -P 1 '--*='; _files; fi
}
compdef _crd_explorer crd-explorer""",
    "fish": r"""function _crd_explorer
  set -l words (commandline -opc)
  set -l word (commandline -ct)
  set -l found (crd-explorer completion fish --ask -- $words[2..] "$word" 2>/dev/null)
  if set -q found[1]; printf '%s\n' $found; else; __fish_complete_path "$word"; end
end
complete --command crd-explorer --no-files --arguments '(_crd_explorer)'""",
}
_BEFORE_HELP = {"zsh": ":", "fish": "\t"}


@click.command()
@click.argument("shell", type=click.Choice(list(_SCRIPTS)))
@click.argument("words", nargs=-1, metavar="")
@click.option("--ask", is_flag=True, hidden=True)
@click.pass_context
def completion(context: click.Context, shell: str, words: tuple[str, ...], ask: bool) -> None:
    """Print the script that completes commands, options and sources in a shell.

    \b
    bash, in ~/.bashrc:  eval "$(crd-explorer completion bash)"
    zsh, after compinit: eval "$(crd-explorer completion zsh)"
    fish:                crd-explorer completion fish | source
    """
    if not ask:
        click.echo(_SCRIPTS[shell])
        return
    for item in _candidates(context.find_root(), *(words or [""])):
        summary = " ".join((item.help or "").split())
        has_help = summary and shell in _BEFORE_HELP
        click.echo(f"{item.value}{_BEFORE_HELP[shell]}{summary}" if has_help else item.value)


def _candidates(root: click.Context, *words: str) -> list[CompletionItem]:
    *before, typed = words
    group = cast(click.Group, root.command)
    command = group.get_command(root, before[0]) if before else None
    _offer_sources(command)
    # bash splits `--format=json` into three words.
    before = [word for word in before if word != "="]
    found = ShellComplete(group, {}, "crd-explorer", "").get_completions(before, typed.lstrip("="))
    # zsh and fish replace the whole word, so a candidate must repeat the option.
    option = typed.partition("=")[0] + "=" if typed.startswith("--") and "=" in typed else ""
    plain = (item for item in found if item.type == "plain")
    return [CompletionItem(option + item.value, help=item.help) for item in plain]


def _offer_sources(command: click.Command | None) -> None:
    for parameter in command.params if command else []:
        if "NAME[@RELEASE]" in (parameter.metavar or ""):
            parameter.type = _SourceName()
    for subcommand in getattr(command, "commands", {}).values():
        _offer_sources(subcommand)


class _SourceName(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        try:
            with open_catalog():
                from explorer.catalog.sources import published

                names = sorted(set(published().values_list("source__name", flat=True)))
        except InputError:
            return []
        return [CompletionItem(name) for name in names if name.startswith(incomplete)]
