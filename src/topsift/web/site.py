"""What the pages ask of the server that they run on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import IntEnum
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from django.http import HttpRequest, HttpResponse

    from topsift.review import Review
    from topsift.web.shelf import Shelf


class Role(IntEnum):
    VIEWER = 1
    REVIEWER = 2
    OWNER = 3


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
        """This person's role in a review, even a removed one. None hides that it exists."""

    @abstractmethod
    def is_admin(self, request: HttpRequest) -> bool: ...

    @abstractmethod
    def seen_by(self, review: Review, reviewer: str) -> Review:
        """The shelf's review, acting as this person."""

    @abstractmethod
    def set_up(self, review: Review) -> None:
        """Give a new review, still without records, its first settings."""

    @abstractmethod
    def shelved(self, request: HttpRequest, name: str) -> None:
        """Note that this person has just created, uploaded or restored a review."""


def current_site() -> Site:
    return settings.TOPSIFT_SITE
