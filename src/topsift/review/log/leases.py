"""Which record each reviewer has in front of them, and how it came up."""

from __future__ import annotations

import time

from topsift.review.storage.view import View

# After this long without a decision, a record returns to the queue.
LEASE_SECONDS = 15 * 60


def grant(view: View, stage: str, publication: int, served: str) -> None:
    view.insert_many(
        "leases", 6, [(stage, view.me, publication, served, time.time() + LEASE_SECONDS, 0)]
    )


def settle(view: View, stage: str, publication: int) -> str:
    """End the reviewer's lease on a publication that they decide, and say how it was served."""
    own = "stage = :stage AND reviewer = :me"
    this = f"FROM leases WHERE {own} AND publication = :id"
    served = view.value(f"SELECT served {this}", stage=stage, id=publication)
    view.run(f"DELETE {this}", stage=stage, id=publication)
    # A decision on any other record changes the ranking that chose the leased one.
    view.run(f"UPDATE leases SET stale = 1 WHERE {own}", stage=stage)
    return served or "chosen"
