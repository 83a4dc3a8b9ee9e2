"""Files that are damaged, hostile or far too large get one clear line."""

import gzip
import io
import random
import subprocess
import sys
import zipfile

import pytest

from tests.support.formats import SAMPLES
from topsift.errors import FileError
from topsift.formats import EXPORT_SUFFIXES, limits, read, write
from topsift.records import Record, Screening


def archive(members, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return packed.getvalue()


def exported(folder, suffix):
    record = Record("Eels", "Mud.", ["Fisk, T"], ["a", "b"], 2020, extra={"N1": ["x"], "Z": ["y"]})
    write(folder / f"own{suffix}", [(record, Screening("include", note="a\nb", rank=1))] * 2)
    return (folder / f"own{suffix}").read_bytes()


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return {name: file.read(name) for name in file.namelist()}


REFUSED = {
    "empty": b" \n\n",
    "a PDF": b"%PDF-1.7\n",
    "a locked Office file": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "a review": b"SQLite format 3\0",
    "not (a )?text": random.Random(0).randbytes(3000),
    "web page": b"<!DOCTYPE html><html><body>Sign in</body></html>",
    "no records or title": b"Some words\nand some more\n",
    "holds no records": b"title,abstract\n",
    "one whole record on each line": b'[\n{"title": "A"}\n]',
    "cannot be unpacked": gzip.compress(SAMPLES["RIS"].encode())[:-20],
    "damaged or cut short": archive({"a.ris": SAMPLES["RIS"]})[:-30],
    "unpack it first": archive({"a.ris": "", "../b.ris": ""}),
    "no Excel workbook": archive({"[Content_Types].xml": "", "word/document.xml": ""}),
    "before ASReview 3": archive({"project.json": "{}"}),
    "XML is damaged": SAMPLES["PubMed XML"][:-60].encode(),
    "nested more than": b"<records><record><titles>" + b"<a>" * 10_000,
    "more than 100 deep": b"<records><record><titles>" + b"<a>" * 200 + b"</a>" * 200,
    "macros expand": b'@string{a="' + b"x" * 900 + b'"}\n@string{b=a#a#a}\n',
    "columns": b"title," + b",".join(b"c%d" % n for n in range(3000)) + b"\nA\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refused_with_the_cause(load, cause):
    with pytest.raises(FileError, match=f"^upload.ris.*{cause}"):
        load(REFUSED[cause], name="upload.ris")


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(FileError, match="no such file"):
        read(tmp_path / "gone.ris")
    with pytest.raises(FileError, match="a folder"):
        read(tmp_path)


@pytest.mark.parametrize("kind", ["external", "laughs"])
def test_xml_entities_are_never_expanded(load, save, tmp_path, kind):
    secret = save("hush", "secret.txt")
    declared = f'<!ENTITY e SYSTEM "{secret.as_uri()}">'
    if kind == "laughs":
        declared = f'<!ENTITY d "ha"><!ENTITY e "{"&d;" * 99}">'
    prolog = f"<!DOCTYPE x [{declared}]>"
    with pytest.raises(FileError, match="entities"):
        load(prolog + "<records><record><titles><title>&e;</title></titles></record></records>")
    book = parts(exported(tmp_path, ".xlsx"))
    sheet = book["xl/worksheets/sheet1.xml"].decode().replace("Eels", "&e;")
    book["xl/worksheets/sheet1.xml"] = sheet.replace("<worksheet", prolog + "<worksheet")
    with pytest.raises(FileError, match="entities"):
        load(archive(book))


@pytest.mark.parametrize("format", SAMPLES)
def test_field_and_record_limits(load, monkeypatch, format):
    long = SAMPLES[format].replace("Levels reached", "x" * (limits.MAX_FIELD + 1))
    with pytest.raises(FileError, match=r"line \d+: a field is longer"):
        load(long)
    monkeypatch.setattr(limits, "MAX_RECORDS", 1)
    with pytest.raises(FileError, match=r"more than 1,000,000 records"):
        load(SAMPLES[format])


CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20, 400 * 2**20))
from topsift.errors import FileError
from topsift.formats import read
for path in sys.argv[1:]:
    try:
        read(path)
    except FileError as error:
        print(error.cause)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_limits_hold_under_a_memory_cap(save, tmp_path):
    with (huge := tmp_path / "huge").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    book = parts(exported(tmp_path, ".xlsx"))
    sheet = "xl/worksheets/sheet1.xml"
    book[sheet] = book[sheet].replace(b"</row>", b"<c/>" * 3_000_000 + b"</row>", 1)
    over = limits.MAX_RECORDS + 1000
    files = {
        huge: "more than 2 GiB",
        save(gzip.compress(b"a" * 2**20) * 4000, "bomb"): "times its size",
        save(archive({"a.csv": b"a" * 2**26}), "zip"): "times its size",
        save(b"title\n" + b"a\n" * over, "rows"): "records",
        save(b"TY  - JOUR\nER  -\n" * over, "tags"): "records",
        save(b"<records>" + b"<record><titles/></record>" * over, "xml"): "records",
        save(b"TY  - JOUR\nAB  - " + b"a" * 2**25, "line"): "a record is longer",
        save(archive(book), "cells"): "a record is longer",
    }
    run = subprocess.run([sys.executable, "-c", CAPPED, *files], capture_output=True, text=True)
    assert run.stderr == ""
    for cause, expected in zip(run.stdout.splitlines(), files.values(), strict=True):
        assert expected in cause


def mutate(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        other = rng.randrange(len(content) + 1)
        content[start : start + rng.choice([0, 1, 5, 40, 400])] = rng.choice(
            [
                b"",
                rng.randbytes(1),
                content[other : other + 30],
                *(bytes([c]) for c in b'"{}\n\\<,'),
            ]
        )
    return bytes(content)


@pytest.mark.parametrize("sample", [*SAMPLES, *EXPORT_SUFFIXES])
def test_fuzzing_gives_records_or_a_clear_error(load, tmp_path, sample):
    original = SAMPLES[sample].encode() if sample in SAMPLES else exported(tmp_path, sample)
    rng = random.Random(sample)
    for attempt in range(80):
        if sample == ".xlsx" and attempt % 2:
            book = parts(original)
            name = rng.choice(list(book))
            content = archive(book | {name: mutate(book[name], rng)})
        else:
            content = mutate(original, rng)
        try:
            messages = load(content).problems
        except FileError as error:
            messages = [error]
        assert all(str(message).isprintable() for message in messages), content
