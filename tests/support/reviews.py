"""Small invented reviews, and ways to screen them."""

import random
from dataclasses import replace

from topsift.formats import write
from topsift.records import Record, Screening

WANTED = ["acupuncture", "needling", "migraine", "headache", "sham", "aura"]
UNWANTED = ["bridge", "concrete", "tunnel", "railway", "steel", "harbour", "cement", "girder"]


def papers(count, start=0, every=5):
    """Distinct records, of which every fifth is about acupuncture."""
    records = []
    for number in range(start, start + count):
        rng = random.Random(number)
        words = UNWANTED if number % every else WANTED
        own = ["".join(rng.choices("bcdfgklmnprstaeiou", k=8)) for _ in range(5)]
        records.append(
            Record(
                title=f"{words[0].title()} {' '.join(own[:4])}",
                abstract=" ".join(rng.choices(words, k=12) + own),
                authors=[f"{own[4].title()}, A."],
                year=1990 + number % 30,
                journal="Invented Studies",
                doi=f"10.5555/{number}",
            )
        )
    return records


def bare_copy(record):
    """The same publication as a poorer database gives it."""
    return replace(record, abstract="", keywords=["From elsewhere"], id=None)


def truth(record):
    return "include" if record.title.startswith("Acupuncture") else "exclude"


def screen(review, count=None):
    """Decide what is served, truthfully, and return the records."""
    served = []
    while len(served) != count and (record := review.next()):
        review.decide(record.id, truth(record))
        served.append(record)
    return served


def saved(path, records):
    write(path, ((record, Screening()) for record in records))
    return path


def counts(review):
    status = review.status()
    return status.included, status.excluded, status.maybe, status.unscreened


def ids(page):
    return [entry.id for entry in page.entries]
