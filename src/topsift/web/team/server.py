"""Start a team server on a folder."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from topsift.errors import TopsiftError
from topsift.web.server import application
from topsift.web.team.address import Address
from topsift.web.team.folder import ServerFolder
from topsift.web.team.settings import team_settings
from topsift.web.team.site import TeamSite

if TYPE_CHECKING:
    from wsgiref.types import WSGIApplication

# Every open browser holds a few connections, and waitress stops accepting at 100 by default.
CONNECTIONS = 500
# While one team waits for its import, threads must be left for the other teams.
THREADS = 32


def set_up(folder: ServerFolder, address: Address) -> tuple[WSGIApplication, TeamSite]:
    """Make or upgrade the folder's account store, and set Django up on it."""
    from django.core.management import call_command

    folder.create()
    folder.stamp_format()
    site = TeamSite(folder.reviews)
    app = application(team_settings(site, folder, address))
    call_command("migrate", verbosity=0, skip_checks=True)
    return app, site


def waitress_options(address: Address, proxy: str) -> dict[str, Any]:
    options: dict[str, Any] = {
        "connection_limit": CONNECTIONS,
        "threads": THREADS,
        "asyncore_use_poll": True,
    }
    if address.secure:
        headers = {"x-forwarded-for", "x-forwarded-proto"}
        options |= {"trusted_proxy": proxy, "trusted_proxy_headers": headers}
    return options


def check_deployment() -> None:
    from django.core.management import call_command
    from django.core.management.base import SystemCheckError

    try:
        call_command("check", deploy=True, fail_level="WARNING")
    except SystemCheckError as error:
        raise TopsiftError(f"{error}\nBehind a TLS proxy, give its address with --url.") from error


def first_admin_link() -> str | None:
    """A link that creates the administrator, while there is none. It voids the one before."""
    from topsift.web.team.models import Account, Link

    return None if Account.objects.exists() else Link.issue(Link.FIRST_ADMIN)


def reset_link(username: str) -> str:
    from topsift.web.team.models import Account, Link

    active = Account.objects.filter(is_active=True)
    account = active.filter(username=Account.normalize_username(username)).first()
    if account is None:
        admins = ", ".join(str(admin) for admin in active.filter(is_admin=True)) or "none yet"
        raise TopsiftError(f"No active account is named {username}. Administrators: {admins}.")
    return Link.issue(Link.RESET, account=account)
