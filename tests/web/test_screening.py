"""Nothing on the screening page decides a record unseen, or loses a decision quietly."""

import pytest
from playwright.sync_api import expect

from tests.support.keys import answered, press, shown
from topsift.review import Review


@pytest.fixture
def screening(page, demo):
    page.goto(demo.link)
    shown(page)
    return page


def log(demo):
    with Review.open(demo.path) as review:
        return [(line.action, line.record_id, line.verdict) for line in review.log()]


def test_a_held_key_or_a_double_click_decides_one_record(screening, demo):
    page, first = screening, shown(screening)
    second = answered(page, lambda: page.keyboard.down("e"))
    for _ in range(5):
        page.keyboard.down("e")  # repeats, with the next record ready
    page.keyboard.up("e")

    include = page.get_by_role("button", name="Include")
    third = answered(page, include.click)
    page.mouse.down(click_count=2)  # a second click that comes after the next record
    page.mouse.up(click_count=2)
    page.keyboard.press("Space")  # scrolls: the clicked button has lost the focus

    page.get_by_role("button", name="Maybe").focus()
    fourth = answered(page, lambda: page.keyboard.down("Enter"))
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")

    # A key that bounces: the second press lands in the instant that the next record appears.
    page.evaluate("""() => document.addEventListener("htmx:afterSettle", () =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "e", bubbles: true})),
        {once: true})""")
    press(page, "e")
    verdicts = [(first, "exclude"), (second, "include"), (third, "maybe"), (fourth, "exclude")]
    assert [line[1:] for line in log(demo)] == verdicts


def test_keys_in_a_note_or_a_dialog_decide_nothing(screening, demo):
    page, record = screening, shown(screening)
    page.keyboard.press("n")
    page.keyboard.type("ie 1 mu")
    page.keyboard.press("Tab")
    page.keyboard.type("rct, imaging")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    for opener in "?pd":
        page.keyboard.press(opener)
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.type("iem1")
        page.keyboard.press("Escape")
    page.keyboard.press("Control+i")
    press(page, "2")
    with Review.open(demo.path) as review:
        entry = review.entry(record)
        assert (entry.note, entry.tags) == ("ie 1 mu", ["imaging", "rct"])
        assert entry.reason == review.protocol.reasons[1]
    assert log(demo) == [("decide", record, "exclude")]


def test_a_second_tab_neither_overwrites_nor_decides_what_it_does_not_show(screening, demo):
    other = screening.context.new_page()
    other.goto(demo.url)
    first = shown(other)
    second = press(screening, "i")
    assert press(other, "e") == second
    expect(other.get_by_text("already decided")).to_be_visible()
    press(screening, "e")
    press(other, "u")  # the last decision that this tab shows is the first one
    assert log(demo) == [
        ("decide", first, "include"),
        ("decide", second, "exclude"),
        ("undo", first, "include"),
    ]


@pytest.mark.parametrize("lost", ["request", "answer"])
def test_a_failed_save_says_so_and_a_retry_logs_it_once(screening, demo, lost):
    def fail_once(route):
        if failed:
            route.continue_()
            return
        failed.append(route)
        if lost == "answer":
            route.fetch()
        route.abort()

    page, failed = screening, []
    page.route("**/decide", fail_once)
    page.reload()  # a page that is already open can miss a new route
    record = shown(page)
    page.keyboard.press("i")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    assert shown(page) == record
    assert press(page, "r") != record
    expect(page.get_by_role("alert")).to_be_hidden()
    assert log(demo) == [("decide", record, "include")]


@pytest.mark.parametrize("size", [(1366, 768), (360, 640)])
def test_the_buttons_stay_in_view_and_never_move(new_page, demo, size):
    page = new_page(viewport=dict(zip(("width", "height"), size, strict=True)))
    page.goto(demo.link)
    places = set()
    for key in "iemu":
        shown(page)
        for scroll in (0, 400):
            page.evaluate("y => scrollTo(0, y)", scroll)
            buttons = page.locator(".bar-buttons button").all()
            places.add(tuple(tuple(button.bounding_box().values()) for button in buttons))
        press(page, key)
    (boxes,) = places
    assert all(x + w <= size[0] and y + h <= size[1] and h >= 44 for x, y, w, h in boxes)


def test_no_key_changes_a_finished_screening(screening, demo):
    record = shown(screening)
    press(screening, "i")
    with Review.open(demo.path) as review:
        review.progress.finish()
    screening.reload()
    screening.wait_for_selector("#bar[data-ready]")
    screening.keyboard.type("ue1")
    screening.get_by_role("link", name="See progress").click()
    expect(screening.get_by_text("You finished before")).to_be_visible()
    assert log(demo) == [("decide", record, "include")]


def test_authors_can_be_hidden_and_the_rank_explained(screening):
    page = screening
    expect(page.locator("mark.include").first).to_be_visible()
    page.keyboard.press("a")
    page.reload()
    press(page, "i")
    press(page, "e")
    expect(page.locator(".byline").first).to_be_attached()
    expect(page.locator(".byline").first).to_be_hidden()
    page.keyboard.press("w")
    expect(page.locator("#why .badge").first).to_be_visible()
