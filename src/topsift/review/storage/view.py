"""One transaction on a review, on behalf of one reviewer. The rules of blinding are here."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from topsift.review.results import NotFoundError
from topsift.review.stages import ABSTRACT, FULL_TEXT
from topsift.review.storage.store import Store

# Takes a list as one parameter, however long: `WHERE id IN {IDS}` with `ids=[...]`.
IDS = "(SELECT value FROM json_each(:ids))"


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def complete(stage: str, publication: str) -> str:
    """SQL: the publication has all its decisions in this stage."""
    return _has_standing(stage, publication, "verdict IS NOT NULL")


def passed(standing: str) -> str:
    """SQL: this row of `standings` sends its publication on to full text."""
    return (
        f"{standing}.stage = 'abstract' AND {standing}.state = 'settled'"
        f" AND {standing}.verdict IN ('include', 'maybe')"
    )


def sent_to_full_text(publication: str) -> str:
    return _has_standing(ABSTRACT, publication, passed("own"))


def _has_standing(stage: str, publication: str, condition: str) -> str:
    return (
        f"EXISTS (SELECT 1 FROM standings AS own WHERE own.stage = '{stage}'"
        f" AND own.publication = {publication} AND {condition})"
    )


class View:
    """Runs SQL with named parameters, of which `:me` is always the reviewer's id."""

    def __init__(self, store: Store, db: sqlite3.Connection, reviewer: str) -> None:
        self.store, self.db, self.reviewer = store, db, reviewer
        known = db.execute("SELECT id FROM reviewers WHERE name = ?", [reviewer]).fetchone()
        self.me: int = known[0] if known else 0

    def enrol(self) -> None:
        if not self.me:
            self.me = self.insert("reviewers", name=self.reviewer)

    def run(self, sql: str, **values: Any) -> sqlite3.Cursor:
        if "ids" in values:
            values["ids"] = json.dumps(list(values["ids"]))
        return self.db.execute(sql, {"me": self.me, **values})

    def value(self, sql: str, **values: Any) -> Any:
        row = self.run(sql, **values).fetchone()
        return row and row[0]

    def column(self, sql: str, **values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, **values)]

    def insert(self, table: str, **values: Any) -> int:
        places = ", ".join(f":{name}" for name in values)
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({places})"
        return self.run(sql, **values).lastrowid or 0

    def insert_many(self, table: str, width: int, rows: Iterable[Iterable[Any]]) -> None:
        """Add whole rows, in place of any with the same key."""
        sql = f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * width)})"
        self.db.executemany(sql, map(tuple, rows))

    def log_event(self, kind: str, detail: str, **facts: Any) -> int:
        event = {"kind": kind, "detail": detail, "facts": json.dumps(facts)}
        return self.insert("events", time=now(), reviewer=self.me, **event)

    def publication(self, record_id: Any) -> int:
        """The id of the publication that a record is part of."""
        found = self.value(
            "SELECT publication FROM records WHERE id = :id", id=checked_id("record", record_id)
        )
        if found is None:
            raise NotFoundError(f"This review has no record {record_id}.")
        return int(found)

    def members(self, publication: int) -> list[int]:
        return self.column("SELECT id FROM records WHERE publication = :id", id=publication)

    def count_records(self) -> int:
        return self.value("SELECT coalesce(sum(records), 0) FROM searches")

    def count_publications(self) -> int:
        return self.value("SELECT sum(publications) FROM rounds")

    def last_decision(self) -> int:
        return self.value("SELECT coalesce(max(id), 0) FROM decisions")

    def expire_offers(self) -> None:
        """Have every reviewer's next record chosen afresh."""
        self.run("UPDATE leases SET stale = 1")

    @cached_property
    def blind(self) -> list[str]:
        """The stages in which colleagues' decisions are hidden until a publication has them all."""
        return self.column(
            """SELECT name FROM stages WHERE mode != 'single'
            AND NOT (SELECT unblinded FROM review)
            AND NOT EXISTS (SELECT 1 FROM reviewers WHERE id = :me AND unblinded)"""
        )

    def may_see(self, reviewer: str, publication: str, stage: str | None = None) -> str:
        """SQL: this reviewer may see what `reviewer` said about `publication`.

        A decision has a `stage`. A note or tag has none, and may give away a decision in either.
        """
        conditions = ["1"]
        if ABSTRACT in self.blind:
            conditions.append(complete(ABSTRACT, publication))
        if FULL_TEXT in self.blind:
            earlier = (
                f"{stage} = '{ABSTRACT}'" if stage else f"NOT {sent_to_full_text(publication)}"
            )
            conditions.append(f"({earlier} OR {complete(FULL_TEXT, publication)})")
        return f"({reviewer} = :me OR {' AND '.join(conditions)})"


def checked_id(kind: str, value: Any) -> int:
    """The value as a plain integer that SQLite can hold."""
    if not hasattr(value, "__index__") or not 0 <= value < 2**63:
        raise NotFoundError(f"This review has no {kind} {value!r}.")
    return int(value)
