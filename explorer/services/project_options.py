"""A project file's options for each job. Its keys are the `Option` fields of the jobs' requests."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import NamedTuple

from explorer.services.failing import FAIL_ON
from explorer.services.options import Files, Option, Request, RequestField, Texts
from schemas.documents import Pointer
from schemas.findings import Finding, InputError
from schemas.project_file.reading import ProjectFile
from schemas.spelling import did_you_mean

_JOBS = ("review", "preview", "check", "dry-run", "merge", "diff", "fields", "explain")
# These take `paths`.
JOBS_WITH_PATHS = _JOBS[:4]
# A key at the top is an option of one of these. Another job takes it if it declares it alike.
_SHARING = ("review", "preview", "dry-run")
_NOT_SHARED = ("old", "accept", "crds")
# A job's inputs, which only its arguments give, and the ignores that need no reason.
_NOT_KEYS = ("files", "target", "versions", "ignore", "merge.base", "merge.patch")
# What runs programs or edits files must be asked for by whoever runs the command.
_COMMAND_LINE_ONLY = ("render", "fix")
_PATH_METAVARS = ("PATH", "FILE", "DIR")
_KEYS = {"model_kind": "kinds"}

_FAIL_ON = RequestField("fail_on", str, "error", Option("", choices=FAIL_ON))
_PATHS = RequestField("paths", Files, (), Option(""))
# The folder for a `--check` that names none.
_CRDS = RequestField("crds", str, "", Option("", "DIR"))

Value = bool | int | str | list[str]


class Setting(NamedTuple):
    """The value that a project file gives an option. Paths start where the file's name does."""

    value: Value
    at: Pointer
    is_path: bool


def settings_for(file: ProjectFile, job: str) -> dict[str, Setting]:
    """By field name. `job` is a command, or as `export.sample`. Any fault raises `InputError`."""
    if faults := [*_faults(file), *file.ignore_faults()]:
        raise InputError(*sorted(faults, key=lambda each: each.line or 0))
    table: object = file.values
    for step in job.split("."):
        table = table.get(step) if isinstance(table, Mapping) else None
    own = table if isinstance(table, Mapping) else {}
    settings = {}
    for key, field in _fields_of(job).items():
        if key in own:
            settings[field.name] = _setting(file, (*job.split("."), key), field, own[key])
        elif (
            key in file.values and (shared := _shared(key)) and (job in _SHARING or shared == field)
        ):
            settings[field.name] = _setting(file, (key,), field, file.values[key])
    return settings


def _request_type(job: str) -> type[Request]:
    if job.startswith("export."):
        from explorer.services.export import export_format

        return export_format(job.removeprefix("export."))
    module = import_module(f"explorer.services.{job.replace('-', '_')}")
    base: type[Request] = getattr(module, f"{job.title().replace('-', '')}Request")
    # A subclass beside it has the options that only the command takes.
    own = (each for each in base.__subclasses__() if each.__module__ == base.__module__)
    return next(own, base)


def _fields_of(job: str) -> dict[str, RequestField]:
    options = [
        each
        for each in _request_type(job).options()
        if each.name not in _NOT_KEYS
        and f"{job}.{each.name}" not in _NOT_KEYS
        and not each.name.startswith(_COMMAND_LINE_ONLY)
    ]
    options += [_FAIL_ON, *[_PATHS] * (job in JOBS_WITH_PATHS), *[_CRDS] * (job == "preview")]
    return {_KEYS.get(each.name, each.name).replace("_", "-"): each for each in options}


def _shared(key: str) -> RequestField | None:
    """The preview's request is asked first, as it is the quickest to load."""
    fields = (_fields_of(job).get(key) for job in ("preview", "dry-run", "review"))
    return None if key in _NOT_SHARED else next(filter(None, fields), None)


def _faults(file: ProjectFile) -> Iterator[Finding]:
    for key, value in file.values.items():
        if key in _JOBS or key == "export":
            yield from _table_faults(file, (key,), value)
        elif key != "ignore":
            yield from _key_faults(file, (key,), value, _shared(key), _top_keys)


def _top_keys() -> set[str]:
    shared = {key for job in _SHARING for key in _fields_of(job)} - set(_NOT_SHARED)
    return {*shared, *_JOBS, "export", "ignore"}


def _table_faults(file: ProjectFile, at: Pointer, table: object) -> Iterator[Finding]:
    job = ".".join(map(str, at))
    if not isinstance(table, Mapping):
        yield file.fault(at, f"`{job}` must be a table: write [{job}], and its keys below.")
    elif job == "export":
        from explorer.services.export import FORMAT_NAMES

        for name, inner in table.items():
            if name in FORMAT_NAMES:
                yield from _table_faults(file, (*at, name), inner)
            else:
                yield file.unknown((*at, name), FORMAT_NAMES, "of [export]")
    else:
        fields = _fields_of(job)
        for key, value in table.items():
            yield from _key_faults(file, (*at, key), value, fields.get(key), lambda: set(fields))


def _key_faults(
    file: ProjectFile,
    at: Pointer,
    value: object,
    field: RequestField | None,
    known: Callable[[], set[str]],
) -> Iterator[Finding]:
    key = str(at[-1])
    if field:
        try:
            _check(field, _setting(file, at, field, value).value)
        except InputError as refusal:
            yield file.fault(at, refusal.findings[0].message)
    elif key in _COMMAND_LINE_ONLY:
        yield file.fault(at, f"A file cannot switch on --{key}. Give it on the command line.")
    elif key == "base":
        yield file.fault(at, "A file cannot name the base. Give it on the command line.")
    elif key == "ignore":
        yield file.fault(at, "Ignores hold for every command. Write each as an `[[ignore]]` table.")
    else:
        where = f"of [{'.'.join(map(str, at[:-1]))}]" if at[1:] else "at the top of the file"
        yield file.unknown(at, known(), where)


def _setting(file: ProjectFile, at: Pointer, field: RequestField, value: object) -> Setting:
    def refusal(what: str) -> InputError:
        return InputError(file.fault(at, f"`{at[-1]}` must be {what}."))

    if field.type is bool:
        if not isinstance(value, bool):
            raise refusal("true or false")
        return Setting(value, at, False)
    if field.type == int | None:
        if type(value) is not int or value < 0:
            raise refusal("a whole number, from 0")
        return Setting(value, at, False)
    option = field.option
    is_list = field.type in (Texts, Files)
    takes_many = is_list and option.most > 1
    if takes_many and isinstance(value, Mapping) and "=" in (option.metavar or ""):
        value = [each for key in value for each in _pairs(key, value[key])]
    items = value if takes_many and isinstance(value, list) else [value]
    texts = [each for each in items if isinstance(each, str) and each and "\0" not in each]
    if len(texts) < len(items):
        # TOML's 1.30 is 1.3.
        quoted = ", in quotes" * any(isinstance(each, float) for each in items)
        raise refusal(f"a string{' or a list of strings' * takes_many}{quoted}, and not empty")
    if wrong := next((x for x in texts if option.choices and x not in option.choices), None):
        hint = did_you_mean(wrong, option.choices)
        raise InputError(
            file.fault(at, f"`{at[-1]}` must be one of {', '.join(option.choices)}.{hint}")
        )
    is_path = field.type is Files or option.metavar in _PATH_METAVARS
    if option.metavar == "GLOB":
        texts = [glob for each in texts for glob in _globs(file, each)]
    elif is_path or option.metavar == "TEMPLATE":
        texts = [
            x if not is_path and ("://" in x or x == "default") else file.path(x) for x in texts
        ]
    return Setting(texts if is_list else texts[0], at, is_path)


def _pairs(key: str, value: object) -> list[object]:
    """A table's entry as `KEY=VALUE` values. A key with dots and no quotes has nested tables."""
    if isinstance(value, Mapping):
        return [each for inner in value for each in _pairs(f"{key}.{inner}", value[inner])]
    values = value if isinstance(value, list) else [value]
    return [f"{key}={each}" if isinstance(each, str) else each for each in values]


def _globs(file: ProjectFile, glob: str) -> list[str]:
    """The glob for each way in which a file may be named from outside the project file's folder."""
    if file.folder == "." or "/" not in glob.rstrip("/") or glob.startswith(("regex:", "**/")):
        return [glob]
    joined = file.path(glob.lstrip("/"))
    anchored = (posixpath.join(".", x) for x in (joined, posixpath.relpath(joined)))
    return list(dict.fromkeys([*[glob] * (not glob.startswith(("./", "/"))), *anchored]))


def _check(field: RequestField, value: Value) -> None:
    """Raises now what the job would raise later, when the value's line is no longer known."""
    texts = value if isinstance(value, list) else [str(value)]
    if field.name == "kubernetes" and field == _shared("kubernetes"):
        from schemas.apiserver.release import parse_releases

        parse_releases(texts)
    elif field.name == "controller_gen":
        from schemas.generators.releases import GeneratorRelease

        GeneratorRelease.named(texts[0])
    elif field.name == "select":
        from explorer.services.rule_names import selected_rules

        selected_rules(texts)
