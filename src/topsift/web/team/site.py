"""Tells the app who is asking, and what their role in a review is."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from topsift.review import STAGES, Review
from topsift.web.navigation import from_script
from topsift.web.refusals import refuse
from topsift.web.shelf import Shelf
from topsift.web.site import Role, Site


class TeamSite(Site):
    team = True

    def __init__(self, folder: Path) -> None:
        self.shelf = Shelf(folder, combine_refits=True, reserved=_names_with_teams)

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

    def is_admin(self, request: HttpRequest) -> bool:
        return request.user.is_admin

    def seen_by(self, review: Review, reviewer: str) -> Review:
        return review.acting_as(reviewer)

    def set_up(self, review: Review) -> None:
        # Starting blind and in duplicate can be relaxed later. A decision once seen stays seen.
        for stage in STAGES:
            review.team.set_mode("dual", stage)

    def shelved(self, request: HttpRequest, name: str) -> None:
        from topsift.web.team import members  # Models need the settings, which name this site.

        members.make_owner(name, request.user, by=request.user)


def _names_with_teams() -> list[str]:
    """Even if its file has been taken away, a team has no business in a new review."""
    from topsift.web.team.models import Membership

    return list(Membership.objects.values_list("review", flat=True).distinct())
