"""Limits on failed logins."""

from __future__ import annotations

from typing import Any

from axes.attempts import get_cool_off_threshold
from axes.handlers.database import AxesDatabaseHandler
from axes.helpers import get_client_username
from axes.models import AccessAttempt
from django.db.models import Sum
from django.http import HttpRequest

from topsift.web.team.models import Account

# A whole hospital may share one address, and a stranger should not find it easy to lock a reviewer
# out. So an address alone, or a username alone, gets this many times the attempts of the pair.
WIDER_LIMIT = 10


class Throttle(AxesDatabaseHandler):
    def get_failures(self, request: HttpRequest, credentials: dict[str, Any] | None = None) -> int:
        recent = AccessAttempt.objects.filter(attempt_time__gte=get_cool_off_threshold(request))
        wider = (
            recent.filter(ip_address=request.axes_ip_address),
            recent.filter(username=get_client_username(request, credentials)),
        )
        counts = (group.aggregate(n=Sum("failures_since_start", default=0))["n"] for group in wider)
        return max(super().get_failures(request, credentials), max(counts) // WIDER_LIMIT)


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return Account.normalize_username((credentials or request.POST).get("username", ""))


def unlock(account: Account) -> None:
    AccessAttempt.objects.filter(username=account.username).delete()
