"""The `serve` command."""

import os
import signal
import sys
from contextlib import nullcontext
from importlib import import_module

import click

from explorer.cli.worker import kept_worker
from explorer.codes import CANNOT_SERVE
from explorer.startup import open_catalog
from schemas.findings import InputError


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--no-worker", is_flag=True, help="Leave imports to `crd-explorer worker`.")
def serve(host: str, port: int, no_worker: bool) -> None:
    """Serve the pages and the API. A new catalog starts with Kubernetes' default release."""
    # Not at the top: `--help` and completion import this module, and need no Django.
    from django.core.exceptions import ImproperlyConfigured

    from explorer.access.environment import switch
    from explorer.access.exposure import is_loopback, refuse_exposure

    try:
        refuse_exposure(host)
    except ImproperlyConfigured as error:
        raise InputError(CANNOT_SERVE.at(str(error))) from None
    # Otherwise a child process would import from the working folder, which may hold users' code.
    os.environ["PYTHONSAFEPATH"] = "1"
    os.environ["CRD_EXPLORER_WORKER"] = "1"
    if is_loopback(host) and ":" not in host:
        os.environ["CRD_EXPLORER_HOSTS"] = f"{os.environ.get('CRD_EXPLORER_HOSTS', '')},{host}"
    with open_catalog(every_app=True):
        from explorer.catalog.importing import seed_default_release

        seed_default_release(click.echo)
        _index_older_releases()
        if switch("CRD_EXPLORER_LOGIN"):
            _say_if_nobody_can_sign_in()
    from explorer.serving.server import listen
    from explorer.wsgi import application

    # Otherwise a broken install would start, and then fail every request.
    import_module("explorer.urls")
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    try:
        server = listen(application, address)
    except (OSError, ValueError) as error:
        raise InputError(CANNOT_SERVE.at(f"Cannot listen on {address}: {error}.")) from None
    # An orderly end leaves the SQLite file whole, also when the terminal closes.
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, lambda *_: sys.exit(0))
    bound_port = getattr(server, "effective_port", port)
    click.echo(
        f"CRD Explorer is at http://{address.rpartition(':')[0]}:{bound_port}/ (Ctrl+C stops it)"
    )
    with nullcontext() if no_worker else kept_worker():
        server.run()


def _index_older_releases() -> None:
    """After an upgrade, so that the first search does not have to."""
    from explorer.catalog.index.layout import VERSION
    from explorer.catalog.sources import published

    if older := list(published().exclude(index_parts__version=VERSION)):
        from explorer.catalog.index.stored import PARTS

        click.echo("Indexing what another version imported…")
        PARTS.of(older)


def _say_if_nobody_can_sign_in() -> None:
    from django.contrib.auth.models import User

    if not User.objects.exists():
        click.echo("Login is on, and there is no user yet: run `crd-explorer user add NAME`.")
