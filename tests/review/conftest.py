import pytest

from tests.support.reviews import papers
from topsift import Review


@pytest.fixture
def empty(tmp_path):
    with Review.create(tmp_path / "a révision #1 100%.topsift") as review:
        yield review


@pytest.fixture
def review(empty):
    """Records 1 to 30, of which 1, 6, 11, 16, 21 and 26 are relevant."""
    empty.add_records(papers(30), "first")
    return empty


@pytest.fixture
def pair(review):
    """Two reviewers in dual mode."""
    review.team.set_members(["ana", "ben"])
    review.team.set_mode("dual")
    return review.acting_as("ana"), review.acting_as("ben")
