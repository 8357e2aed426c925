"""`--config`: finds the project file, and gives its values to the options that were left out."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from explorer.cli.output import safe_line
from explorer.services.options import Request
from schemas.findings import InputError
from schemas.project_file import FILE_NAME

if TYPE_CHECKING:
    from explorer.services.project_options import Setting
    from schemas.project_file.reading import ProjectFile

# An option of the file gives way to these on the command line too, as they name the same input.
_RIVALS = {
    "schema": ("source", "all_sources", "facets"),
    "source": ("schema", "all_sources"),
    "kustomization": ("base", "patch", "steps"),
}


class Config:
    """What the running command has, from its arguments and from a project file."""

    request: Request = Request()
    file: "ProjectFile | None" = None
    # Whether it works on the paths that the file gives, or on all of the file's folder.
    is_whole: bool = False
    # The folder for a `--check` that names none.
    crds: str = ""


def config() -> Config:
    found: Config = click.get_current_context().meta.setdefault("config", Config())
    return found


def job_name(context: click.Context) -> str:
    """As the project file's table is named."""
    is_export = context.parent and context.parent.command.name == "export"
    return f"{'export.' * bool(is_export)}{context.command.name}"


def config_options() -> list[click.Option]:
    named = _ConfigOption(
        ["--config"],
        metavar="FILE",
        is_eager=True,
        expose_value=False,
        help=f"The project file. Default: {FILE_NAME}, here or in a folder above.",
    )
    help_text = "Read no project file."
    return [named, click.Option(["--no-config"], is_flag=True, expose_value=False, help=help_text)]


class _ConfigOption(click.Option):
    """Is handled first, when what was typed is known and no required argument is missed yet."""

    def handle_parse_result(
        self, ctx: click.Context, opts: Mapping[str, object], args: list[str]
    ) -> tuple[object, list[str]]:
        typed = {x.name for x in ctx.command.params if x.name and _was_typed(x, opts)}
        if {"config", "no_config"} <= typed:
            raise click.UsageError("Give --config or --no-config, not both.", ctx)
        if not (ctx.resilient_parsing or "no_config" in typed):
            name = str(opts["config"]) if "config" in typed else _found(ctx, opts)
            if name is not None:
                _fill(ctx, cast("dict[str, object]", opts), typed, _read(name))
        return super().handle_parse_result(ctx, opts, args)


def _was_typed(parameter: click.Parameter, opts: Mapping[str, object]) -> bool:
    if isinstance(parameter, click.Option):
        return parameter.name in opts
    value = opts.get(parameter.name or "")
    return isinstance(value, str | tuple | list) and bool(value)


def _found(context: click.Context, opts: Mapping[str, object]) -> str | None:
    """A project that is reviewed from outside has its own file, as it would in an upload."""
    paths = opts.get("paths") if context.command.name == "review" else None
    is_one = isinstance(paths, tuple | list) and len(paths) == 1
    folders = list(map(str, cast("list[object]", paths))) if is_one else []
    with suppress(FileNotFoundError):  # The working folder was deleted.
        folders += ["../" * up for up in range(len(Path.cwd().parents) + 1)]
    names = (Path(folder, FILE_NAME).as_posix() for folder in folders)
    return next(filter(os.path.isfile, names), None)


def _read(name: str) -> "ProjectFile":
    from schemas.codes import FILE_UNREADABLE
    from schemas.project_file.reading import MOST_BYTES, ProjectFile

    try:
        with Path(name).open("rb") as file:
            return ProjectFile(name, file.read(MOST_BYTES + 1))
    except OSError as error:
        raise InputError(FILE_UNREADABLE.at(f"{error.strerror}.", file=name)) from None


def _fill(
    context: click.Context, opts: dict[str, object], typed: set[str], file: "ProjectFile"
) -> None:
    from explorer.services.project_options import JOBS_WITH_PATHS, settings_for

    job, parameters = job_name(context), {each.name: each for each in context.command.params}
    settings, found = settings_for(file, job), config()
    found.file = file
    if crds := settings.pop("crds", None):
        found.crds = str(crds.value)
    if job in JOBS_WITH_PATHS:
        name = "paths" if "paths" in parameters else "files"
        paths = settings.pop("paths", None)
        if name in typed:
            given = set(map(os.path.realpath, cast("list[str]", opts[name])))
            own = cast("list[str]", paths.value) if paths else [file.folder]
            found.is_whole = given >= set(map(os.path.realpath, own))
        elif not (job == "check" and ("source" in typed or "source" in settings)):
            is_given = paths is not None and paths.value
            settings[name] = paths if paths and is_given else _usual_paths(job, file)
            found.is_whole = True
    elif job == "merge" and not typed & {"base", "steps"}:
        given = set(map(os.path.realpath, cast("list[str]", opts.get("kustomization", []))))
        found.is_whole = not given or os.path.realpath(file.folder) in given
    for name, setting in settings.items():
        if name in parameters and not _gives_way(name, job, typed):
            _require_paths(file, setting)
            opts[name] = _as_typed(setting, parameters[name])
    click.secho(safe_line(f"Options from {file.name}."), dim=True, err=True)


def _gives_way(name: str, job: str, typed: set[str]) -> bool:
    rivals = {name, *_RIVALS.get(name, ())}
    if (job, name) == ("check", "source"):
        rivals.add("files")
    if name in ("schema", "source") and job.startswith(("fields", "export")):
        # There a release is an input, as a schema is.
        rivals.add("kubernetes")
    return bool(rivals & typed) or (name == "accept" and job == "review" and "base" not in typed)


def _usual_paths(job: str, file: "ProjectFile") -> "Setting":
    """All of the project, or for a job that takes only one part of it, that part."""
    from explorer.services.project_options import Setting

    found: list[str] = []
    if job in ("preview", "check"):
        from schemas.review.project import project_on_disk

        project = project_on_disk([Path(file.folder)])
        found += map(str, project.models) if job == "preview" else (x.name for x in project.crds)
    return Setting(found or [file.folder], (), is_path=False)


def _require_paths(file: "ProjectFile", setting: "Setting") -> None:
    paths = setting.value if isinstance(setting.value, list) else [str(setting.value)]
    for path in paths if setting.is_path else ():
        # Go's tools need `api/...` for a folder with those below it.
        if not os.access(path.removesuffix("/..."), os.F_OK):
            raise InputError(file.fault(setting.at, f"There is no {path}."))


def _as_typed(setting: "Setting", parameter: click.Parameter) -> object:
    value, takes_many = setting.value, parameter.multiple or parameter.nargs != 1
    return value[0] if isinstance(value, list) and not takes_many else value
