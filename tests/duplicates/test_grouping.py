"""Chains, later searches, crowds of look-alikes, and the searches with known duplicates."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topsift
from benchmarks.duplicates import run_topsift, true_groups
from topsift.duplicates import find_duplicates
from topsift.duplicates.candidates import candidate_pairs
from topsift.duplicates.citation import Citation
from topsift.records import Record

BARE = Record(title="Nettle soup for iron deficiency in adults", authors=["Quenby, O."], year=2021)
FIRST = replace(BARE, doi="10.5555/1", journal="Marsh Med", volume="3", pages="10-19")
SECOND = replace(FIRST, doi="10.5555/2", pages="40-49")


def test_a_bare_record_does_not_bridge_two_papers():
    found = find_duplicates([FIRST, BARE, SECOND, replace(SECOND, doi="")])
    assert found.groups == [[0, 1], [2, 3]]
    assert found.possible == [(0, 2)]


def test_an_untitled_record_does_not_bridge_two_parts():
    parts = [replace(FIRST, title=f"{BARE.title}, part {n}") for n in ("I", "II")]
    assert find_duplicates([parts[0], replace(FIRST, title=""), parts[1]]).groups == [[0, 1]]


def test_known_publications_are_never_joined_to_each_other():
    assert find_duplicates([FIRST, FIRST], known=2) == find_duplicates([])
    found = find_duplicates([FIRST, FIRST, FIRST], known=2)
    assert (found.groups, found.possible) == ([[0, 2]], [(0, 1)])


def surname(number):
    return "".join("bdfgklmnpr"[int(digit)] + "aiu"[int(digit) % 3] for digit in f"{number:04}")


CROWDS = {
    "copies": lambda n: FIRST,
    "editorials": lambda n: Record("Editorial", year=2000, volume=str(n + 1), doi=f"10.5555/{n}"),
    "one title": lambda n: replace(FIRST, doi=f"10.5555/{n}", pages=f"{10 * n + 2}-{10 * n + 9}"),
    "one doi": lambda n: replace(FIRST, title=f"Abstract {n}: soup", pages=f"S{n + 1}"),
}


@pytest.mark.parametrize("crowd", CROWDS)
def test_work_and_questions_stay_linear_in_a_crowd(crowd):
    size = 600
    records = [replace(CROWDS[crowd](n)) for n in range(size)] * 2
    assert len(list(candidate_pairs([Citation(r) for r in records], 0))) < 8 * len(records)
    found = find_duplicates(records)
    twins = [[row, row + size] for row in range(size)]
    assert found.groups == ([list(range(2 * size))] if crowd == "copies" else twins)
    assert len(found.possible) < 2 * size


def test_many_spellings_of_one_paper_make_one_group():
    records = [replace(FIRST, url=f"https://example.org/{n}") for n in range(200)]
    assert find_duplicates(records).groups == [list(range(200))]


lookalikes = st.builds(
    Record,
    title=st.sampled_from(["", "Editorial", BARE.title, f"{BARE.title}: a trial"]),
    authors=st.sampled_from([[], ["Quenby, O."], ["Fisk, T."]]),
    year=st.sampled_from([None, 2020, 2021]),
    doi=st.sampled_from(["", "10.5555/1", "10.5555/2"]),
    pmid=st.sampled_from(["", "", "1", "2"]),
    volume=st.sampled_from(["", "3"]),
    pages=st.sampled_from(["", "10-19", "40"]),
)


@settings(max_examples=150)
@given(st.lists(lookalikes, max_size=12), st.integers(0, 4))
def test_groups_are_disjoint_and_free_of_conflicts(records, known):
    found = find_duplicates(records, known=known)
    rows = [row for group in found.groups for row in group]
    assert len(rows) == len(set(rows))
    for group in found.groups:
        assert group == sorted(group) and group[1] >= known
        for a, b in combinations((records[row] for row in group), 2):
            assert len({a.doi, b.doi} - {""}) < 2 and len({a.pmid, b.pmid} - {""}) < 2
    followers = {row for group in found.groups for row in group[1:]}
    assert all(a < b and not {a, b} & followers for a, b in found.possible)


text = st.text(max_size=30) | st.sampled_from(["9" * 5000, "²-³", "[" * 5000, "&#99999999999;"])


@given(
    st.builds(Record, text, text, st.lists(text, max_size=2), doi=text, volume=text, pages=text),
    text,
)
def test_any_text_is_safe(record, other):
    pair = [replace(record, pmid="1"), replace(record, title=other, issue=other, pmid="1")]
    found = find_duplicates(pair)
    assert found.groups == [[0, 1]] or found.possible == [(0, 1)]


def test_tricky_files(data):
    companions = topsift.read(data / "tricky" / "companion_papers.ris")
    assert find_duplicates(companions).groups == []
    spellings = topsift.read(data / "tricky" / "doi_spellings.ris")
    assert find_duplicates(spellings).groups == [[0, 1, 2]]


def test_searches_with_known_duplicates(data):
    pooled = Counter()
    for path in (data / "duplicates").glob("*.csv.gz"):
        pooled.update(run_topsift(path, true_groups(path)))
    assert pooled["found"] >= 0.99 * pooled["duplicates"] > 0
    assert pooled["found"] + pooled["confirmed"] >= 0.997 * pooled["duplicates"]
    assert pooled["false"] <= pooled["records"] / 10_000
    assert pooled["pairs"] <= pooled["records"] / 50
