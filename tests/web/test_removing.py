"""Removing a review from the home page, and getting it back."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.keys import press
from tests.support.web import Client, serious_axe_findings
from topsift.errors import TopsiftError
from topsift.review import Review
from topsift.web import shelf as shelving
from topsift.web.shelf import REMOVED, Shelf


def screened(path):
    with Review.open(path) as review:
        return review.status().screened


def test_a_review_is_removed_only_when_confirmed_and_comes_back_whole(solo, demo, page):
    with Review.open(demo.path) as review:
        review.configure(title="Not needed")
    page.goto(demo.link)
    press(page, "i")
    home = page.context.new_page()
    home.goto(solo.origin)
    home.once("dialog", lambda dialog: dialog.dismiss())
    home.get_by_role("button", name="Remove Not needed").click()
    press(page, "e")

    home.once("dialog", lambda dialog: dialog.accept())
    home.get_by_role("button", name="Remove Not needed").click()
    expect(home.get_by_text("The review was removed")).to_be_visible()
    assert list(solo.folder.glob(f"{demo.path.stem}*")) == []
    assert screened(solo.folder / REMOVED / demo.path.name) == 2
    page.keyboard.press("e")
    expect(page.get_by_role("alert")).to_contain_text("not saved. This review has been removed")

    home.get_by_text("Removed reviews").click()
    assert serious_axe_findings(home) == []
    home.get_by_role("button", name=f"Restore {demo.path.stem}").click()
    expect(home.get_by_role("link", name="Not needed")).to_be_visible()
    with page.expect_response("**/decide"):
        page.keyboard.press("r")
    assert screened(demo.path) == 3


def test_a_review_that_another_program_has_open_stays(solo, demo):
    client = Client(solo.link)
    with Review.open(demo.path) as review:
        review.decide(1, "include")
        answer = client.post(f"{demo.url}remove")
        assert (answer.status, "Another program" in answer.text) == (422, True)
    assert "Included" in client.get(f"{demo.url}records/1/").text


def test_a_review_stays_while_a_request_is_using_it(tmp_path, demo_file, monkeypatch):
    monkeypatch.setattr(shelving, "REMOVAL_PATIENCE", 0.05)
    shutil.copy(demo_file, tmp_path / "pain.topsift")
    shelf = Shelf(tmp_path)
    with shelf.using("pain") as review:
        with pytest.raises(TopsiftError, match="still at work"):
            shelf.remove("pain")
        review.decide(1, "include")
    shelf.close()
    assert screened(tmp_path / "pain.topsift") == 1


def test_namesakes_never_overwrite_each_other_even_if_damaged(tmp_path):
    shelf = Shelf(tmp_path)
    for name, content in (("pain", "first"), ("Pain", "second")):
        (tmp_path / f"{name}.topsift").write_text(content)
        shelf.remove(name)
    assert shelf.removed() == ["pain", "pain-2"]
    assert shelf.new_name("PAIN") == "pain-3"
    (tmp_path / "pain.topsift").write_text("third")
    restored = [shelf.restore(name) for name in ("pain-2", "pain")]
    contents = [(tmp_path / f"{name}.topsift").read_text() for name in ("pain", *restored)]
    assert contents == ["third", "second", "first"]
