"""What Topsift writes, it reads back the same, and it harms nothing on the way."""

import csv
import io
import re
import sqlite3
from contextlib import closing

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topsift.errors import FileError
from topsift.formats import EXPORT_SUFFIXES, read_file, values, write
from topsift.formats.formulas import SafeCsvWriter
from topsift.records import Record, Screening

AWKWARD = [
    *" \n;,\\{}\"'%$&~^_#=+-@|",
    *("and", "<i>", "&amp;", "_x000D_", "``", "--", "\\;", "ASReview_relevant"),
    *("\nER  - \n", "\nTY  - JOUR", "\n@misc{a,"),
    *("topsift_decision: include", "NA", "12", "é", "😀", "\u2028", "\x0b", "\xa0", "a\ufeff"),
]
free_text = st.lists(
    st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=4),
    max_size=5,
).map("".join)
# Reading leaves every field tidy, so records are.
line = free_text.map(values.tidy)
lines = st.lists(line.filter(bool), max_size=3)
extra_names = (
    st.sampled_from(["N1", "TY", "AN", "UR", "TI", "SP", "EP", "T1", "ZZ"])
    | st.sampled_from(["note", "title", "Title", "booktitle", "citation_key", "Cited by", "=A1"])
    | st.sampled_from(["included", "label", "asreview_time", "topsift_note", "original: title"])
)
records = st.builds(
    Record,
    **dict.fromkeys(("title", "abstract", "doi", "journal", "volume", "issue"), line),
    **dict.fromkeys(("pages", "url", "language"), line),
    **dict.fromkeys(("authors", "keywords", "publication_types"), lines),
    year=st.none() | st.integers(1500, 2199),
    pmid=st.sampled_from(["", "99000001"]),
    extra=st.dictionaries(
        extra_names,
        st.lists(free_text.map(values.tidy_lines).filter(bool), min_size=1, max_size=2),
        max_size=3,
    ),
    id=st.none(),
)
screenings = st.builds(
    Screening,
    verdict=st.sampled_from([None, "include", "exclude", "maybe"]),
    **dict.fromkeys(("reason", "note", "full_text", "full_text_reason"), free_text),
    tags=lines,
    rank=st.none() | st.integers(0, 10**6),
    score=st.none() | st.floats(allow_nan=False, allow_infinity=False),
)


def check_round_trip(path, entries):
    assert write(path, iter(entries)) == len(entries)
    reading = read_file(path)
    found = [reading.screenings.get(row, Screening()) for row in range(len(reading.records))]
    assert list(zip(reading.records, found, strict=True)) == entries, path.suffix


@settings(max_examples=60)
@given(entries=st.lists(st.tuples(records, screenings), min_size=1, max_size=3))
def test_round_trip(tmp_path_factory, entries):
    folder = tmp_path_factory.mktemp("round")
    for suffix in EXPORT_SUFFIXES:
        check_round_trip(folder / f"out{suffix}", entries)


@pytest.mark.parametrize("suffix", EXPORT_SUFFIXES)
def test_text_longer_than_a_spreadsheet_cell(tmp_path, suffix):
    long = "= word" * 8000
    record = Record("A", long, authors=["Fisk, T"] * 5000, extra={"References": [long]})
    check_round_trip(tmp_path / f"out{suffix}", [(record, Screening(note=long))])


@pytest.mark.parametrize("suffix", EXPORT_SUFFIXES)
def test_unread_records_are_marked(tmp_path, suffix):
    path = tmp_path / f"OUT{suffix.upper()}"
    write(path, [(Record("A"), Screening())])
    if suffix == ".xlsx":
        assert openpyxl.load_workbook(path).active["B2"].value == "unread"
    else:
        assert b"unread" in path.read_bytes()


def test_text_never_becomes_a_formula(tmp_path):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"]
    entries = [(Record(t, authors=[t], extra={t: [t]}), Screening(note=t)) for t in texts]
    write(tmp_path / "out.csv", entries)
    write(tmp_path / "out.xlsx", entries)
    text = (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeff")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    for rows in (csv.reader(io.StringIO(text)), sheet.values):
        assert not [cell for row in rows for cell in row if re.match(r"\s*[=+@-]", str(cell))]


def test_numbers_stay_numbers():
    text = io.StringIO()
    SafeCsvWriter(text).writerow([-0.5, "-0.5", None, 3])
    assert text.getvalue() == '-0.5,"\'-0.5",,3\r\n'


def test_text_never_becomes_a_tag(tmp_path):
    attack = "x\nER  - \nTY  - JOUR\rTI  - Forged\u2028AU  - Nobody"
    record = Record(attack, attack, [attack], extra={"N1": [attack], attack: [attack]})
    write(tmp_path / "out.ris", [(record, Screening("exclude", attack, attack, [attack]))])
    lines = (tmp_path / "out.ris").read_text(encoding="utf-8").splitlines()
    tags = [line[:2] for line in lines if re.match(r"\w\w +-", line) and line[:2] != "N1"]
    assert tags == ["TY", "TI", "AU", "AB", "ER"]


def test_bibtex_keys_are_unique(tmp_path):
    record = Record("A", authors=["Noël, M"], year=2020)
    write(tmp_path / "out.bib", [(record, Screening())] * 3)
    keys = re.findall(r"@article\{(.*),", (tmp_path / "out.bib").read_text(encoding="utf-8"))
    assert keys == ["Noel2020", "Noel2020-2", "Noel2020-3"]


@pytest.mark.parametrize("suffix", EXPORT_SUFFIXES)
def test_a_failed_export_changes_nothing(save, suffix):
    def failing():
        yield Record("A"), Screening()
        raise KeyboardInterrupt

    path = save("before", f"out{suffix}")
    with pytest.raises(KeyboardInterrupt):
        write(path, failing())
    assert path.read_text() == "before"
    assert list(path.parent.iterdir()) == [path]


def test_never_over_an_input_or_a_review(save, tmp_path):
    search = save("before", "search.ris")
    (tmp_path / "alias.ris").hardlink_to(search)
    with closing(sqlite3.connect(tmp_path / "review.csv")) as review:
        review.execute("CREATE TABLE decisions (verdict)")
    save((tmp_path / "review.csv").read_bytes(), "review.xlsx")
    (tmp_path / "folder.csv").mkdir()
    for name, cause in [
        ("search.ris", "an input"),
        ("alias.ris", "an input"),
        ("review.csv", "a review"),
        ("review.xlsx", "a review"),
        ("folder.csv", "a folder"),
        ("missing/out.csv", "does not exist"),
        ("out.doc", "must end in"),
    ]:
        with pytest.raises(FileError, match=cause):
            write(tmp_path / name, [], protected=[tmp_path / "gone.ris", search])
    assert search.read_text() == "before"
