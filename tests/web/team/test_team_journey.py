"""An owner and two reviewers, each in their own browser, from invitation to report."""

import re

from playwright.sync_api import expect

from tests.support.team import PASSWORD, serve
from tests.support.web import serious_axe_findings

SEARCH = """title,abstract
Yoga for back pain,A randomised trial of yoga in adults with back pain.
Pilates for back pain,A trial of Pilates in adults and children with back pain.
Soil moisture in vineyards,A survey of soil in twelve vineyards.
Tides and harbour silt,Measurements of silt over four winters.
"""
VERDICTS = {
    "ana": {"Yoga": "Include", "Pilates": "Include", "Soil": "Exclude", "Tides": "Exclude"},
    "ben": {"Yoga": "Include", "Pilates": "Exclude", "Soil": "Exclude", "Tides": "Exclude"},
}
NOTES = {"ana": "Mostly <b>adults</b>", "ben": "It has children"}


def create_account(page, link, username):
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("The same password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def open_tab(page, name):
    page.get_by_role("navigation", name="This review").get_by_role("link", name=name).click()
    expect(page).to_have_title(re.compile(name))


def invite(owner, name):
    open_tab(owner, "Team")
    owner.get_by_label("Invite a colleague").fill(name)
    owner.get_by_role("button", name="Make invitation link").click()
    link = owner.get_by_label("Invitation link").input_value()
    owner.get_by_role("link", name="Done").click()
    return link


def screen_everything(page, name):
    heading = page.locator("#heading")
    for _ in VERDICTS[name]:
        expect(page.locator("#bar[data-ready]")).to_be_visible()
        title = heading.inner_text()
        assert not any(NOTES[other] in page.content() for other in NOTES)
        if title.startswith("Pilates"):
            page.get_by_label("Note", exact=True).fill(NOTES[name])
        page.locator("#bar").get_by_role("button", name=VERDICTS[name][title.split()[0]]).click()
        expect(heading).not_to_have_text(title)
    expect(heading).to_have_text("Nothing is left for you to screen")


def test_from_invitation_through_a_conflict_to_the_report(new_page, tmp_path):
    olive, ana, ben = new_page(), new_page(color_scheme="dark"), new_page()
    with serve(tmp_path / "server") as server:
        create_account(olive, server.link, "olive")
        olive.get_by_label("Title").fill("Exercise for back pain")
        file = {"name": "search.csv", "mimeType": "text/csv", "buffer": SEARCH.encode()}
        olive.locator(".dropzone input").set_input_files(file)
        expect(olive.get_by_role("heading", name="4 publications added")).to_be_visible()
        create_account(ana, invite(olive, "Ana"), "ana")
        create_account(ben, invite(olive, "Ben"), "ben")

        screen_everything(ana, "ana")
        expect(ana.get_by_text("You have decided 4.")).to_be_visible()
        open_tab(olive, "Records")
        expect(olive.locator("main .badge.include, main .badge.exclude")).to_have_count(0)
        open_tab(olive, "Team")
        expect(olive.get_by_role("row", name="ana").get_by_role("cell").nth(1)).to_have_text("4")
        expect(olive.get_by_role("link", name="Download the review file")).to_have_count(0)
        screen_everything(ben, "ben")

        open_tab(ana, "Conflicts")
        expect(ana.get_by_role("heading", name="Pilates for back pain")).to_be_visible()
        for name, verdict in (("ana", "Included"), ("ben", "Excluded")):
            view = ana.get_by_role("region", name=f"{name}’s decision")
            expect(view).to_have_text(f"{name}{verdict} {NOTES[name]}")
        assert serious_axe_findings(ana) == []

        open_tab(olive, "Conflicts")
        olive.get_by_label("Reason, if you exclude it").press("Enter")
        olive.get_by_label("How you settled it").fill("Adults are reported separately")
        olive.get_by_role("button", name="Include").click()
        expect(olive.get_by_text("No open conflicts")).to_be_visible()
        ana.get_by_role("button", name="Exclude").click()
        expect(ana.get_by_text("not in conflict any more")).to_be_visible()

        open_tab(olive, "Team")
        figures = olive.locator("#abstract .stats dd")
        expect(figures).to_have_text(["75%", "0.50", "0", "1"])
        assert serious_axe_findings(olive) == []

        open_tab(olive, "Report")
        with olive.expect_download() as download:
            olive.get_by_role("link", name="Download the report").click()
        report = download.value.path().read_text("utf-8")
        for fact in ("independently", "75.0%", "kappa 0.50", "one conflict"):
            assert fact in report

        olive.get_by_role("link", name="People").click()
        expect(olive.get_by_role("row", name="ben")).to_be_visible()
        assert serious_axe_findings(olive) == []
        ben.get_by_role("button", name="Sign out").click()
        expect(ben.get_by_role("heading", name="Sign in")).to_be_visible()
        assert serious_axe_findings(ben) == []
        assert "Traceback" not in server.errors
