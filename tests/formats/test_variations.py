"""A file reads the same however people and programs have saved it."""

import csv
import datetime
import gzip
import io
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.support.formats import ABSTRACTS, KEYWORDS, SAMPLES, TITLES
from topsift.errors import FileError
from topsift.formats import NoTitleColumnError, authors, latex, values


def zipped(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/articles.txt", text)
        archive.writestr("export/customizations_log.csv", "created_at,key")
    return packed.getvalue()


SAVED = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without bom": lambda text: text.encode("utf-16-le"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": zipped,
}


def check(reading, copies=1):
    assert [r.title for r in reading.records] == TITLES * copies
    assert [r.abstract for r in reading.records] == ABSTRACTS * copies
    first = reading.records[0]
    assert first.authors == ["Brändel, Søren", "Noël, Maé"]
    assert (first.year, first.doi, first.keywords) == (2021, "10.5555/noise.7", KEYWORDS)
    assert reading.problems == []


@pytest.mark.parametrize("format", SAMPLES)
def test_however_it_is_saved(load, format):
    for how, encode in SAVED.items():
        reading = load(encode(SAMPLES[format]))
        assert reading.format == format, how
        check(reading)


@pytest.mark.parametrize("format", SAMPLES)
def test_exports_joined_end_to_end(load, format):
    check(load(SAMPLES[format].encode("utf-8-sig") * 2), copies=2)


@pytest.mark.parametrize("gap", ["", " ", ",", ", ", "\ufeff"])
def test_bibtex_entries_on_one_line_stay_apart(load, gap):
    reading = load(gap.join(f"@misc{{key,\ntitle={{{title}}}\n}}" for title in "ABC"))
    assert ([record.title for record in reading.records], reading.problems) == (list("ABC"), [])


HEADER, *BODY = csv.reader(io.StringIO(SAMPLES["CSV"]))
TABLES = {
    "capitals": [[f" {name.upper()} " for name in HEADER], *BODY],
    "title rows": [["Title"], ["Search of 3 May, all years"], [], HEADER, *BODY],
    "empty rows": [[""] * 6, HEADER, [], BODY[0], [" "] * 6, BODY[1], [""] * 6],
    "empty column": [["", *row] for row in (HEADER, *BODY)],
    "wrapped heading": [["Seen\nby", *HEADER], *(["", *row] for row in BODY)],
    "german": [["Titel", "Zusammenfassung", "Autoren", "Jahr", "DOI", "Schlagwörter"], *BODY],
    "field per row": [
        ["TITLE", TITLES[0]],
        ["AUTHOR NAMES", "Brändel, Søren", "Noël, Maé"],
        ["PUBLICATION YEAR", "2021"],
        ["ABSTRACT", ABSTRACTS[0]],
        ["AUTHOR KEYWORDS", *KEYWORDS],
        ["DOI", "10.5555/noise.7"],
        [],
        ["TITLE", TITLES[1]],
    ],
}


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("layout", TABLES)
def test_table_layouts(load, layout):
    for delimiter in ",;\t|":
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(TABLES[layout])
        check(load(text.getvalue()))
        check(load(f"sep={delimiter}\n{text.getvalue()}"))
    check(load(workbook([["Read me first"]], TABLES[layout])))


def test_workbook_values_and_other_sheets(load):
    rows = [["Title", "Date", "Volume", "PMID"], [1984, datetime.date(2020, 3, 1), 12.0, 99000001]]
    reading = load(workbook(rows, [["Title"], ["Another"]]))
    (record,) = reading.records
    assert (record.title, record.year, record.volume) == ("1984", 2020, "12")
    assert record.pmid == "99000001"
    assert "Sheet2" in reading.problems[0].cause


def test_workbook_cells_of_every_kind(load):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.epoch = CALENDAR_MAC_1904
    styled = CellRichText("Eels ", TextBlock(InlineFont(i=True), "in vivo"))
    book.active.append(["Title", "Seen", None, "Share", "Keep", "Failed", "Days"])
    book.active["AB1"], book.active["AB4"] = "Far", "away"
    cells = [styled, datetime.datetime(2020, 3, 1, 9, 30), None, 0.25, False, "#REF!", 3]
    for column, value in enumerate(cells, 1):
        book.active.cell(4, column, value)
    book.active["G4"].number_format = '0 "days"'
    book.save(saved)
    (record,) = load(saved.getvalue()).records
    assert record.title == "Eels in vivo"
    assert record.extra == {
        "Seen": ["2020-03-01 09:30:00"], "Share": ["0.25"], "Keep": ["False"],
        "Failed": ["#REF!"], "Days": ["3"], "Far": ["away"],
    }  # fmt: skip


def test_workbook_with_prefixes_and_without_cell_addresses(load):
    rows = "".join(
        f'<x:row><x:c/><x:c t="inlineStr"><x:is><x:t>{text}</x:t>'
        "<x:rPh><x:t>ウナギ</x:t></x:rPh></x:is></x:c></x:row>"
        for text in ("Title", "Eels")
    )
    sheet = f'<x:worksheet xmlns:x="urn:any"><x:sheetData>{rows}</x:sheetData></x:worksheet>'
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook())) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            new.writestr(name, sheet if name.endswith("sheet1.xml") else old.read(name))
    assert [record.title for record in load(packed.getvalue()).records] == ["Eels"]


def test_quotes_in_an_unquoted_table_swallow_no_row(load):
    records = load('title\tyear\n"Eels\t2020\nMoss\t2021\nA 5"\t2022\n').records
    assert [record.title for record in records] == ['"Eels', "Moss", 'A 5"']


def test_one_column_keeps_its_commas(load):
    assert load("title\nEels, mud and moss\n").records[0].title == "Eels, mud and moss"


def test_unknown_columns_can_be_mapped(load):
    text = "Naam;Tekst;Plank\nEels, mud;They swim, fast.;4\n"
    with pytest.raises(NoTitleColumnError, match='line 1: no title column among "Naam"') as error:
        load(text)
    assert error.value.columns == ["Naam", "Tekst", "Plank"]
    (record,) = load(text, columns={"title": "naam", "abstract": "Tekst"}).records
    assert (record.title, record.abstract) == ("Eels, mud", "They swim, fast.")
    assert record.extra == {"Plank": ["4"]}
    with pytest.raises(FileError, match='no column "Kop"'):
        load(text, columns={"title": "Kop"})


def test_one_damaged_character_spoils_no_other(load):
    reading = load(("title\n" + "Crème brûlée\n" * 500).encode() + b"Cut \xc3 short\n")
    assert reading.records[0].title == "Crème brûlée"
    assert [problem.line for problem in reading.problems] == [502]


def test_a_late_accent_decides_the_encoding(load):
    plain = "A plain title of a paper\n" * 6000
    # The dash alone would read the same in the Russian encoding.
    text = f"title\n{plain * 2}Eels — a life\n{plain}Crème brûlée\n"
    assert load(text.encode("cp1252")).records[-1].title == "Crème brûlée"


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Влияние физических упражнений на боль в спине", "cp1251"),
        ("运动对腰痛的影响和我们研究的治疗效果", "gb18030"),
        ("V̇O₂ ≥ 3 µg·m⁻³ ± ½ ™ →", "utf-8"),
        ("A¡Ͱ", "utf-8"),
    ],
)
def test_other_scripts(load, title, encoding):
    assert load(f"title\n{title}\n".encode(encoding)).records[0].title == title


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Café noise, by Müller", "mac_roman"),
        ("Crème brûlée for waiters", "mac_roman"),
        ("Małgorzata’s eels", "cp1250"),
        ("Němec and Dvořák on eels", "cp1250"),
    ],
)
def test_a_guessed_code_page_is_named(load, title, encoding):
    reading = load(f"title\nEels\n{title}\n{title}\n".encode(encoding))
    assert len(reading.records) == 3
    (problem,) = reading.problems
    assert problem.line == 3
    assert "save it as UTF-8" in problem.cause


@pytest.mark.parametrize("format", ["RIS", "PubMed XML"])
@pytest.mark.parametrize(("encoding", "damage"), [("utf-8", b"\xc3"), ("cp1252", b"\x81")])
def test_a_lost_character_is_reported_in_any_encoding(load, format, encoding, damage):
    text = SAMPLES[format] * 20
    start, end = text.encode(encoding).rsplit(b"Sauna", 1)
    reading = load(start + damage + end)
    assert reading.records[-1].title == "\ufffd use and colds"
    assert [problem.line for problem in reading.problems] == [start.count(b"\n") + 1]


@pytest.mark.parametrize("gap", [" - ", "  -  ", "\xa0 -\xa0", " – ", "- "])
def test_loosely_spaced_ris(load, gap):
    check(load(SAMPLES["RIS"].replace("  - ", gap).replace("  -\n", gap + "\n")))


def test_wrapped_text_is_no_tag(load):
    wrapped = "ER - negative\nCI - 0.2\nAD-related"
    (record,) = load(f"TY  - JOUR\nTI  - A\nAB  - B\n{wrapped}\nER  -\n").records
    assert record.abstract == "B " + wrapped.replace("\n", " ")


@pytest.mark.parametrize(
    ("text", "titles", "line", "cause"),
    [
        ("TY  - JOUR\nTI  - A\n\n2.\nTY  - JOUR\nTI  - B\nER  -\n", "AB", 1, "no ER line"),
        ("TY  - JOUR\nTI  - A\nER  -\nTY  - JOUR\nTI  - B", "AB", 4, "cut short"),
        ("TY  - JOUR\nTI  - A\nER  -\nStray words\n", "A", 4, "outside any record"),
        ("TY  - JOUR\nTI  - A\nER  -\nTY  - JOUR\nPY  - 2020\nER  -\n", ["A", ""], 4, "no title"),
        ("title,year\nA,2020\nB,and,2020\n", "AB", 3, "3 cells"),
        ("@misc{a,\nnote={x { y},\ntitle={A}\n}\n@misc{b,title={B}}", "AB", 1, "braces"),
        ("@misc{a,title={A}}\n@misc{b,\nnote={x } y},\ntitle={B}\n}", "AB", 2, "braces"),
        ("@misc{a,\nnote={x }} y,\ntitle={A}\n}", "A", 1, "braces"),
        ("<records>\n\n<record><titles/></record></records>", [""], 3, "no title"),
    ],
)
def test_no_record_vanishes_silently(load, text, titles, line, cause):
    reading = load(text)
    assert [record.title for record in reading.records] == list(titles)
    (problem,) = reading.problems
    assert problem.line == line
    assert cause in problem.cause


@pytest.mark.parametrize("rest", ['"B",y\n', "B,y\nC,z\n", 'B,"y"\n'])
def test_an_open_quote_cannot_swallow_rows(load, rest):
    with pytest.raises(FileError, match="line 2: a quotation mark"):
        load('title,abstract\n"A,x\n' + rest)


@pytest.mark.parametrize(
    "names",
    [
        "Smith J|Jones KL",
        "Smith J.|Wu S.-J.|de la Cruz A.",
        "Smith, J.|Jones, K.L.|van der Berg, A",
        "John Smith|Kay L. Jones",
        "J. Smith|K. L. Jones",
        "Smith, John",
        "van der Berg, Jan Willem",
        "Smith, J., Jr.|Li, X.",
    ],
)
@pytest.mark.parametrize("separator", [", ", "; ", " and ", "\n"])
def test_author_lists(names, separator):
    assert authors.in_one_cell(names.replace("|", separator)) == names.split("|")


@pytest.mark.parametrize(
    ("clean", "text", "expected"),
    [
        (authors.in_one_cell, "Hu X.Yu S. P.O'Neil J.", ["Hu X.", "Yu S. P.", "O'Neil J."]),
        (values.prose, "CO<sub>2</sub> &amp;amp; <p>a<b and c>d</p>", "CO2 & a<b and c>d"),
        (values.prose, "R&D &copy 1 &notes;", "R&D &copy 1 &notes;"),
        (values.terms, "t(9;22); Receptors, Serotonin", ["t(9;22)", "Receptors, Serotonin"]),
        (values.doi, "http://dx.doi.org/10.5555/A%2805%291.", "10.5555/a(05)1"),
        (values.doi, "10.5555/(SICI)1<8::AID>3.0.CO;2-E", "10.5555/(sici)1<8::aid>3.0.co;2-e"),
        (values.linked_doi, "https://example.org/doi/10.5555/a/full", ""),
        (values.year, "20190315", 2019),
        (latex.decode, r"$\alpha$-\textit{Ko\v{c}} 5\% $3 \L ukasz", "α-Koč 5% $3 Łukasz"),
    ],
)
def test_values(clean, text, expected):
    assert clean(text) == expected
