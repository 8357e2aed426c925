"""Makes a command of a job: its options come from its request, and its catalog opens on demand."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import cast

import click

from explorer.cli.config import config, config_options
from explorer.cli.inputs import input_files, paths_read
from explorer.services.catalog import Catalog
from explorer.services.options import Files, Request, RequestField, Texts


def job_command(
    request_type: type[Request],
    name: str | None = None,
    without: Collection[str] = (),
    repository: str = "",
) -> Callable[[Callable[..., int]], click.Command]:
    """As `click.command`, for a function whose first argument is the request.

    Each of the request's options that the function does not declare itself, as an argument or an
    option of the same name, is added, but for those in `without`. The paths given for a field of
    type `Files` become files. The project file gives the options that are left out.

    `repository` names a field whose files may be very many. Every core lists and reads them.
    """

    def decorate(function: Callable[..., int]) -> click.Command:
        command = click.command(name)(function)
        own, options = {*without, *(each.name for each in command.params)}, request_type.options()
        command.params[:0] = [_option(each) for each in options if each.name not in own]
        command.params += config_options()

        def call(**given: object) -> int:
            values = {key: given.pop(key) for key in request_type.field_names() if key in given}
            if "beside" in request_type.field_names():
                from schemas.kustomization import on_disk

                values["beside"] = on_disk
            if "project_file" in request_type.field_names():
                values["project_file"] = config().file
            if given.get("check") == "":
                given["check"] = config().crds
            for each in options:
                if each.type is Files and (paths := values.pop(each.name, None)):
                    paths = [paths] if isinstance(paths, str) else paths
                    if each.name == repository:
                        is_whole = not values.get("exclude")
                        values[each.name] = _repository_files(cast(Texts, paths), is_whole)
                    else:
                        values[each.name] = input_files(cast(Texts, paths))
            request = config().request = request_type(**values)
            return function(request, **given)

        command.callback = call
        return command

    return decorate


def _repository_files(paths: Texts, is_whole: bool) -> Files:
    """An excluded file is not to be read, so with exclusions none is read ahead."""
    from explorer.workers import every_core

    with every_core():
        return input_files(paths, reads_ahead=is_whole)


class _Switch(click.Option):
    """One that is off by default has its `--no-` only to undo a project file, so help omits it."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        return (self.opts[0], record[1]) if record and not self.default else record


def _option(field: RequestField) -> click.Option:
    flag, option = f"--{field.name.replace('_', '-')}", field.option
    if field.type is bool:
        flags, is_on = f"{flag}/--no-{flag[2:]}", bool(field.default)
        return _Switch([flags], is_flag=True, default=is_on, show_default=is_on, help=option.help)
    repeats = field.type in (Texts, Files) and option.most > 1
    choice = click.Choice(option.choices) if option.choices else None
    return click.Option(
        [flag],
        type=click.IntRange(0) if field.type == int | None else choice,
        multiple=repeats,
        metavar=option.metavar,
        help=option.help + " Repeatable." * repeats,
        # The request has the default, which need not be among the choices.
        callback=lambda _context, _option, value: field.default if value is None else value,
    )


@contextmanager
def lazy_catalog() -> Iterator[Catalog]:
    """The catalog, for which Django and the database are loaded only if a service uses it."""
    with ExitStack() as stack:

        @cache
        def opened() -> Catalog:
            from explorer.startup import open_catalog

            stack.enter_context(open_catalog())
            from django.db import connection

            from explorer.catalog.lookup import CATALOG

            if connection.vendor == "sqlite":
                name = connection.settings_dict["NAME"]
                paths_read().update([str(name), f"{name}-wal"])
            return CATALOG

        class Lazy:
            def __getattr__(self, name: str) -> object:
                return getattr(opened(), name)

        yield cast(Catalog, Lazy())
