from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from tests.support.web import launch_browser, serious_axe_findings
from topsift.cli import main
from topsift.reports.report import report_html, write_report

MARKUP = '</title></style><img src=x onerror="alert(1)">&amp;'


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)])


@pytest.mark.parametrize(
    ("name", "mark"), [("a é.html", b"<!doctype"), ("b.svg", b"<svg"), ("c.PNG", b"PNG")]
)
def test_the_suffix_picks_what_is_written(review, tmp_path, name, mark):
    assert report(review.path, tmp_path / name).exit_code == 0
    assert mark in (tmp_path / name).read_bytes()[:100]


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [
        ("small é.topsift", "report.pdf", ".html"),
        ("small é.topsift", "small é.topsift", ".html"),
        ("small é.topsift", "nowhere/report.html", "report.html"),
        ("missing.topsift", "report.html", "missing.topsift"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(review, tmp_path, source, out, cause):
    before = set(tmp_path.iterdir())
    result = report(tmp_path / source, tmp_path / out)
    assert result.exit_code == 1
    assert cause in result.output and result.output.count("\n") == 1
    assert set(tmp_path.iterdir()) == before


def test_it_is_a_draft_until_both_stages_are_done(review):
    review.decide(1, "include")
    review.progress.finish()
    assert "Draft" in report_html(review)
    review.decide(1, "include", stage="full_text")
    assert "Draft" not in report_html(review)


def test_a_blind_report_does_not_depend_on_a_colleagues_decisions(review):
    review.team.set_mode("dual")
    ana, ben = review.acting_as("ana"), review.acting_as("ben")
    for reviewer in (ana, ben):
        reviewer.decide(1, "include")
    reports = set()
    for verdict in ("include", "exclude", "maybe"):
        ben.decide(2, verdict)
        reports.add(report_html(ana))
        ben.undo()
    assert len(reports) == 1


def test_in_a_browser_it_is_styled_accessible_alone_and_keeps_text_as_text(review, papers):
    review.configure(title=MARKUP, question=MARKUP, criteria=MARKUP)
    review.add_records(papers(2, 12), name=MARKUP, database=MARKUP, query=MARKUP, arm="citations")
    review.acting_as(MARKUP[:40]).decide(1, "include")
    review.decide(1, "exclude", MARKUP, stage="full_text")
    out = review.path.with_name("report.html")
    write_report(review, out)
    # A thread has room for one Playwright, and the web tests may hold the main thread's.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(look_at, out).result()


def look_at(out):
    with sync_playwright() as playwright, launch_browser(playwright) as browser:
        page, complaints, requests = browser.new_page(), [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(out.as_uri())
        assert (complaints, len(requests)) == ([], 1)
        assert page.inner_text("h1") == MARKUP
        assert page.locator("img, script").count() == 0
        assert page.locator("svg").count() == 2
        assert page.evaluate("getComputedStyle(document.body).marginTop") == "0px"
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert serious_axe_findings(page) == []
        assert page.pdf(format="A4").startswith(b"%PDF")
