"""The administrator's page. Being an administrator opens no review."""

from __future__ import annotations

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from topsift.errors import TopsiftError
from topsift.web.site import current_site
from topsift.web.team import members
from topsift.web.team.models import Account, Link
from topsift.web.team.views.links import show_new_link

_CHANGES = {
    "disable": ("is_active", False, "is disabled and signed out. Their decisions stay"),
    "enable": ("is_active", True, "can sign in again"),
    "promote": ("is_admin", True, "is now an administrator"),
    "demote": ("is_admin", False, "is no longer an administrator"),
}


def people(request: HttpRequest) -> HttpResponse:
    context = {
        "accounts": Account.objects.all(),
        "invitations": Link.valid().filter(purpose=Link.INVITATION).select_related("issuer"),
        "ownerless": _ownerless(),
    }
    return render(request, "team/people.html", context)


def invite(request: HttpRequest) -> HttpResponse:
    return show_new_link(request, reverse("people"), Link.INVITATION)


def withdraw(request: HttpRequest, link: int) -> HttpResponse:
    Link.objects.filter(pk=link).delete()
    messages.success(request, "The invitation no longer works.")
    return redirect("people")


def reset(request: HttpRequest, person: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=person, is_active=True)
    return show_new_link(request, reverse("people"), Link.RESET, account=account)


def sign_out(request: HttpRequest, person: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=person)
    account.revoke_logins()
    messages.success(request, f"{account} is signed out on every device.")
    return redirect("people")


def change(request: HttpRequest, person: int) -> HttpResponse:
    if request.POST.get("change") not in _CHANGES:
        raise TopsiftError("Choose what to change about this account.")
    field, value, outcome = _CHANGES[request.POST["change"]]
    with transaction.atomic():
        account = get_object_or_404(Account, pk=person)
        setattr(account, field, value)
        account.save()
        if not Account.objects.filter(is_admin=True, is_active=True).exists():
            raise TopsiftError("The server needs an administrator. Appoint another first.")
        if not account.is_active:
            account.revoke_logins()
            account.reset_links.all().delete()
            account.issued_links.all().delete()
        elif not value:
            account.issued_links.filter(review="").delete()
    for review in account.memberships.values_list("review", flat=True):
        members.tell_review(review, request.user)
    messages.success(request, f"{account} {outcome}.")
    return redirect("people")


def appoint_owner(request: HttpRequest) -> HttpResponse:
    review = request.POST.get("review", "")
    account = Account.objects.filter(username=request.POST.get("username"), is_active=True).first()
    if account is None or review not in _ownerless():
        raise TopsiftError("Choose an account, and a review that has no owner.")
    members.make_owner(review, account, by=request.user)
    messages.success(request, f"{account} now owns {review}.")
    return redirect("people")


def _ownerless() -> list[str]:
    """Files put in the folder by hand, and reviews whose owners are all disabled."""
    shelf = current_site().shelf
    return [name for name in (*shelf.names(), *shelf.removed()) if not members.owners(name)]
