from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topsift.errors import FileError, TopsiftError
from topsift.reports import figures
from topsift.reports.lettering import wrap
from topsift.reports.recall import RecallCurve

SVG = "{http://www.w3.org/2000/svg}"
CURVE = RecallCurve([1, 2, 5, 9, 30], screened=80, total=200, stop=70, left=(0, 2))


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def labelled(text):
    with figures.drawing() as figure:
        figure.text(0.1, 0.5, text)
    return figure


def test_inline_svg_has_real_text_and_suits_any_page():
    svg = CURVE.svg()
    assert {"Records screened", "Stop advised", "Unread", "May be left"} <= set(words(svg))
    assert "style" not in svg
    assert "currentColor" in svg
    assert not any(grey in svg for grey in (figures.INK, figures.MUTED, "#ffffff", "#000000"))
    assert "5 relevant found after screening 80 of 200" in svg


def test_two_figures_on_a_page_share_no_id():
    first, second = (
        {element.get("id") for element in ElementTree.fromstring(CURVE.svg(name)).iter()}
        for name in ("first", "second")
    )
    assert first & second == {None}


def test_recall_is_shown_only_when_the_truth_is_known():
    assert "100%" in words(RecallCurve([1, 4], 10, 20, relevant=2).svg())
    assert not any("%" in word for word in words(CURVE.svg()))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "curve",
    [RecallCurve([], 0, 0), RecallCurve([], 9, 9, relevant=0), RecallCurve([1], 1, 1, stop=1)],
)
def test_empty_and_tiny_screenings_draw(curve):
    assert "Records screened" in words(curve.svg())


def test_the_drawing_does_not_grow_with_the_review():
    assert len(RecallCurve(range(1, 400_000, 4), 400_000, 500_000).svg()) < 50_000


def test_threads_draw_what_one_thread_draws():
    def draw(total):
        return figures.to_svg(RecallCurve([1, 3], 5, total).figure(), "")

    totals = [10, 200, 3000, 40_000]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(draw, totals)) == [draw(total) for total in totals]


@pytest.mark.parametrize(("suffix", "mark"), [("svg", b"<svg"), ("PNG", b"PNG"), ("pdf", b"%PDF")])
def test_the_suffix_picks_the_format(tmp_path, suffix, mark):
    CURVE.save(tmp_path / f"é 1.{suffix}")
    assert mark in (tmp_path / f"é 1.{suffix}").read_bytes()[:100]


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"\.svg, \.png, \.pdf"):
        CURVE.save(tmp_path / "plot.docx")
    assert not list(tmp_path.iterdir())


def test_markup_and_dollars_stay_text():
    text = '<script>$a_1$ & "研究"</script>'
    svg = figures.to_svg(labelled(text), f"{text}\x01")
    assert words(svg) == [text]
    assert "<script" not in svg


def test_an_image_is_refused_rather_than_drawn_with_blanks():
    with pytest.raises(TopsiftError, match="Save the figure as SVG"):
        figures.to_image(labelled("\U00031350"), "png")  # A rare ideograph.


@given(st.text("aW é研ก-", max_size=80))
def test_wrapping_loses_no_letter_and_bounds_each_line(text):
    lines = wrap(text, 8)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(line.count("W") + line.count("研") <= 8 for line in lines)
