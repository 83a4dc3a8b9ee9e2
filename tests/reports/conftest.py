import pytest

from topsift.records import Record
from topsift.review import Review

SUBJECTS = ("asthma", "gout", "migraine", "eczema", "anaemia", "glaucoma", "sepsis", "scurvy")


@pytest.fixture(scope="session")
def papers():
    """Makes invented records that are plainly different publications."""

    def make(count, start=0):
        return [
            Record(
                title=f"Trial {n} of {SUBJECTS[n % 8]} care after {SUBJECTS[n // 8 % 8]}",
                authors=[f"{SUBJECTS[n % 8].title()}son{n}, A."],
                year=1950 + n % 70,
                doi=f"10.0000/invented.{n}",
            )
            for n in range(start, start + count)
        ]

    return make


@pytest.fixture
def review(tmp_path, papers):
    """Twelve publications, with ids 1 to 12, and no decisions."""
    with Review.create(tmp_path / "small é.topsift") as review:
        review.add_records(papers(12), name="first.ris", database="InventedMed")
        yield review
