"""The process around the command: its streams, its exit status, and Ctrl+C at any moment."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress


def main() -> None:
    # Parsing makes millions of objects that stay alive, and the collector would keep visiting them.
    gc.set_threshold(200_000)
    ending: list[int] = []
    atexit.register(_end_at_once, ending)
    try:
        _prepare_streams()
        # Imported here, so that Ctrl+C during the start is caught too.
        from explorer.cli.main import run

        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        status = 2
        _say_and_drop_output(f"{error.filename or 'Standard input or output'}: {error.strerror}")
    gc.freeze()  # Spares one more visit to all of them on the way out.
    # A database's connections are closed only by the interpreter's own end.
    ending += [] if "django" in sys.modules else [status]
    sys.exit(status)


def _end_at_once(ending: list[int]) -> None:
    """Spares taking every module and object apart. All else that runs at exit has run by now."""
    for status in ending:
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, OSError, ValueError):
                stream.flush()
        os._exit(status)


def _prepare_streams() -> None:
    # A stream that was closed is opened the wrong way round, so that using it is a plain error.
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    # YAML and JSON are UTF-8 whatever the locale, and a legacy code page lacks most characters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _say_and_drop_output(reason: str) -> None:
    """Python would otherwise try the unwritten output again on its way out, and complain."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    try:
        print(f"error: {reason}.", file=sys.stderr, flush=True)
    except OSError:
        os.dup2(nowhere, sys.stderr.fileno())


if __name__ == "__main__":
    main()
