"""Files that databases and screening tools wrote, against their manifests."""

import csv
import re
from pathlib import Path

import pytest

from topsift.formats import EXPORT_SUFFIXES, read, read_file, read_labelled, write
from topsift.records import Screening


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


FIRST_RECORDS = {row["file"]: row for row in rows(Path(__file__).with_name("first_records.csv"))}


def manifest(folder):
    return {row["file"]: row for row in rows(folder / "manifest.csv")}


def check_manifest(records, expected):
    assert len(records) == int(expected["records"]), expected["file"]
    assert sum(bool(r.abstract) for r in records) == int(expected["with_abstract"])
    assert records[0].title == expected["first_title"]


def test_every_export_is_checked(data):
    assert manifest(data / "exports").keys() == FIRST_RECORDS.keys()


@pytest.mark.parametrize("name", FIRST_RECORDS)
def test_export(data, name, tmp_path):
    reading = read_file(data / "exports" / name)
    check_manifest(reading.records, manifest(data / "exports")[name])
    # Scopus once wrote rows with one cell more than the header.
    assert bool(reading.problems) == (name == "scopus_no_abstract_placeholder.csv")
    first, expected = reading.records[0], FIRST_RECORDS[name]
    assert "".join(first.authors[:1]) == expected["first_author"]
    assert len(first.authors) == int(expected["authors"])
    assert len(first.keywords) == int(expected["keywords"])
    assert (first.year, first.doi) == (int(expected["year"]), expected["doi"])
    for record in reading.records:
        assert record.title
        assert record.year
        assert re.fullmatch(r"(10\.\d+/\S+)?", record.doi)

    sample = [
        (r, reading.screenings.get(row, Screening())) for row, r in enumerate(reading.records)
    ]
    for suffix in EXPORT_SUFFIXES:
        write(tmp_path / f"out{suffix}", sample[:10])
        assert read(tmp_path / f"out{suffix}") == reading.records[:10], suffix


@pytest.mark.parametrize(
    "names",
    [
        "embase_com_2024.ris embase.csv embase.xlsx zotero.ris rayyan.ris rayyan.csv endnote.ris "
        "covidence.ris",
        "scopus.ris scopus.csv asreview3_export.ris asreview3_export.csv asreview3_export.xlsx",
        "wos_plaintext.txt wos_tab_utf8.txt",
        "lens.csv lens_resaved.xlsx",
        "zotero_endnote.xml mendeley_endnote.xml",
    ],
)
def test_one_search_reads_alike_in_every_format(data, names):
    first, *others = (
        {r.doi: (r.year, len(r.authors)) for r in read(data / "exports" / name) if r.doi}
        for name in names.split()
    )
    for other in others:
        shared = first.keys() & other.keys()
        assert len(shared) >= 0.8 * len(first)
        assert {doi: other[doi] for doi in shared} == {doi: first[doi] for doi in shared}


def test_tricky_files(data, tmp_path):
    for name, expected in manifest(data / "tricky").items():
        records = read(data / "tricky" / name)
        check_manifest(records, expected)
        for suffix in EXPORT_SUFFIXES:
            out = tmp_path / f"out{suffix}"
            assert write(out, [(record, Screening()) for record in records]) == len(records)
            assert read(out) == records
            assert suffix == ".xlsx" or not re.search(rb"\b(nan|None)\b", out.read_bytes())


def test_what_must_hold_of_tricky_files(data):
    def tricky(name):
        return read(data / "tricky" / name)

    assert all(r.title and r.abstract and r.authors for r in tricky("mixed_tag_dialects.ris"))
    assert "example.org" not in repr(tricky("ovid_numbers_and_link_lines.ris"))
    assert tricky("per_record_preamble.ris")[1].authors == ["Tarrow, B"]
    assert tricky("wrapped_line_starts_with_ER.ris")[0].abstract.endswith("final outcome.")
    (single,) = tricky("single_medline_record.txt")
    assert (single.journal, single.authors) == ("Journal of Invented Sleep", ["Velloway, Imre"])
    assert "85,5 dB – above" in tricky("semicolon_cp1252.csv")[0].abstract
    assert [r.year for r in tricky("stray_quotes.csv")] == [2017, 2018, 2019]
    assert tricky("control_characters.ris")[0].abstract.endswith("a third within eight weeks.")
    assert {r.doi for r in tricky("doi_spellings.ris")} == {"10.5555/net.2021.7"}
    assert len({r.doi for r in tricky("companion_papers.ris")}) == 2


def test_notes_and_authors_survive_labelling(data, tmp_path):
    out = tmp_path / "out.ris"
    write(out, [(r, Screening("include")) for r in read(data / "tricky/notes_round_trip.ris")])
    for text in ("First remark", "second line of", "closing line of", "N1  - Separate remark"):
        assert text in out.read_text(encoding="utf-8")

    first = read(data / "tricky/A1_authors_round_trip.ris")[0]
    write(tmp_path / "out.csv", [(first, Screening())])
    write(out, [(record, Screening()) for record in read(tmp_path / "out.csv")])
    authors = re.findall(r"^A[U1]  - (.*)", out.read_text(encoding="utf-8"), re.MULTILINE)
    assert authors == ["O'Darragh, Nessa", "Pellwick, Joren T."]


def verdicts(reading):
    return sorted(screening.verdict for screening in reading.screenings.values())


@pytest.mark.parametrize("suffix", [".ris", ".csv", ".xlsx"])
def test_asreview_exports(data, suffix):
    reading = read_file(data / "exports" / f"asreview3_export{suffix}")
    assert verdicts(reading) == ["exclude", "exclude", "include", "include"]
    assert reading.screenings[0].note == "check the full text"


@pytest.mark.parametrize("suffix", [".ris", ".csv"])
def test_rayyan_exports(data, suffix):
    reading = read_file(data / "exports" / f"rayyan{suffix}")
    assert verdicts(reading) == ["exclude", "exclude", "include", "include", "maybe", "maybe"]


def test_asreview_project_agrees_with_its_export(data):
    project, export = (
        read_file(data / f"asreview/project_v3.{end}") for end in ("asreview", "csv")
    )
    assert (len(project.records), project.problems) == (327, [])
    assert verdicts(project) == ["exclude"] * 10 + ["include"] * 20
    assert 57 not in project.screenings
    assert project.screenings[17].tags == ["design/rct"]
    assert project.screenings[37].note.endswith('"n=42"; café')
    by_pmid = [
        {reading.records[row].pmid: screening for row, screening in reading.screenings.items()}
        for reading in (project, export)
    ]
    assert by_pmid[0] == by_pmid[1]


def test_labelled_review(data):
    records, truth = read_labelled(data / "reviews/Cohen_ADHD.csv.gz")
    assert len(records) == len(truth) == 851
    assert 0 < sum(truth) < 200
    assert "Humans" in records[1].keywords
