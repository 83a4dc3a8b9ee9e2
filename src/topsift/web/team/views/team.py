"""A review's Team page: its members, how they share the work, and how well they agree."""

from __future__ import annotations

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from topsift.errors import TopsiftError
from topsift.review import BlindError
from topsift.web import inputs
from topsift.web.access import Visit
from topsift.web.team import members
from topsift.web.team.members import STAGES
from topsift.web.team.models import ROLES, Link, Membership
from topsift.web.team.views.links import show_new_link

MODES = {
    "dual": "Dual: two people screen each record, blind",
    "single": "Single: one person screens each record",
    "pilot": "Pilot: everyone screens the same sample, blind",
}
TEAM_EVENTS = ("mode", "members", "unblinded", "reblinded", "adopted")
PILOT_SIZE = 50
LARGEST_PILOT = 5000


def team(request: HttpRequest, visit: Visit) -> HttpResponse:
    team = visit.review.team
    with visit.review.reading():
        stages = [
            {"key": key, "name": name, "mode": team.mode(key), "agreement": team.agreement(key)}
            for key, name in STAGES.items()
        ]
        events = [event for event in team.events() if event.kind in TEAM_EVENTS]
        context = {"stages": stages, "people": _people(visit), "events": events[::-1]}
        context |= {"blind": team.blind, "hidden": team.hidden()}
    context |= {
        "shared": any(stage["mode"] != "single" for stage in stages),
        "modes": MODES,
        "roles": ROLES,
        "pilot_size": PILOT_SIZE,
        "largest_pilot": LARGEST_PILOT,
    }
    if visit.can_own:
        context["invitations"] = Link.valid().filter(review=visit.name).select_related("issuer")
    return render(request, "team/team.html", context)


def _people(visit: Visit) -> list[dict[str, object]]:
    """The members, then anyone else whose decisions the review holds."""
    memberships = Membership.objects.filter(review=visit.name).select_related("account")
    current = {member.account.username: member for member in memberships}
    work = [{row.name: row for row in visit.review.team.progress(stage)} for stage in STAGES]
    former = {name for stage in work for name, row in stage.items() if row.decided} - current.keys()
    owners = [name for name, member in current.items() if member.role == "owner"]
    return [
        {
            "name": name,
            "only_owner": owners == [name],
            "member": current.get(name),
            "decided": [stage[name].decided if name in stage else 0 for stage in work],
            "last": max((stage[name].last for stage in work if name in stage), default=""),
        }
        for name in [*sorted(current), *sorted(former)]
    ]


def invite(request: HttpRequest, visit: Visit) -> HttpResponse:
    role = inputs.required_choice(request.POST, "role", dict(ROLES))
    return show_new_link(request, visit.url("team"), Link.INVITATION, review=visit.name, role=role)


def withdraw(request: HttpRequest, visit: Visit, link: int) -> HttpResponse:
    Link.objects.filter(pk=link, review=visit.name).delete()
    messages.success(request, "The invitation no longer works.")
    return redirect(visit.url("team"))


def change_member(request: HttpRequest, visit: Visit, member: int) -> HttpResponse:
    membership = get_object_or_404(Membership, pk=member, review=visit.name)
    role = (
        None
        if "remove" in request.POST
        else inputs.required_choice(request.POST, "role", dict(ROLES))
    )
    members.change_role(membership, role)
    members.tell_review(visit.name, request.user)
    outcome = f"is now: {role}" if role else "has left the team. Their decisions stay"
    messages.success(request, f"{membership.account} {outcome}.")
    left = role is None and membership.account == request.user
    return redirect("home" if left else visit.url("team"))


def set_mode(request: HttpRequest, visit: Visit) -> HttpResponse:
    stage, mode = (
        inputs.required_choice(request.POST, "stage", STAGES),
        inputs.required_choice(request.POST, "mode", MODES),
    )
    size = inputs.optional_number(request.POST, "size") or 0
    if mode == "pilot" and not 1 <= size <= LARGEST_PILOT:
        raise TopsiftError(f"A pilot’s size is a whole number from 1 to {LARGEST_PILOT:,}.")
    members.tell_review(visit.name, request.user)
    try:
        visit.review.team.set_mode(mode, stage, size or PILOT_SIZE, reveal="reveal" in request.POST)
    except BlindError:
        context = {"stage": stage, "mode": mode, "size": size}
        return render(request, "team/confirm_mode.html", context, status=409)
    messages.success(request, f"{STAGES[stage]} screening is now in {mode} mode.")
    return redirect(visit.url("team"))


def set_blinding(request: HttpRequest, visit: Visit) -> HttpResponse:
    change = inputs.required_choice(request.POST, "change", ("me", "everyone", "restore"))
    if change == "restore":
        visit.review.team.reblind()
    else:
        visit.review.team.unblind(everyone=change == "everyone")
    return redirect(visit.url("team"))


def model_lag(request: HttpRequest, visit: Visit) -> HttpResponse:
    """For monitoring: how far the ranking is behind the team's decisions."""
    return JsonResponse({"seconds": visit.review.model_lag()})
