import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topsift.features.topics import corpus as corpus_module
from topsift.features.topics.corpus import read_corpus
from topsift.features.topics.terms import Vocabulary, c_values, candidates, find_terms, word_classes


def words_of(text, **options):
    corpus = read_corpus([text], **options)
    return [corpus.words[word] for word in corpus.stream if word]


def counted(corpus, vocabulary):
    names = vocabulary.names(corpus)
    rows = vocabulary.count(corpus).toarray()
    return [{names[column]: row[column] for column in np.flatnonzero(row)} for row in rows]


def test_preprocessing_drops_case_stop_words_punctuation_and_digits():
    text = "The <i>Long-term</i> course of Crohn's disease (n=42, 95%): FEV1 &amp; back pain."
    assert words_of(text) == ["long", "term", "course", "crohn", "disease", "fev", "back", "pain"]


def test_names_with_digits_can_stay_whole():
    assert words_of("p53 in COVID-19, 2020", digits=True) == ["p53", "covid-19"]


def test_words_that_occur_once_are_dropped_and_the_rest_keep_their_usual_spelling():
    corpus = read_corpus(["Asthma and COPD in Zürich", "", "asthma, asthma; COPD"])
    assert counted(corpus, Vocabulary(corpus.repeated_words(), [])) == [
        {"asthma": 1, "COPD": 1},
        {},
        {"asthma": 2, "COPD": 1},
    ]


def test_c_value_discounts_use_inside_longer_terms():
    values = c_values({(1, 2, 3): 4, (4, 2, 3): 2, (2, 3): 10, (1, 2): 4})
    assert values == pytest.approx(
        {(1, 2, 3): 4 * math.log2(3), (4, 2, 3): 2 * math.log2(3), (2, 3): 10 - 3, (1, 2): 0}
    )


def test_candidates_are_adjectives_and_nouns_that_end_in_a_noun():
    corpus = read_corpus(["We measured chronic pain, fever and cough. Patients unable."] * 2)
    found = candidates(corpus, word_classes(corpus))
    assert {" ".join(corpus.words[word] for word in term) for term in found} == {"chronic pain"}


def test_a_term_counts_beside_its_words_but_not_inside_a_longer_term():
    corpus = read_corpus(["soft contact lens"] * 3 + ["a contact lens"] * 2 + ["contact, lens"])
    terms = find_terms(corpus, word_classes(corpus))
    rows = counted(corpus, Vocabulary(corpus.repeated_words(), terms))
    assert len(terms) == 2
    assert rows[0] == {"soft": 1, "contact": 1, "lens": 1, "soft contact lens": 1}
    assert rows[3] == {"contact": 1, "lens": 1, "contact lens": 1}
    assert rows[5] == {"contact": 1, "lens": 1}


WORDS = ["ant", "bee", "cat"]


@given(
    st.lists(st.lists(st.sampled_from([*WORDS, "."]), max_size=12), max_size=6),
    st.sets(st.lists(st.integers(1, 3), min_size=2, max_size=5).map(tuple), max_size=8),
)
def test_counting_terms_in_blocks_equals_a_plain_search(texts, terms):
    texts, terms = [WORDS, *texts], sorted(terms)
    expected = np.zeros((len(texts), len(terms)))
    for row, text in enumerate(texts):
        numbers = tuple(WORDS.index(word) + 1 if word in WORDS else 0 for word in text)
        spans = [(a, b) for b in range(len(text) + 1) for a in range(b) if numbers[a:b] in terms]
        for a, b in spans:
            if sum(c <= a and b <= d for c, d in spans) == 1:
                expected[row, terms.index(numbers[a:b])] += 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus_module, "_BLOCK", 2)
        counts = Vocabulary(np.array([1]), terms).count(read_corpus(map(" ".join, texts)))
    assert counts.toarray()[:, 1:].tolist() == expected.tolist()


def test_nouns_that_look_like_verbs_form_terms():
    corpus = read_corpus(["poor sleep and low back pain after topiramate therapy."] * 2)
    names = Vocabulary(np.array([], int), find_terms(corpus, word_classes(corpus))).names(corpus)
    assert set(names) == {"poor sleep", "low back pain", "topiramate therapy"}
