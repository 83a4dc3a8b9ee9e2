"""Who may do what: the rule on each route, and the one place where a request gets its review."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from topsift.errors import TopsiftError
from topsift.review import NotFoundError, Review
from topsift.web.refusals import from_script, refuse

if TYPE_CHECKING:
    from topsift.web.jobs import Jobs
    from topsift.web.shelf import Shelf


class Rule(Enum):
    OPEN = auto()
    SIGNED_IN = auto()
    CREATE = auto()
    ADMIN = auto()
    VIEW = auto()
    SCREEN = auto()
    OWN = auto()


class Role(IntEnum):
    VIEWER = 1
    REVIEWER = 2
    OWNER = 3


LEAST_ROLE = {Rule.VIEW: Role.VIEWER, Rule.SCREEN: Role.REVIEWER, Rule.OWN: Role.OWNER}


class Site(ABC):
    """What differs between one person's laptop and a team's server."""

    shelf: Shelf
    team: bool
    practice = ""  # the name of a review that is thrown away when the server stops

    @abstractmethod
    def reviewer(self, request: HttpRequest) -> str | None:
        """The name under which this person's decisions are logged; None if not signed in."""

    @abstractmethod
    def challenge(self, request: HttpRequest) -> HttpResponse:
        """The answer to someone who is not signed in."""

    @abstractmethod
    def role(self, request: HttpRequest, name: str) -> Role | None:
        """This person's role in a review; None hides that the review exists."""

    @abstractmethod
    def reviews(self, request: HttpRequest) -> list[str]:
        """The names of the reviews that this person can open."""

    @abstractmethod
    def may_create(self, request: HttpRequest) -> bool: ...

    @abstractmethod
    def is_admin(self, request: HttpRequest) -> bool: ...

    @abstractmethod
    def created(self, request: HttpRequest, name: str) -> None:
        """Note that this person has just made a review."""

    def open_as(self, name: str, reviewer: str) -> Review:
        return self.shelf.open(name).acting_as(reviewer)


def current_site() -> Site:
    return settings.TOPSIFT_SITE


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
    review = site.open_as(name, reviewer)
    return Visit(name, review, review.reviewer, role, site.shelf.jobs(name, reviewer))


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


class AccessMiddleware(MiddlewareMixin):
    """Enforce each route's rule, and show a TopsiftError as the one line that it is."""

    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if not isinstance(view, Guarded):
            raise PermissionDenied
        site = current_site()
        if view.rule is not Rule.OPEN and site.reviewer(request) is None:
            return site.challenge(request)
        if view.rule is Rule.CREATE and not site.may_create(request):
            raise PermissionDenied
        if view.rule is Rule.ADMIN and not site.is_admin(request):
            raise PermissionDenied
        if view.rule in LEAST_ROLE:
            try:
                request.visit = enter(request, kwargs["review"])
            except TopsiftError as error:
                return refuse(request, 422, "This review cannot be opened", str(error))
            if request.visit.role < LEAST_ROLE[view.rule]:
                raise PermissionDenied
        if ("GET" if request.method == "HEAD" else request.method) not in view.methods:
            return HttpResponseNotAllowed(view.methods)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, TopsiftError):
            return None
        form_page = previous_page(request)
        if request.method == "POST" and form_page and not from_script(request):
            messages.error(request, str(error))
            return redirect(form_page)
        if isinstance(error, NotFoundError):
            return refuse(request, 404, "Not found", str(error))
        return refuse(request, 422, "That did not work", str(error))


def previous_page(request: HttpRequest) -> str | None:
    """The page of this app from which a form was sent."""
    page = request.headers.get("Referer")
    return page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else None


def template_context(request: HttpRequest) -> dict[str, Any]:
    return {"visit": getattr(request, "visit", None), "site": current_site()}
