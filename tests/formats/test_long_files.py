"""Files that are longer than any buffer."""

import pytest

from topsift import formats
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
