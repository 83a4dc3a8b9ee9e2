"""Tells the app who is asking, and what their role in a review is."""

from __future__ import annotations

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from topsift.web.access import Role, Site
from topsift.web.refusals import from_script, refuse
from topsift.web.shelf import Shelf


class TeamSite(Site):
    team = True

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    def reviewer(self, request: HttpRequest) -> str | None:
        return request.user.username if request.user.is_authenticated else None

    def challenge(self, request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and not from_script(request):
            return redirect(f"{reverse('login')}?{urlencode({'next': request.get_full_path()})}")
        cause = "You are signed out. Reload this page to sign in again."
        return refuse(request, 403, "Nothing was changed", cause)

    def role(self, request: HttpRequest, name: str) -> Role | None:
        roles = request.user.memberships.filter(review=name).values_list("role", flat=True)
        return next((Role[role.upper()] for role in roles), None)

    def reviews(self, request: HttpRequest) -> list[str]:
        mine = set(request.user.memberships.values_list("review", flat=True))
        return [name for name in self.shelf.names() if name in mine]

    def may_create(self, request: HttpRequest) -> bool:
        return True

    def is_admin(self, request: HttpRequest) -> bool:
        return request.user.is_admin

    def created(self, request: HttpRequest, name: str) -> None:
        from topsift.web.team import members  # Models need the settings, which name this site.

        members.found_team(name, request.user)
        # Starting blind and in duplicate can be relaxed later. A decision once seen stays seen.
        team = self.shelf.open(name).acting_as(request.user.username).team
        for stage in members.STAGES:
            team.set_mode("dual", stage)
