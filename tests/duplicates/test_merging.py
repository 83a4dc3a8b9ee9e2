"""What a merged record keeps, in Python and through `topsift dedup`."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from topsift import formats
from topsift.cli import main
from topsift.duplicates import merge_records, merge_screenings, most_complete
from topsift.records import Record, Screening

SOUP = Record(title="Nettle soup for iron deficiency in adults", authors=["Quenby, O."], year=2021)
EELS = Record(title="Cracked knuckles among eel fishers", authors=["Fisk, T."], year=2019)


def test_the_record_with_the_whole_abstract_leads_and_its_gaps_are_filled():
    indexed = replace(SOUP, doi="10.5555/1", abstract="We gave…", keywords=["Iron", "Soup"], id=1)
    whole = replace(SOUP, abstract="We gave nettle soup to adults. " * 9, keywords=["iron"], id=2)
    assert most_complete([indexed, whole]) == 1
    assert most_complete([whole, whole]) == 0
    merged = merge_records([indexed, whole])
    assert merged == replace(whole, doi="10.5555/1", keywords=["iron", "Soup"])
    assert merged.id == 2
    assert (whole.doi, whole.keywords) == ("", ["iron"])


def test_a_decision_on_any_copy_survives():
    copies = [Screening(note="Check", tags=["rct"]), Screening("exclude", "Animals")]
    assert merge_screenings(copies) == Screening("exclude", "Animals", "Check", ["rct"])
    assert merge_screenings([]) == Screening()


def test_copies_that_disagree_become_a_maybe():
    merged = merge_screenings([Screening("exclude", "Animals"), Screening("include")])
    assert (merged.verdict, merged.reason) == ("maybe", "")
    assert "exclude (Animals), include" in merged.note


@pytest.fixture
def searches(tmp_path):
    first, second = tmp_path / "première.ris", tmp_path / "second search.csv"
    formats.write(first, [(SOUP, Screening()), (EELS, Screening())])
    copy = replace(SOUP, abstract="Ferritin rose.")
    formats.write(second, [(copy, Screening("include")), (replace(EELS, year=2015), Screening())])
    return [str(first), str(second)]


def test_rows_count_through_the_files(searches):
    result = json.loads(CliRunner().invoke(main, ["dedup", *searches, "--json"]).stdout)
    assert (result["groups"], result["possible"]) == ([[0, 2]], [[1, 3]])
    assert (result["read"], result["duplicates"], result["publications"]) == (4, 1, 3)


def test_out_holds_each_publication_with_its_decision(searches, tmp_path):
    out = tmp_path / "unique.ris"
    result = CliRunner().invoke(main, ["dedup", *searches, "--out", str(out)])
    assert "Cracked knuckles" in result.stdout
    reading = formats.read_file(out)
    assert [record.year for record in reading.records] == [2021, 2019, 2015]
    assert reading.records[0].abstract == "Ferritin rose."
    assert reading.screenings[0].verdict == "include"


def test_an_input_is_never_overwritten(searches):
    result = CliRunner().invoke(main, ["dedup", *searches, "--out", searches[0]])
    assert result.exit_code == 1
    assert len(formats.read(searches[0])) == 2
