"""Take the tutorial's screenshots, from the demo review: python -m docs.images.make"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.web import Server, launch_browser
from topsift import formats
from topsift.records import Screening
from topsift.review import Review
from topsift.review.demo import create_demo, is_relevant, searches

HERE = Path(__file__).parent


def screen(review, until):
    while not until() and (record := review.next()):
        review.decide(record.id, "include" if is_relevant(record) else "exclude")


def read_full_texts(review):
    for number, entry in enumerate(review.full_text.browse(size=1000).entries):
        verdict = {1: "exclude", 7: "not_retrieved"}.get(number % 9, "include")
        reason = review.protocol.reasons[number % 2] if verdict == "exclude" else ""
        review.decide(entry.id, verdict, reason, stage="full_text")


def export(search, folder):
    path = folder / Path(search.name).with_suffix(".ris")
    formats.write(path, [(record, Screening()) for record in search.records])
    return path


def shoot(page, name, url=None):
    if url:
        page.goto(url)
    expect(page.locator("progress:visible")).to_have_count(0, timeout=300_000)
    image = Image.open(BytesIO(page.screenshot())).convert("RGB")
    image.quantize(256, dither=Image.Dither.NONE).save(HERE / f"{name}.png", optimize=True)


def main(folder):
    with (
        Review.open(create_demo(folder / "demo.topsift")) as review,
        Server("screen", folder, "--no-browser") as server,
        sync_playwright() as playwright,
    ):
        page = launch_browser(playwright).new_page(viewport={"width": 1366, "height": 768})
        home = f"{server.origin}/r/demo/"
        page.goto(server.link)
        page.get_by_label("Title").fill(review.protocol.title)
        page.set_input_files("[type=file]", [export(search, folder) for search in searches()])
        page.get_by_text("Start screening").wait_for()
        shoot(page, "import")

        screen(review, until=lambda: review.status().screened >= 40)
        screen(review, until=lambda: ":" in review.next().abstract[:15])  # one with headings
        shoot(page, "screening", home)
        shoot(page, "duplicates", f"{home}duplicates/")
        screen(review, until=lambda: review.status().can_stop)
        shoot(page, "topics", f"{home}topics/")
        shoot(page, "progress", f"{home}progress/")
        review.progress.finish()
        read_full_texts(review)
        shoot(page, "full-text", f"{home}full-text/")
        shoot(page, "report", f"{home}report/")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
