"""Which pairs merge, which go to a person, and which stay apart."""

from dataclasses import replace

import pytest

from topsift.duplicates import find_duplicates
from topsift.records import Record

SOUP = (
    "We gave nettle soup or plain broth to 212 adults with low ferritin for twelve weeks. Ferritin "
    "rose modestly with soup, and haemoglobin did not change. Nobody withdrew because of stings."
)
EELS = (
    "Eel fishers on the Harrowmere were examined each winter from 1998 to 2011. Cracked knuckles "
    "were common among those who worked without gloves, but healed by May in all except four men."
)
BARE = Record(
    title="Nettle soup for iron deficiency in adults",
    authors=["Quenby, Orla", "Müller, Tobiah"],
    year=2021,
)
PAPER = replace(
    BARE, journal="Annals of Invented Medicine", volume="12", issue="3", pages="101-108"
)
POSTER = replace(PAPER, issue="Suppl 1", pages="S14", doi="10.5555/aim.suppl1")


def outcome(a, b):
    results = set()
    for records in ([a, b], [b, a]):
        found = find_duplicates(records)
        results.add("merged" if found.groups else "doubtful" if found.possible else "apart")
    (result,) = results
    return result


@pytest.mark.parametrize(
    "changes",
    [
        {"title": "NETTLE SOUP FOR IRON-DEFICIENCY IN ADULTS."},
        {"title": "[Nettle soup for iron deficiency in adults]. [German]"},
        {"title": "Nettle soup for iron deficiency in adults. [Review] [52 refs]"},
        {"title": "<i>Nettle</i> soup for iron deficiensy in adults"},
        {"title": "Nettle soup for iron deficiency in adults: a randomised trial"},
        {"title": "[Treating low ferritin with a broth of stinging herbs]"},
        {"title": ""},
        {"authors": ["Quenby O", "Mueller T"]},
        {"authors": ["Orla Quenby"]},
        {"authors": []},
        {"journal": "Ann Invent Med", "pages": "101-8"},
        {"pages": "Suppl-8"},
        {"year": 2020},
        {"volume": "", "issue": "", "pages": ""},
        {"volume": "12 (3) (no pagination)", "issue": "e101", "pages": ""},
    ],
    ids=str,
)
def test_another_databases_copy_merges(changes):
    assert outcome(PAPER, replace(PAPER, **changes)) == "merged"


@pytest.mark.parametrize(
    "title",
    [
        "Nettle soup and iron status",
        "Крапивный суп при дефиците железа",
        "荨麻汤治疗成人缺铁的随机对照试验",
    ],
)
def test_specific_title_authors_and_year_are_enough_in_any_script(title):
    record = replace(BARE, title=title)
    assert outcome(record, replace(record, title=title.upper() + ".")) == "merged"


def test_title_and_abstract_are_enough_but_a_title_alone_is_not():
    record = Record(title=BARE.title, abstract=SOUP)
    assert outcome(record, replace(record, abstract=SOUP + " Copyright 2021.")) == "merged"
    assert outcome(record, replace(record, abstract="")) == "doubtful"
    assert outcome(record, replace(record, abstract=EELS)) == "doubtful"
    assert outcome(record, Record(title="Nettle soup for iron deficiency in rats")) == "apart"


def test_online_first_merges_with_print_through_its_doi():
    printed = replace(PAPER, doi="https://doi.org/10.5555/AIM%281%29")
    online = replace(PAPER, doi="10.5555/aim(1)", year=2019, volume="", issue="", pages="1-8")
    assert outcome(printed, online) == "merged"


def test_a_second_doi_merges_only_if_it_is_not_a_neighbours():
    paper = replace(PAPER, doi="10.5555/aim.2021.101")
    assert outcome(paper, replace(paper, doi="10.7777/3434652")) == "merged"
    assert outcome(paper, replace(paper, doi="10.5555/aim.2021.102")) == "doubtful"
    assert outcome(paper, replace(BARE, doi="10.7777/3434652")) == "doubtful"


@pytest.mark.parametrize("base", [BARE, PAPER, POSTER], ids=["bare", "paper", "poster"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("{}. Part I", "{}. Part II"),
        ("{}. Part 1: methods", "{}. Part 2: results"),
        ("{} [Part 1]", "{} [Part 2]"),
        ("{}: study A", "{}: study B"),
        ("{}: 2019 update", "{}: 2020 update"),
        ("{}", "Erratum: {}"),
        ("{}", "Correction to: {}"),
        ("{}", "{} (vol 12, pg 101, 2021)"),
        ("{}", "{} - Reply"),
        ("{}", "Re: {}"),
        ("{}", "Comment on {}"),
        ("{}", "Retraction notice to {}"),
        ("Comment on {}", "Reply to comment on {}"),
    ],
)
def test_companions_never_merge_whatever_else_agrees(base, first, second):
    a, b = (replace(base, title=title.format(base.title)) for title in (first, second))
    assert outcome(a, b) != "merged"


@pytest.mark.parametrize("base", [BARE, POSTER], ids=["bare", "poster"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("adults", "adolescents"),
        ("men", "women"),
        ("male rats", "female rats"),
        ("hypothyroidism", "hyperthyroidism"),
        ("IL6 carriers", "IL8 carriers"),
        ("HER2+ cancer", "HER2- cancer"),
        ("Gambia", "Zambia"),
        ("adults", "adults: results after five years"),
    ],
)
def test_sister_studies_stay_apart_even_on_one_page_under_one_doi(base, first, second):
    a, b = (replace(base, title=f"Nettle soup for iron deficiency in {x}") for x in (first, second))
    assert outcome(a, b) != "merged"


@pytest.mark.parametrize("title", ["Editorial", "Letter to the editor", "Authors' reply", ""])
def test_generic_titles_need_more_than_authors_and_year(title):
    record = replace(BARE, title=title, journal=PAPER.journal)
    assert outcome(record, replace(record)) != "merged"
    column = replace(PAPER, title=title, pages="1-3")
    assert outcome(column, replace(column, issue="4")) == "apart"
    assert outcome(column, replace(column, volume="13", year=2022)) == "apart"
    assert outcome(column, replace(column)) == "merged"


def test_a_letter_and_its_answer_share_title_page_and_doi():
    letter = replace(PAPER, pages="945", doi="10.5555/letters")
    assert outcome(letter, replace(letter, authors=["Dunmarrow, Edda"])) == "doubtful"


def test_abstracts_under_one_doi_stay_apart():
    poster = replace(POSTER, abstract=SOUP)
    other = replace(poster, title="Cracked knuckles among eel fishers", abstract=EELS)
    assert outcome(poster, other) != "merged"
    assert outcome(poster, replace(other, pages="S15")) == "apart"
    whole = {"pages": "S1-S20"}
    assert outcome(replace(poster, **whole), replace(other, **whole)) != "merged"


def test_a_conference_abstract_is_not_its_paper():
    talk = replace(PAPER, journal="Marsh Medicine", volume="7", issue="", pages="A40")
    assert outcome(PAPER, talk) == "apart"
    assert outcome(PAPER, replace(POSTER, doi="")) == "doubtful"


def test_versions_of_a_living_review_go_to_a_person():
    first = replace(BARE, journal="Living Reviews", doi="10.5555/cd001.pub2", abstract=SOUP)
    assert outcome(first, replace(first, doi="10.5555/cd001.pub3", year=2024)) == "doubtful"


def test_pubmed_ids_decide_both_ways():
    paper = replace(PAPER, pmid="123")
    assert outcome(paper, replace(paper, pmid="124")) == "doubtful"
    assert outcome(paper, Record(pmid="123")) == "merged"
