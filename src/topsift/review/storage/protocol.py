"""What the review asks, and how it ranks."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from topsift.checks import limited, one_of, phrases
from topsift.errors import TopsiftError
from topsift.review.storage.view import View

LONGEST_REASON = 500


@dataclass(frozen=True)
class Protocol:
    title: str = ""
    question: str = ""
    criteria: str = ""
    include_terms: list[str] = field(default_factory=list)
    exclude_terms: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    target: float = 0.95
    recipe: str = "default"
    query: str = "likeliest"
    # Decisions between refits; None leaves it to the recipe.
    batch: int | None = None

    @property
    def wanted(self) -> str:
        """The text that the first ranking looks for."""
        return "\n".join([self.question, *_inclusive(self.criteria), *self.include_terms]).strip()

    @property
    def served(self) -> str:
        """How a record that the ranking offers counts for stopping."""
        from topsift.recipes import served_by
        from topsift.stopping import Served

        kind = served_by(self.recipe, self.query)
        # The default rule was validated with a refit after every decision.
        batched = kind is Served.RANKED and (self.batch or 1) > 1
        return (Served.OTHER if batched else kind).name.lower()


def _inclusive(criteria: str) -> Iterator[str]:
    """The criteria without their exclusions, whose words would draw the wrong records up."""
    under_exclusions = False
    for sentence in re.split(r"\n|(?<=[.:])\s+|[;,]\s*(?=(?:but )?exclu)", criteria):
        includes = re.search(r"\binclu(?!ding)", sentence, re.IGNORECASE)
        excludes = re.search(r"\b(exclu(?!siv)|ineligible|not eligible)", sentence, re.IGNORECASE)
        if includes:
            under_exclusions = False
        elif excludes and (sentence.endswith(":") or len(sentence.split()) <= 2):
            under_exclusions = True
        if includes or not (excludes or under_exclusions):
            yield sentence


def load(db: sqlite3.Connection) -> Protocol:
    return Protocol(**json.loads(db.execute("SELECT protocol FROM review").fetchone()[0]))


def checked(changes: dict[str, Any]) -> dict[str, Any]:
    names = [setting.name for setting in fields(Protocol)]
    return {one_of("setting", name, names): _checked(name, changes[name]) for name in changes}


def change(view: View, changes: dict[str, Any]) -> None:
    before = asdict(load(view.db))
    changes = {name: value for name, value in changes.items() if value != before[name]}
    if changes:
        view.run("UPDATE review SET protocol = :new", new=json.dumps(before | changes))
        detail = f"Changed the {', '.join(changes)}".replace("_", " ")
        last = view.last_decision()
        view.log_event("configured", detail, after_decision=last, **changes)
        view.expire_offers()


def _checked(name: str, value: Any) -> Any:
    match name:
        case "title":
            return limited(name, value, 500)
        case "question" | "criteria":
            return limited(name, value, 50_000)
        case "include_terms" | "exclude_terms":
            return phrases("term", value, 1000, 200)
        case "reasons":
            return phrases("reason", value, 200, LONGEST_REASON)
        case "target":
            from topsift.stopping import TARGETS

            return one_of("recall target", value, TARGETS)
        case "batch":
            if value is not None and (not isinstance(value, int) or value < 1):
                raise TopsiftError("The batch must be a whole number of decisions, 1 or more.")
            return value
    from topsift import recipes

    if name == "query":
        return one_of(name, value, recipes.QUERIES)
    # Once saved, a recipe that cannot run would leave the review unable to offer a record.
    recipes.get(value).check_installed()
    return value
