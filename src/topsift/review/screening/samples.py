"""Random samples of publications, for pilots and audits."""

from __future__ import annotations

import random
from collections.abc import Sequence

from topsift.review.storage.view import View


def draw(view: View, kind: str, publications: Sequence[int], size: int) -> int:
    """Store a sample in the order in which it is to be read, and return its id."""
    # Unseeded on purpose: a sample that could be foreseen would prove nothing.
    chosen = random.Random().sample(publications, min(size, len(publications)))
    sample = view.insert("samples", kind=kind, size=len(chosen))
    view.run("INSERT INTO drawn SELECT :id, key, value FROM json_each(:ids)", id=sample, ids=chosen)
    view.expire_offers()
    return sample


def active_audit(view: View) -> int | None:
    return view.value("SELECT id FROM samples WHERE kind = 'audit' AND state = 'active'")


def void_audits(view: View) -> None:
    """For when the unread records are no longer those that the sample was drawn from."""
    view.run("UPDATE samples SET state = 'void' WHERE kind = 'audit'")
