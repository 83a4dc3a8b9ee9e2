"""Publications with all that one reviewer may know about them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from topsift.review.log import consensus, notes, standings
from topsift.review.results import Entry, Standing, Vote
from topsift.review.stages import ABSTRACT, FULL_TEXT
from topsift.review.storage import catalogue
from topsift.review.storage.view import IDS, View


def load(view: View, ids: Sequence[int]) -> list[Entry]:
    """The entries of these publications, in this order."""
    found = {
        n: Entry(id=n, record=record, copies=0)
        for n, record in zip(ids, catalogue.merged(view.db, ids), strict=True)
    }
    names = dict(view.run("SELECT id, name FROM reviewers"))
    _add_standings(view, ABSTRACT, found, names)
    sent = {
        n: Standing()
        for n, entry in found.items()
        if entry.state == "settled" and entry.verdict != "exclude"
    }
    _add_standings(view, FULL_TEXT, sent, names)
    for n, standing in sent.items():
        found[n].full_text = standing
    _add_notes(view, found, names)
    for n, search, study, held_back in view.run(
        f"""SELECT publication, searches.name,
            (SELECT name FROM study_reports WHERE record = r.id),
            EXISTS (SELECT 1 FROM held_back WHERE record = r.id AND reviewer = :me)
        FROM records AS r JOIN searches ON searches.id = search
        WHERE publication IN {IDS} ORDER BY r.id""",
        ids=ids,
    ):
        entry = found[n]
        entry.copies += 1
        entry.study = entry.study or study or ""
        entry.held_back |= bool(held_back)
        if search not in entry.searches:
            entry.searches.append(search)
    return [found[n] for n in ids]


def _add_standings(
    view: View, stage: str, found: Mapping[int, Standing], names: Mapping[int, str]
) -> None:
    rows = view.run(
        f"""SELECT publication, state, verdict, reason FROM standings
        WHERE stage = :stage AND publication IN {IDS} AND +state != 'unscreened'""",
        stage=stage,
        ids=found,
    ).fetchall()
    logs = standings.logs(view, stage, [row[0] for row in rows])
    for n, state, verdict, reason in rows:
        standing, votes = found[n], consensus.votes(logs[n])
        own = votes.get(view.me, [])
        standing.state, standing.verdict, standing.reason = state, verdict, reason
        if own:
            standing.mine = consensus.shared_verdict(own) or "maybe"
            if state == "waiting":
                standing.verdict, standing.reason = standing.mine, own[-1].reason
        if state == "waiting" and stage in view.blind:
            votes = {view.me: own}
        standing.votes = [
            Vote(names[vote.reviewer], vote.verdict, vote.reason, vote.record)
            for group in votes.values()
            for vote in group
        ]


def _add_notes(view: View, found: Mapping[int, Entry], names: Mapping[int, str]) -> None:
    said = "SELECT publication, reviewer, text FROM {} WHERE publication IN " + IDS
    written: dict[tuple[int, int], list[str]] = {}
    for n, reviewer, text in view.run(said.format(notes.visible(view, "notes")), ids=found):
        written.setdefault((n, reviewer), []).append(text)
    for (n, reviewer), texts in written.items():
        found[n].notes[names[reviewer]] = notes.joined(texts)
        if reviewer == view.me:
            found[n].note = notes.joined(texts)
    for n, reviewer, tag in view.run(said.format(notes.visible(view, "tags")), ids=found):
        entry = found[n]
        entry.tags = sorted({*entry.tags, tag})
        if reviewer == view.me:
            entry.my_tags = sorted({*entry.my_tags, tag})
