"""Searches of any size, grown from real text.

Each record splices half-sentences of real records from one review, so no two are alike, and swaps
in coined words from an endless Zipf distribution, so the vocabulary keeps growing as a real one
does. About 2% are relevant, 12% are another database's copy of an earlier record, and some are
editorials or conference abstracts under one DOI.
"""

import csv
import gzip
import random
from collections import deque

TOPIC = "van_de_Schoot_2017"
RELEVANT_DOI = "10.5556/"
COLUMNS = ["title", "abstract", "authors", "keywords", "year", "journal", "volume", "issue"]
COLUMNS += ["pages", "doi", "label"]
SYLLABLES = [start + vowel for start in "bcdfghklmnprstvz" for vowel in "aeiou"]
FIELDS = ["Medicine", "Research", "Psychiatry", "Surgery", "Nursing", "Letters", "Health"]


def grow(data, size, seed=0):
    """Yield `size` rows of COLUMNS. A smaller search is the start of a larger one."""
    rng = random.Random(seed)
    relevant, near, others = _sources(data)
    recent = deque(maxlen=20_000)
    for number in range(size):
        draw = rng.random()
        if draw < 0.12 and recent:
            yield _copy(rng.choice(recent), rng)
            continue
        if draw > 0.977:
            sources = [*rng.sample(relevant, 2), rng.choice(near)]
        else:
            sources = rng.sample(near if draw < 0.35 else rng.choice(others), 3)
        row = _record(sources, number, draw > 0.977, rng)
        recent.append(row)
        yield row


def _sources(data):
    """The topic's relevant records, its other records, and each other review's records."""
    csv.field_size_limit(2**30)
    reviews = {}
    for path in sorted((data / "reviews").glob("*.csv.gz")):
        if not path.name.startswith("MT_"):  # translations
            with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
                rows = [row for row in csv.DictReader(file) if len(row["abstract"]) > 300]
            reviews[path.name.removesuffix(".csv.gz")] = rows
    topic = reviews.pop(TOPIC)
    relevant, near = ([row for row in topic if row["label"] == label] for label in "10")
    # A review is drawn in proportion to its size.
    return relevant, near, [rows for rows in reviews.values() for _ in range(len(rows) // 200)]


def _record(sources, number, relevant, rng):
    first, second, _ = sources
    spare = [sentence for source in sources[1:] for sentence in source["abstract"].split(". ")]
    sentences = first["abstract"].split(". ")[:20]
    abstract = ". ".join(_splice(sentence, rng.choice(spare), rng) for sentence in sentences)
    year, page = rng.randint(1985, 2025), rng.randint(1, 2000)
    journal = _zipf(rng, 0.25)
    row = {
        "title": _splice(first["title"], second["title"], rng),
        "abstract": abstract if rng.random() < 0.92 else "",
        "authors": "; ".join(_author(rng) for _ in range(rng.randint(1, 9))),
        "keywords": first.get("keywords", ""),
        "year": year,
        "journal": f"Journal of {_coin(journal).title()}l {FIELDS[journal % len(FIELDS)]}",
        "volume": year - 1984 + journal % 90,
        "issue": rng.randint(1, 12),
        "pages": f"{page}-{page + rng.randint(1, 14)}",
        "doi": f"{RELEVANT_DOI if relevant else '10.5555/'}grown.{number}",
        "label": int(relevant),
    }
    kind = 1 if relevant else rng.random()
    if kind < 0.005:
        row |= {"title": "Editorial", "abstract": ""}
    elif kind < 0.025:
        row |= {
            "issue": "Suppl 1",
            "pages": f"S{page}",
            "doi": f"10.5555/meeting.{number // 10**5}",
        }
    return row


def _splice(start, end, rng):
    start, end = start.split(), end.split()
    words = [*start[: (len(start) + 1) // 2], *end[len(end) // 2 :]]
    words.insert(rng.randrange(len(words) + 1), _coin(_zipf(rng, 0.2)) + "n")
    return " ".join(words)


def _copy(row, rng):
    changes = [
        {"title": row["title"].upper()},
        {"title": row["title"] + ". [Review]"},
        {"journal": row["journal"].replace("Journal of", "J")},
        {"authors": row["authors"].replace(",", "").replace(".", "")},
        {"abstract": ""},
        {"keywords": ""},
        {"doi": row["doi"] if row["label"] else ""},
    ]
    for change in rng.sample(changes, 3):
        row = row | change
    return row


def _author(rng):
    return f"{_coin(rng.randrange(10**6)).title()}, {rng.choice('ABCDEFGHJKLMNPRST')}."


def _zipf(rng, tail):
    return int(rng.paretovariate(tail)) % 10**12


def _coin(number):
    number += len(SYLLABLES) ** 2
    word = ""
    while number:
        number, digit = divmod(number, len(SYLLABLES))
        word += SYLLABLES[digit]
    return word
