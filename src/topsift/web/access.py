"""Who may do what: the rule on each route, and the one place where a request gets its review."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse

from topsift.errors import TopsiftError
from topsift.review import NotFoundError, Review
from topsift.web.failures import known_cause, without_folders
from topsift.web.navigation import from_script, previous_page
from topsift.web.refusals import refuse
from topsift.web.site import Role, current_site

if TYPE_CHECKING:
    from topsift.web.headers import Handler
    from topsift.web.jobs import Jobs


class Rule(Enum):
    OPEN = auto()
    SIGNED_IN = auto()
    ADMIN = auto()
    VIEW = auto()
    SCREEN = auto()
    OWN = auto()
    MOVE = auto()  # its owner moves a review's file, so it is not opened


LEAST_ROLE = {Rule.VIEW: Role.VIEWER, Rule.SCREEN: Role.REVIEWER, Rule.OWN: Role.OWNER}


@dataclass(frozen=True)
class Visit:
    """One person in one review. `review` acts as that person, so it is blind where they are."""

    name: str
    review: Review
    reviewer: str
    role: Role
    jobs: Jobs

    @cached_property
    def title(self) -> str:
        return self.review.protocol.title or self.name

    @property
    def can_screen(self) -> bool:
        return self.role >= Role.REVIEWER

    @property
    def can_own(self) -> bool:
        return self.role >= Role.OWNER

    def url(self, route_name: str, **kwargs: object) -> str:
        return reverse(route_name, kwargs={"review": self.name, **kwargs})


def enter(request: HttpRequest, name: str) -> Visit:
    """The signed-in person's visit to a review of theirs."""
    site = current_site()
    reviewer, role = site.reviewer(request), site.role(request, name)
    if reviewer is None or role is None:
        raise Http404
    review = site.seen_by(request.in_use.enter_context(site.shelf.using(name)), reviewer)
    return Visit(name, review, review.reviewer, role, site.shelf.jobs(reviewer, name))


def own_jobs(request: HttpRequest) -> Jobs:
    """The signed-in person's jobs outside any review."""
    site = current_site()
    return site.shelf.jobs(site.reviewer(request) or "")


@dataclass(frozen=True)
class Guarded:
    """A view with the rule that AccessMiddleware holds it to."""

    view: Callable[..., HttpResponse]
    rule: Rule
    methods: tuple[str, ...]

    def __call__(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if self.rule in LEAST_ROLE:
            del kwargs["review"]
            return self.view(request, request.visit, **kwargs)
        return self.view(request, **kwargs)


def route(
    pattern: str,
    view: Callable[..., HttpResponse],
    rule: Rule,
    name: str,
    methods: tuple[str, ...] = ("GET",),
) -> URLPattern:
    return path(pattern, Guarded(view, rule, tuple(methods)), name=name)


class AccessMiddleware:
    """Enforce each route's rule, and show an error that someone can put right as one line."""

    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with ExitStack() as request.in_use:  # the reviews that this request has entered
            return self._get_response(request)

    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if not isinstance(view, Guarded):
            raise PermissionDenied
        site = current_site()
        if view.rule is not Rule.OPEN and site.reviewer(request) is None:
            return site.challenge(request)
        if view.rule is Rule.ADMIN and not site.is_admin(request):
            raise PermissionDenied
        if view.rule is Rule.MOVE and (role := site.role(request, kwargs["review"])) != Role.OWNER:
            raise PermissionDenied if role else Http404
        if view.rule in LEAST_ROLE:
            try:
                request.visit = enter(request, kwargs["review"])
            except TopsiftError as error:
                return refuse(request, 422, "This review cannot be opened", without_folders(error))
            if request.visit.role < LEAST_ROLE[view.rule]:
                raise PermissionDenied
        if ("GET" if request.method == "HEAD" else request.method) not in view.methods:
            return HttpResponseNotAllowed(view.methods)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (cause := known_cause(error)):
            return None
        form_page = previous_page(request)
        if request.method == "POST" and form_page and not from_script(request):
            messages.error(request, cause)
            return redirect(form_page)
        if isinstance(error, NotFoundError):
            return refuse(request, 404, "Not found", cause)
        return refuse(request, 422, "That did not work", cause)


def template_context(request: HttpRequest) -> dict[str, Any]:
    return {"visit": getattr(request, "visit", None), "site": current_site()}
