"""One person's server: on loopback only, and open to whoever has the secret link."""

from __future__ import annotations

import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare

from topsift.review import SOLO, Review
from topsift.web import server
from topsift.web.headers import Handler
from topsift.web.jobs import PREPARING
from topsift.web.refusals import refuse
from topsift.web.settings import base_settings
from topsift.web.shelf import Shelf
from topsift.web.site import Role, Site, current_site


class SoloSite(Site):
    team = False

    def __init__(self, shelf: Shelf, port: int, practice: str = "") -> None:
        self.shelf, self.port, self.practice = shelf, port, practice
        self.secret = secrets.token_urlsafe(24)
        # Cookies do not tell ports apart, so two servers need two names.
        self.cookie = f"topsift_secret_{port}"

    def link(self, name: str | None = None) -> str:
        page = f"/r/{quote(name)}/" if name else "/"
        return f"http://127.0.0.1:{self.port}{page}?token={self.secret}"

    def in_link(self, request: HttpRequest) -> bool:
        return constant_time_compare(request.GET.get("token", ""), self.secret)

    def reviewer(self, request: HttpRequest) -> str | None:
        in_cookie = constant_time_compare(request.COOKIES.get(self.cookie, ""), self.secret)
        return SOLO if in_cookie or self.in_link(request) else None

    def challenge(self, request: HttpRequest) -> HttpResponse:
        cause = "Open the link that Topsift printed in the terminal. It changes at each start."
        return refuse(request, 403, "This page needs its link", cause)

    def role(self, request: HttpRequest, name: str) -> Role | None:
        return Role.OWNER if self.shelf.holds(name) or name in self.shelf.removed() else None

    def is_admin(self, request: HttpRequest) -> bool:
        return False

    def seen_by(self, review: Review, reviewer: str) -> Review:
        """As whoever the file was opened for: one from a team server knows them by name."""
        return review

    def set_up(self, review: Review) -> None:
        """A review is one person's by default."""

    def shelved(self, request: HttpRequest, name: str) -> None:
        """Every review in the folder is this person's already."""


def remember_secret(get_response: Handler) -> Handler:
    """Turn the secret in the link into a cookie, for the pages that follow."""
    site = current_site()
    assert isinstance(site, SoloSite)

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if site.in_link(request):
            response.set_cookie(site.cookie, site.secret, httponly=True, samesite="Lax")
        return response

    return middleware


def run(
    shelf: Shelf,
    listener: socket.socket,
    announce: Callable[[str], None],
    browser: bool,
    name: str | None = None,
    practice: bool = False,
) -> None:
    """Serve until interrupted, starting on the named review or else on the list of reviews."""
    site = SoloSite(shelf, listener.getsockname()[1], name if name and practice else "")
    settings = base_settings(site, secret_key=secrets.token_urlsafe(48))
    settings["MIDDLEWARE"].insert(-1, "topsift.web.solo.remember_secret")
    app = server.application(settings)
    announce(site.link(name))
    if browser:
        # Some browsers keep the caller waiting until they are closed.
        threading.Thread(target=webbrowser.open, args=(site.link(name),), daemon=True).start()
    if name:
        with shelf.using(name) as review:
            shelf.jobs(SOLO, name).ensure(PREPARING, review.prepare)
    server.serve(app, listener, site)
