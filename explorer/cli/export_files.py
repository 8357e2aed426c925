"""`-o`, for the exports."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from explorer.cli.inputs import paths_read
from explorer.cli.output import print_json, safe
from explorer.writing import write_whole

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    callback=lambda _context, _option, path: None if path == Path("-") else path,
    help="Where to write. Default: standard output.",
)


def write_files(files: Iterable[tuple[Path, bytes]], as_json: bool, **summary: Any) -> None:
    """Writes them, and says so. The JSON has the summary too."""
    contents = dict(files)
    write_whole(contents, paths_read())
    written = list(map(str, contents))
    if as_json:
        print_json({"files": written} | summary)
    else:
        click.echo(
            f"Wrote {f'{len(written):,} files' if written[1:] else safe(written[0])}.", err=True
        )
