"""What must hold on every page: access for all, both themes, a phone, and text that stays text."""

from playwright.sync_api import expect

from tests.support.keys import shown
from tests.support.web import serious_axe_findings
from topsift.records import Record
from topsift.review import Review

MARKUP = '<u id=planted>"x"</u> & \'<script>'
PAGES = (
    "./",
    "records/?order=recent",
    "records/{record}/",
    "second-look/",
    "topics/",
    "progress/",
    "full-text/",
    "report/",
    "searches/",
    "duplicates/",
    "duplicates/merged/",
    "criteria/",
    "known/?q=planted",
    "../../",
)


def plant_markup(review):
    """Put markup in everything that people can write. Returns the id of a record full of it."""
    fields = ("title", "abstract", "journal", "doi", "pmid", "pages")
    record = Record(**dict.fromkeys(fields, MARKUP), authors=[MARKUP], keywords=[MARKUP])
    review.add_records([record], name=MARKUP, database=MARKUP, query=MARKUP)
    review.configure(
        title=MARKUP, question=MARKUP, criteria=MARKUP, include_terms=["u"], reasons=[MARKUP]
    )
    for entry, verdict in zip(
        review.browse(size=12).entries, ["include", "exclude"] * 6, strict=True
    ):
        review.decide(entry.id, verdict, MARKUP if verdict == "exclude" else "")
    (planted,) = review.browse("planted").entries
    review.decide(planted.id, "include", note=MARKUP, tags=[MARKUP])
    review.decide(planted.id, "exclude", MARKUP, stage="full_text")
    review.full_text.link([planted.id, review.browse(decision="include").entries[0].id], MARKUP)
    review.progress.hold_back(review.browse(decision="unscreened").entries[-1].id)
    return planted.id


def check(page):
    expect(page.locator("progress:visible")).to_have_count(0)
    assert page.locator("#planted").count() == 0, page.url
    assert serious_axe_findings(page) == [], page.url


def test_every_page_in_light_on_a_laptop_and_in_dark_on_a_phone(new_page, demo):
    with Review.open(demo.path) as review:
        record = plant_markup(review)
    laptop = new_page(color_scheme="light")
    phone = new_page(color_scheme="dark", viewport={"width": 360, "height": 640})
    for page in (laptop, phone):
        page.goto(demo.link)
        for path in PAGES:
            page.goto(demo.url + path.format(record=record))
            check(page)
            expect(page.locator("body")).to_contain_text(MARKUP)
            overflow = "document.documentElement.scrollWidth - innerWidth"
            assert page.evaluate(overflow) <= 0, page.url

    laptop.goto(demo.url)
    shown(laptop)
    for key, content in (("?", ".keys"), ("p", ".curve svg"), ("d", ".entries")):
        laptop.keyboard.press(key)
        expect(laptop.locator(f"dialog {content}")).to_be_visible()
        check(laptop)
        laptop.keyboard.press("Escape")


def test_the_theme_follows_the_system_until_it_is_switched(new_page, solo):
    def lightness():
        colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    page = new_page(color_scheme="dark")
    page.goto(solo.link)
    assert "token" not in page.evaluate("location.href")
    assert lightness() < 50
    page.get_by_role("button", name="light and dark").click()
    page.reload()
    assert lightness() > 200


def test_typed_criteria_are_not_left_behind_without_a_warning(demo, page):
    page.goto(demo.link)
    page.get_by_role("link", name="Criteria").click()
    page.get_by_label("Review question").click()
    page.keyboard.type("Unsaved")
    with page.expect_event("dialog") as warning:
        page.evaluate("setTimeout(() => location.assign('../known/'))")
    warning.value.dismiss()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    with Review.open(demo.path) as review:
        assert "Unsaved" in review.protocol.question
