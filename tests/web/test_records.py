"""Finding records, changing decisions and editing the criteria."""

from playwright.sync_api import expect

from topsift.review import Review


def test_records_are_found_filtered_and_decided_again(page, demo):
    with Review.open(demo.path) as review:
        one, other = review.browse('"tai chi"').entries[:2]
        review.decide(one.id, "exclude", "Wrong population", tags=["ask"])
        review.decide(other.id, "exclude", "Not exercise")
        page.goto(demo.link)
        page.get_by_role("link", name="Records", exact=True).click()
        page.get_by_label("Search the records").fill('"tai chi"')
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.wait_for_load_state()
        page.get_by_label("Decision").select_option("exclude")
        expect(page.locator(".entry")).to_have_count(2)
        with page.expect_response("**/decide"):
            page.click(f"#exclude-{other.id}")
        assert review.entry(other.id).reason == "Not exercise"

        page.get_by_label("Tag").select_option("ask")
        expect(page.locator(".entry")).to_have_count(1)
        page.click(f"#include-{one.id}")
        expect(page.locator(".entry .badge.include")).to_be_visible()
        assert review.entry(one.id).verdict == "include"

        page.click(f"#title-{one.id}")
        page.wait_for_load_state()
        page.get_by_label("Your note").fill("Ask the authors")
        expect(page.locator("#note-state")).to_have_text("Saved")
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("Undone")).to_be_visible()
        entry = review.entry(one.id)
        assert (entry.verdict, entry.note, entry.tags) == ("exclude", "Ask the authors", ["ask"])


def test_refused_criteria_stay_on_the_page(page, demo):
    page.goto(demo.link.replace("?", "criteria/?"))
    page.get_by_label("Review question").fill("A new question")
    page.get_by_label("suggest including").fill("x" * 1000)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#messages")).to_contain_text("the limit is")
    expect(page.get_by_label("Review question")).to_have_value("A new question")
