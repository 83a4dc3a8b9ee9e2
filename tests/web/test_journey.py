"""A whole review of real records, from the question to the report, by mouse and by keyboard."""

import csv

import pytest
from playwright.sync_api import expect

from tests.support.keys import KEYS, answered, tab_to
from topsift.formats import read_labelled
from topsift.review import Review


class Person:
    def __init__(self, page, keyboard):
        self.page, self.keyboard = page, keyboard

    def use(self, role, name, nth=0):
        control = self.page.get_by_role(role, name=name, exact=True).nth(nth)
        if self.keyboard:
            tab_to(self.page, control)
            self.page.keyboard.press("Enter")
        else:
            control.click()

    def go(self, role, name):
        """Use a control that leads to another page."""
        with self.page.expect_navigation():
            self.use(role, name)

    def write(self, label, text):
        field = self.page.get_by_label(label).first
        if self.keyboard:
            tab_to(self.page, field)
            self.page.keyboard.type(text)
        else:
            field.fill(text)

    def tick(self, box):
        if self.keyboard:
            tab_to(self.page, box)
            self.page.keyboard.press("Space")
        else:
            box.check()

    def add(self, path):
        with self.page.expect_file_chooser() as chooser:
            if self.keyboard:
                self.tick(self.page.locator("input[type=file]"))
            else:
                self.page.get_by_text("choose files").click()
        chooser.value.set_files(path)

    def decide(self, verdict):
        if self.keyboard:
            answered(self.page, lambda: self.page.keyboard.press(KEYS[verdict]))
        else:
            answered(self.page, self.page.locator(f"#bar [value={verdict}]").click)

    def download(self, role, name):
        with self.page.expect_download() as download:
            self.use(role, name)
        return download.value.path()


@pytest.mark.parametrize("by", ["mouse", "keyboard"])
def test_from_question_to_report(data, solo, page, by, tmp_path):
    search = data / "reviews" / "Donners_2021.csv.gz"
    records, truth = read_labelled(search)
    relevant = [record.title for record, label in zip(records, truth, strict=True) if label]
    person = Person(page, keyboard=by == "keyboard")
    page.on("dialog", lambda dialog: dialog.accept())

    page.goto(solo.link)
    person.write("Title", f"Emicizumab by {by}")
    person.add(search)
    person.go("link", "Next: your question")
    person.write("Review question", "Pharmacokinetics and efficacy of emicizumab in humans")
    person.write("Reasons for exclusion", "Wrong population")
    person.go("button", "Save")
    person.go("link", "Known papers")
    for title, action in zip(relevant, ("Include", "Include", "Hold back"), strict=False):
        person.go("link", "Known papers")
        person.write("Find a known paper", title)
        person.go("button", "Find")
        person.go("button", action)
    expect(page.get_by_text("Not reached yet")).to_be_visible()

    person.go("link", "Screen")
    # Fixed verdicts, so that the second look has exclusions however good the ranking is.
    for verdict in ["include", "exclude"] * 4:
        person.decide(verdict)

    person.go("link", "Records")
    person.go("link", "Second look")
    person.use("button", "Maybe")
    expect(page.locator(".badge.maybe")).to_be_visible()
    person.go("link", "Topics")
    person.go("link", page.locator("table a").first.inner_text())
    expect(page.get_by_label("Topic")).not_to_have_value("")

    person.go("link", "Progress")
    expect(page.locator(".curve svg")).to_be_visible()
    person.go("button", "Start an audit")
    expect(page.get_by_text("drawn at random")).to_be_visible()
    person.decide("exclude")
    person.go("link", "Progress")
    expect(page.get_by_text("0 of 1 randomly drawn")).to_be_visible()
    person.go("button", "End the audit")
    for step in ("Finish screening", "Reopen screening", "Finish screening"):
        person.go("button", step)

    person.go("link", "Go to full text")
    rows = page.locator(".entry")
    person.write("Reason for exclusion", "Wrong population")
    person.use("button", "Exclude")
    expect(rows.nth(0)).to_contain_text("Excluded: Wrong population")
    for row in (1, 2):
        person.use("button", "Include", row)
        expect(rows.nth(row)).to_contain_text("Included")
    for row in (1, 2):
        person.tick(rows.nth(row).get_by_role("checkbox"))
    person.go("button", "Link as one study")

    person.go("link", "Report")
    expect(page.locator(".flow")).to_contain_text("Wrong population")
    expect(page.locator("#methods")).to_contain_text("Topsift")
    assert "Wrong population" in person.download("link", "Download the report").read_text("utf-8")
    assert person.download("link", "Flow diagram as PNG").read_bytes().startswith(b"\x89PNG")
    with person.download("link", "Decision log as CSV").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 2 + 8 + 1 + 1 + 3

    with Review.open(solo.folder / f"emicizumab-by-{by}.topsift") as review:
        flow = review.prisma()
    assert (flow.studies, flow.reports, flow.databases.screened) == (1, 2, 11)
    assert flow.databases.unread == flow.databases.publications - 11

    update = tmp_path / "update.ris"
    update.write_text("TY  - JOUR\nTI  - Emicizumab levels in infants, ten years on\nER  - \n")
    person.go("link", "Searches")
    person.add(update)
    person.go("link", "Start screening")
    expect(page.locator("#heading")).to_have_text("Emicizumab levels in infants, ten years on")
