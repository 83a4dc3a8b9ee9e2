"""Adding searches from the page, and what follows: columns, decisions and duplicates."""

from playwright.sync_api import expect

from tests.support.web import serious_axe_findings
from topsift.review import Review


def drop(page, files):
    chosen = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        for name, text in files.items()
    ]
    page.set_input_files("input[type=file]", chosen)


def test_each_file_is_imported_mapped_or_refused_on_its_own(solo, page):
    page.goto(solo.link)
    page.get_by_label("Title").fill("Mixed files")
    files = {
        "good.ris": "TY  - JOUR\nTI  - Balance training after stroke\nAB  - Text.\nER  - \n",
        "paper.pdf": "%PDF-1.7\n",
        "odd.csv": "Was,Worum,label\nTai chi in old age,Fewer falls,1\nSoil of Peru,Sandy,0\n",
    }
    drop(page, files)
    expect(page.get_by_role("heading", level=1)).to_have_text("1 publication added")
    expect(page.get_by_role("alert")).to_contain_text("paper.pdf")
    assert serious_axe_findings(page) == []

    page.get_by_label("Title").select_option("Was")
    page.get_by_role("button", name="Import with these columns").click()
    page.get_by_text("holds the abstracts").click()
    page.get_by_label("Abstract").select_option("Worum")
    with page.expect_navigation():
        page.get_by_role("button", name="Import with these columns").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("3 publications added")
    with Review.open(solo.folder / "mixed-files.topsift") as review:
        assert review.status().screened == 0
        page.get_by_role("button", name="Take “label” as my decisions").click()
        expect(page.get_by_text("decisions taken over")).to_be_visible()
        (included,) = review.browse(decision="include").entries
        assert (included.record.title, included.record.abstract) == (
            "Tai chi in old age",
            "Fewer falls",
        )
        assert (review.status().records, review.status().excluded) == (3, 1)

        page.get_by_role("link", name="Add more files").click()
        drop(page, {"again.ris": files["good.ris"]})
        expect(page.get_by_role("heading", level=1)).to_have_text("Nothing new was added")
        assert review.status().records == 3


def test_files_that_cannot_be_read_start_no_review(solo, page):
    def reviews():  # without the side files, which come and go with other tests' reviews
        return {file.name for file in solo.folder.iterdir() if "topsift-" not in file.suffix}

    page.goto(solo.link)
    before = reviews()
    page.get_by_label("Title").fill("Second attempt")
    drop(page, {"paper.pdf": "%PDF-1.7\n"})
    expect(page.get_by_role("alert")).to_contain_text("paper.pdf")
    assert serious_axe_findings(page) == []
    assert reviews() == before

    drop(page, {"odd.csv": "Was,Worum\nTai chi in old age,Fewer falls\n"})
    page.locator("select[name=title]").select_option("Was")
    assert reviews() == before
    page.get_by_role("button", name="Import with these columns").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("1 publication added")
    assert reviews() - before == {"second-attempt.topsift"}


def test_pairs_are_merged_unmerged_and_marked_while_screening(demo, page):
    with Review.open(demo.path) as review:
        before = review.status().publications
        page.goto(demo.link)
        page.goto(f"{demo.url}duplicates/")
        pair = review.duplicates.doubtful().entries[0]
        page.get_by_role("button", name="merge").first.click()
        expect(page.get_by_text("Merged into one")).to_be_visible()
        assert review.status().publications == before - 1

        page.goto(f"{demo.url}records/{pair.left.id}/")
        page.get_by_role("button", name="Unmerge").last.click()
        expect(page.get_by_text("of its own again")).to_be_visible()
        assert review.status().publications == before

        page.goto(demo.url)
        page.get_by_role("button", name="Duplicate").click()
        page.get_by_role("dialog").get_by_role("button", name="Merge").first.click()
        expect(page.get_by_text("Merged into one")).to_be_visible()
        assert review.status().publications == before - 1
