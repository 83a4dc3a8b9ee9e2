"""One-time links: the first administrator's, invitations and password resets."""

from __future__ import annotations

from typing import Any

from django.contrib import auth, messages
from django.db import IntegrityError, transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topsift.errors import TopsiftError
from topsift.web.site import current_site
from topsift.web.team import members
from topsift.web.team.forms import JoinForm, ResetForm
from topsift.web.team.models import Account, Link, Membership
from topsift.web.team.throttle import unlock


def show_new_link(request: HttpRequest, back: str, purpose: str, **details: Any) -> HttpResponse:
    """The one page on which a link can be read."""
    details["invitee"] = request.POST.get("invitee", "").strip()[:100]
    address = Link.issue(purpose, issuer=request.user, **details)
    context = {"address": address, "days": Link.LIFETIMES[purpose].days, "back": back, **details}
    return render(request, "team/new_link.html", context)


def follow(request: HttpRequest, token: str) -> HttpResponse:
    """Opening a link uses nothing up, since mail programs open links to check them."""
    link = Link.find(token)
    if link is None or (link.review and not current_site().shelf.holds(link.review)):
        return render(request, "team/dead_link.html", status=404)
    answers = request.POST if request.method == "POST" else None
    if link.purpose == Link.INVITATION and request.user.is_authenticated:
        return _accept_as_signed_in(request, link)
    form = ResetForm(link.account, answers) if link.account else JoinForm(answers)
    if not form.is_valid():
        return _page(request, link, form)
    account = form.save(commit=False)  # Hashing is slow, so it is done before taking the lock.
    account.is_admin |= link.purpose == Link.FIRST_ADMIN
    _redeem(link, account)
    unlock(account)
    auth.login(request, account, backend="django.contrib.auth.backends.ModelBackend")
    return _landing(link)


def _accept_as_signed_in(request: HttpRequest, link: Link) -> HttpResponse:
    if not link.review or request.user.memberships.filter(review=link.review).exists():
        messages.info(request, "You have joined already. The link still works for someone else.")
    elif request.method == "POST":
        _redeem(link, request.user)
    else:
        return _page(request, link)
    return _landing(link)


def _page(request: HttpRequest, link: Link, form: BaseForm | None = None) -> HttpResponse:
    title = ""
    if link.review:
        with current_site().shelf.using(link.review) as review:
            title = review.protocol.title
    context = {"link": link, "form": form, "review_title": title or link.review}
    return without_referrer(render(request, "team/link.html", context))


def without_referrer(page: HttpResponse) -> HttpResponse:
    """For a page whose address holds a link's secret, which a proxy would log as the referrer."""
    page.headers["Referrer-Policy"] = "strict-origin"
    return page


def _redeem(link: Link, account: Account) -> None:
    try:
        with transaction.atomic():
            if not link.use_up():
                raise TopsiftError("This link has just been used. Ask for a new one.")
            if account.pk is None:
                account.save()
            elif link.purpose == Link.RESET:
                account.save_password()
            if link.review:
                Membership.objects.create(account=account, review=link.review, role=link.role)
    except IntegrityError as error:
        raise TopsiftError("Someone has just taken that username. Choose another.") from error
    if link.review:
        members.tell_review(link.review, account)


def _landing(link: Link) -> HttpResponse:
    if link.review and link.role != "viewer":
        return redirect("screen", review=link.review)
    return redirect("home")
