"""Make invented records from the tables in phrases.toml."""

from __future__ import annotations

import re
from random import Random

from topsift.records import Record

Phrases = dict[str, list[str]]

NOTICE = "Invented for the Topsift demo. This study does not exist."
_HEADINGS = (
    ("BACKGROUND", "METHODS", "RESULTS", "CONCLUSIONS"),
    ("Objective", "Methods", "Results", "Conclusion"),
    ("Introduction", "Design", "Findings", "Interpretation"),
)
# Surnames are three syllables that no language puts together.
_SYLLABLES = (
    ("Quor", "Vel", "Thren", "Osk", "Zan", "Brul", "Ith", "Mawr", "Kez", "Yor", "Dræ", "Ulv"),
    ("a", "en", "i", "ov", "ul", "é", "ash", "or", "ü", "im"),
    ("wick", "dano", "moto", "strøm", "bele", "quist", "rath", "zny", "poul", "veth", "nagh"),
)


class _Study:
    """One study's choices, so that its title, abstract and keywords agree."""

    def __init__(self, phrases: Phrases, random: Random) -> None:
        self.phrases, self.random = phrases, random
        self.keywords: list[str] = []
        self.chosen = {
            "n": str(random.randint(60, 720)),
            "many": f"{random.randint(900, 9000):,}",
            "sites": str(random.randint(3, 14)),
            "percent": str(random.randint(68, 96)),
        }

    def __getitem__(self, slot: str) -> str:
        if slot not in self.chosen:
            phrase, _, keywords = self.random.choice(self.phrases[slot]).partition(" # ")
            self.keywords += filter(None, keywords.split("; "))
            phrase = re.sub(r"\[(.*?)]", lambda m: self.random.choice(m[1].split("|")), phrase)
            self.chosen[slot] = phrase.format_map(self)
        return self.chosen[slot]

    def abstract(self) -> str:
        if "aim" not in self.phrases:
            return ""
        parts = [self["aim"], self["methods"], *self["results"].split(" => ")]
        parts = [_capitalise(part) for part in parts]
        if self.random.random() < 0.35:
            return " ".join(parts)
        headings = self.random.choice(_HEADINGS)
        return " ".join(f"{head}: {part}" for head, part in zip(headings, parts, strict=True))


def invent(phrases: Phrases, number: int, random: Random) -> Record:
    study = _Study(phrases, random)
    title, abstract, kind = _capitalise(study["title"]), study.abstract(), study["type"]
    year, page = random.randint(2004, 2024), random.randint(1, 900)
    # As in real exports, some lack an abstract, and the newest are not indexed yet.
    has_abstract = random.random() > 0.05
    return Record(
        title=title,
        abstract=abstract if has_abstract else "",
        authors=[_author(random) for _ in range(random.randint(1, 6))],
        keywords=sorted(set(study.keywords)) if year < 2023 else [],
        year=year,
        doi=f"10.0000/invented.{year}.{number:03}",  # No registrant has this prefix.
        journal=study["journal"],
        volume=str(year - 1990),
        issue=str(random.randint(1, 12)),
        pages=f"{page}-{page + random.randint(4, 14)}",
        language="eng",
        publication_types=[kind],
        extra={"N1": [NOTICE]},
    )


def _author(random: Random) -> str:
    surname = "".join(random.choice(part) for part in _SYLLABLES)
    return f"{surname}, {random.choice('ABCDEFGHJKLMNPRSTVY')}."


def _capitalise(text: str) -> str:
    return re.sub(r"(^|[.?] )([a-z])", lambda match: match[1] + match[2].upper(), text)
