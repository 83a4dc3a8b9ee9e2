"""`topsift serve`"""

from __future__ import annotations

from ipaddress import ip_address
from pathlib import Path

import click


@click.command("serve")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--url", help="Where people reach the server, such as https://topsift.example.org.")
@click.option(
    "--proxy",
    default="127.0.0.1",
    show_default=True,
    metavar="IP",
    help="Where the TLS proxy connects from, if --url is https.",
)
@click.option("--check", is_flag=True, help="Run Django's deployment check, and exit.")
@click.option("--reset", metavar="USERNAME", help="Print a password reset link, and exit.")
def command(
    folder: Path, host: str, port: int, url: str | None, proxy: str, check: bool, reset: str | None
) -> None:
    """Run a team server that keeps its accounts and reviews in DIR.

    The first start prints a link that creates the administrator.
    """
    from topsift.web.server import listen, serve
    from topsift.web.team import server
    from topsift.web.team.address import Address
    from topsift.web.team.folder import ServerFolder

    home = ServerFolder(folder.resolve())
    public = Address.parse(url) if url else None
    if reset is not None:
        home.require_server()
        server.set_up(home, public or Address.direct(host, port))
        click.echo(server.reset_link(reset))
        return
    if check:
        server.set_up(home, public or Address.direct(host, port))
        server.check_deployment()
        return

    with listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        address = public or Address.direct(host, port)
        app, site = server.set_up(home, address)
        if link := server.first_admin_link():
            click.echo(f"Create the administrator with this link, which works once: {link}")
        click.echo(f"Serving {folder} at {address.origin}/ (listening on {bound}, port {port})")
        if not address.secure and not ip_address(bound).is_loopback:
            click.echo(
                "Warning: passwords cross the network unencrypted. Put a TLS proxy in front, "
                "and give its https address with --url.",
                err=True,
            )
        serve(app, listener, site, **server.waitress_options(address, proxy))
