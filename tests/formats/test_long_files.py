"""Files that are longer than any buffer."""

import pytest

from tests.support.formats import SAMPLES
from topsift import formats
from topsift.formats import source
from topsift.records import Record, Screening


@pytest.mark.parametrize("suffix", [".ris", ".csv", ".tsv", ".bib", ".jsonl"])
def test_a_character_lost_long_ago_does_not_cut_the_file_short(tmp_path, suffix):
    records = [
        Record(f"Trial {n}", "Soup at 37 \ufffdC helped. " * 20 + "End.") for n in range(1500)
    ]
    path = tmp_path / f"search{suffix}"
    formats.write(path, ((record, Screening()) for record in records))
    reading = formats.read_file(path)
    assert [record.title for record in reading.records] == [record.title for record in records]
    assert reading.problems == []


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_block_may_end_anywhere(load, monkeypatch, format, encoding):
    once = load(SAMPLES[format]).records
    monkeypatch.setattr(source, "BLOCK", 2002)
    reading = load((f"{SAMPLES[format]}\n" * 300).replace("\n", "\r\n").encode(encoding))
    assert (reading.records, reading.problems) == (once * 300, [])
