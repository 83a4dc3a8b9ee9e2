"""Changes to who is on a review's team."""

from __future__ import annotations

from django.db import transaction
from django.db.models import QuerySet

from topsift.errors import TopsiftError
from topsift.web.site import current_site
from topsift.web.team.models import Account, Membership

STAGES = {"abstract": "Title and abstract", "full_text": "Full text"}


def make_owner(review: str, account: Account, by: Account) -> None:
    Membership.objects.update_or_create(account=account, review=review, defaults={"role": "owner"})
    tell_review(review, by)


@transaction.atomic
def change_role(member: Membership, role: str | None) -> None:
    """Give a member another role or, with None, take them off the team."""
    if role != "owner":
        if not owners(member.review).exclude(pk=member.pk).exists():
            raise TopsiftError("A review needs an owner. Make someone else an owner first.")
        member.account.issued_links.filter(review=member.review).delete()
    if role is None:
        member.delete()
    else:
        member.role = role
        member.save()


def owners(review: str) -> QuerySet:
    return Membership.objects.filter(review=review, role="owner", account__is_active=True)


def tell_review(review: str, by: Account) -> None:
    """Let the review file know who screens it now, so that a pilot waits for the right people."""
    shelf = current_site().shelf
    if shelf.holds(review):
        active = Membership.objects.filter(review=review, account__is_active=True)
        names = active.exclude(role="viewer").values_list("account__username", flat=True)
        with shelf.using(review) as opened:
            opened.acting_as(by.username).team.set_members(list(names))
