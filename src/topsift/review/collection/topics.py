"""The map of the search's topics, and how far screening has come in each."""

from __future__ import annotations

import json
from dataclasses import dataclass

from topsift.review.handle import Part
from topsift.review.results import Report, ignore
from topsift.review.storage import catalogue
from topsift.review.storage.view import View

# Stands in `topic_members` for no record, to tell a map without topics from no map.
_BUILT = (0, -1)


@dataclass(frozen=True)
class Topic:
    id: int
    label: str
    terms: list[str]
    x: float
    y: float
    radius: float
    publications: int
    screened: int
    included: int


class Topics(Part):
    @property
    def built(self) -> bool:
        """False until `build` has run, and again after an import."""
        with self._reading() as view:
            return bool(view.value("SELECT EXISTS (SELECT 1 FROM topic_members)"))

    def build(self, progress: Report | None = None) -> None:
        from topsift.features.topic_map import map_topics

        report = progress or ignore
        with self._handle.file.mapping_topics:
            while not self.built:
                with self._reading() as view:
                    corpus = view.value("SELECT corpus FROM review")
                    ids = catalogue.publication_ids(view.db)
                    found = map_topics(
                        catalogue.stream(view.db, ids),
                        total=len(ids),
                        progress=lambda done, total: report(done, total, "Finding topics"),
                    )
                    main = dict(zip(ids, found.main.tolist(), strict=True))
                    members = view.run("SELECT id, publication FROM records").fetchall()
                with self._writing() as view:
                    if view.value("SELECT corpus FROM review") != corpus:
                        continue
                    forget(view)
                    rows = [
                        (t.number, t.name, json.dumps(t.terms), *map(float, (t.x, t.y, t.radius)))
                        for t in found.topics
                    ]
                    view.insert_many("topics", 6, rows)
                    # Copies get a topic too, in case they are unmerged.
                    assigned = ((record, main[publication]) for record, publication in members)
                    view.insert_many("topic_members", 2, [_BUILT, *assigned])

    def all(self) -> list[Topic]:
        with self._reading() as view:
            counts = {
                row[0]: row[1:]
                for row in view.run(
                    """SELECT topic, count(*), count(verdict), sum(verdict IS 'include')
                    FROM topic_members JOIN publications ON id = record
                    LEFT JOIN standings ON stage = 'abstract' AND publication = id GROUP BY topic"""
                )
            }
            return [
                Topic(n, label, json.loads(terms), *place, *counts.get(n, (0, 0, 0)))
                for n, label, terms, *place in view.run("SELECT * FROM topics")
            ]


def forget(view: View) -> None:
    view.run("DELETE FROM topics")
    view.run("DELETE FROM topic_members")
