"""What `screen` and `demo` share: their options, and the server on this computer."""

from __future__ import annotations

import click

LOOPBACK = "127.0.0.1"

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on.  [default: any free one]",
)
browser_option = click.option("--no-browser", is_flag=True, help="Only print the link.")


def announce(link: str) -> None:
    click.echo(f"Topsift is at {link}")
    click.echo("Leave this running while you screen. Ctrl+C stops it.", err=True)
