"""Each reviewer's notes and tags."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from topsift.checks import limited, phrases
from topsift.review.storage.view import View

LONGEST_NOTE = 20_000
MOST_TAGS, LONGEST_TAG = 100, 100


def annotate(view: View, record_id: int, note: str | None, tags: Collection[str] | None) -> None:
    """Replace the reviewer's note, tags or both on a publication."""
    publication = view.publication(record_id)
    if note is not None:
        note = limited("note", note, LONGEST_NOTE)
        if note != joined(_own(view, "notes", publication)):
            _replace(view, "notes", publication, [note] if note else [])
    if tags is not None:
        tags = phrases("tag", tags, MOST_TAGS, LONGEST_TAG)
        if set(tags) != set(_own(view, "tags", publication)):
            _replace(view, "tags", publication, tags)


def adopt(view: View, record_id: int, note: str, tags: Iterable[str]) -> None:
    """Add a note and tags from an imported file to whatever the reviewer has written here."""
    if note:
        view.run(
            """INSERT INTO notes VALUES (:id, :me, :note) ON CONFLICT (record, reviewer)
            DO UPDATE SET text = text || char(10, 10) || :note WHERE NOT instr(text, :note)""",
            id=record_id,
            note=note,
        )
    if tags:
        view.insert_many("tags", 3, ((record_id, view.me, tag) for tag in tags))


def visible(view: View, table: str) -> str:
    """SQL for FROM: the notes or tags that the reviewer may see, with their publications."""
    return f"""(SELECT r.publication, said.reviewer, said.text
        FROM {table} AS said JOIN records AS r ON r.id = said.record
        WHERE {view.may_see("said.reviewer", "r.publication")})"""


def tag_counts(view: View) -> dict[str, int]:
    return dict(
        view.run(
            f"""SELECT text, count(DISTINCT publication) FROM {visible(view, "tags")}
            GROUP BY text ORDER BY text COLLATE NOCASE"""
        )
    )


def joined(notes: Iterable[str]) -> str:
    """One reviewer's notes on the records of one publication."""
    return "\n\n".join(dict.fromkeys(notes))


_OWN = "reviewer = :me AND record IN (SELECT id FROM records WHERE publication = :id)"


def _own(view: View, table: str, publication: int) -> list[str]:
    return view.column(f"SELECT text FROM {table} WHERE {_OWN} ORDER BY record", id=publication)


def _replace(view: View, table: str, publication: int, texts: Iterable[str]) -> None:
    view.run(f"DELETE FROM {table} WHERE {_OWN}", id=publication)
    view.insert_many(table, 3, ((publication, view.me, text) for text in texts))
