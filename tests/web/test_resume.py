"""The main job, on real records: import, screen, stop the server, resume and export."""

import csv
import gzip

from playwright.sync_api import expect

from tests.support.keys import KEYS, press, shown
from topsift.formats import read_file


def test_fifty_decisions_survive_a_restart_and_reach_the_export(data, tmp_path, start_server, page):
    search, path = data / "reviews" / "Cohen_Estrogens.csv.gz", tmp_path / "œstrogènes 1.topsift"
    with gzip.open(search, "rt", encoding="utf-8", newline="") as file:
        relevant = {row["title"] for row in csv.DictReader(file) if row["label"] == "1"}
    made = {}

    def screen(count):
        for _ in range(count):
            record, title = shown(page), page.text_content("#heading")
            assert record not in made
            verdict = "include" if title in relevant else "exclude"
            made[record] = (title, "maybe" if len(made) % 17 == 16 else verdict)
            press(page, KEYS[made[record][1]])

    server = start_server("screen", path, "--no-browser")
    page.goto(server.link)
    page.set_input_files("input[type=file]", search)
    page.get_by_role("link", name="Start screening").click()
    screen(50)
    last, _ = made.popitem()
    assert press(page, "u") == last

    server.kill()
    page.goto(start_server("screen", path, "--no-browser").link)
    for name, verdict in (("included", "include"), ("excluded", "exclude"), ("maybe", "maybe")):
        count = sum(given == verdict for _, given in made.values())
        expect(page.locator(f"[data-count={name}]")).to_have_text(str(count))
    screen(3)

    page.get_by_role("link", name="Report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert download.value.suggested_filename == "œstrogènes 1-all.ris"
    exported = read_file(download.value.path())
    decided = [
        (exported.records[row].title or "(No title)", screening.verdict)
        for row, screening in exported.screenings.items()
        if screening.verdict
    ]
    assert sorted(decided) == sorted(made.values())
    assert len(made) == 52
    assert len(exported.records) > 360
