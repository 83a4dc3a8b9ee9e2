"""Bind a port and run the app on it."""

from __future__ import annotations

import errno
import signal
import socket
from importlib import import_module
from typing import TYPE_CHECKING, Any

from topsift.errors import TopsiftError

if TYPE_CHECKING:
    from wsgiref.types import WSGIApplication

    from topsift.web.site import Site

THREADS = 8
MAX_UPLOAD = 2 * 1024**3


def listen(host: str, port: int) -> socket.socket:
    """Claim the port. Commands do this first, so that a busy port changes nothing."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise TopsiftError(f"Port {port} is in use. Choose another with --port.") from error
        raise TopsiftError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error


def application(settings: dict[str, Any]) -> WSGIApplication:
    """Set Django up, which a process can do only once."""
    from django import conf
    from django.core.wsgi import get_wsgi_application

    conf.settings.configure(**settings)
    app = get_wsgi_application()
    # Imported now, and not by the first requests while a job's thread is importing too.
    import_module(conf.settings.ROOT_URLCONF)
    return app


def serve(app: WSGIApplication, listener: socket.socket, site: Site, **options: Any) -> None:
    """Answer requests until interrupted or terminated, then close the reviews."""
    from waitress import create_server

    defaults = {"threads": THREADS, "ident": "Topsift", "max_request_body_size": MAX_UPLOAD}
    _stop_cleanly_on_signals()
    try:
        create_server(app, sockets=[listener], **(defaults | options)).run()
    finally:
        site.shelf.close()


def _stop_cleanly_on_signals() -> None:
    """Treat them as Ctrl+C, so that closing the terminal leaves each review as one whole file."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # no system has all three
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # not if `nohup` ignores it
            signal.signal(number, signal.default_int_handler)
