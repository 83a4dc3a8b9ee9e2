import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topsift.web.reading import highlight, sections


@pytest.mark.parametrize(
    ("abstract", "headings"),
    [
        ("BACKGROUND: One. METHODS AND RESULTS: Two.", ["BACKGROUND", "METHODS AND RESULTS"]),
        ("Aim: One.Main outcome measures: Two.", ["Aim", "Main outcome measures"]),
        ("Opening. Methods. We did. Results. It held.", ["", "Methods", "Results"]),
        ("OBJECTIVE To test., RESULTS 12 fell.", ["OBJECTIVE", "RESULTS"]),
        (
            "Background It hurts. Result(s): Less. Patients 9 to 12 left.",
            ["Background", "Result(s)"],
        ),
        ("HINTERGRUND: Eins. ERGEBNISSE: Zwei.", ["HINTERGRUND", "ERGEBNISSE"]),
        ("Results were poor (OR: 1.2; 95% CI: 1-2). Patients with COPD: none.", [""]),
        ("", [""]),
    ],
)
def test_an_abstract_breaks_at_its_headings(abstract, headings):
    assert [heading for heading, _ in sections(abstract)] == headings


PIECES = ["METHODS: ", "Results. ", "AIM ", "The", " ", ". ", "<b>", "&", "trial", "\n", "3"]
abstracts = st.lists(st.sampled_from(PIECES)).map("".join)


@given(abstracts)
def test_no_word_is_lost_between_sections(abstract):
    joined = "".join(heading + text for heading, text in sections(abstract))
    assert re.findall(r"\w", joined) == re.findall(r"\w", abstract)


def test_terms_match_whole_words_and_the_longest_wins():
    text = "Randomised, non-randomised; rats in trials of 高血压药"
    assert re.findall(
        r'<mark class="(\w+)">(.*?)</mark>',
        highlight(text, ["random*", "高血压"], ["non randomised", "rat", "*"]),
    ) == [("include", "Randomised"), ("exclude", "non-randomised"), ("include", "高血压")]


@given(abstracts, st.lists(st.sampled_from([*PIECES, "amp", "mark", "(", "b*"]) | st.text()))
def test_highlighting_adds_marks_and_nothing_else(text, terms):
    plain = re.sub(r'<mark class="include">|</mark>', "", highlight(text, terms, []))
    assert "<" not in plain
    assert html.unescape(plain) == text
