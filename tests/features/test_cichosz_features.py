from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from tests.support.studies import WORDS
from topsift.features.cichosz.bag_of_words import bag_of_words
from topsift.features.cichosz.tokens import words
from topsift.features.cichosz.word_vectors import word_vectors
from topsift.records import Record


def test_words_leave_out_stop_words_numbers_and_punctuation():
    text = "The double-blind Trial of 120 naïve patients (p<0.05), with H2 blockers."
    assert list(words([text, ""])) == [
        ["double", "blind", "trial", "naïve", "patients", "blockers"],
        [],
    ]


def test_words_are_spacys_from_the_whole_text():
    import spacy

    text = "We cannot\u00a0say (e.g. I'd vs. 5mg/kg),\n\n  Crohn's—or 12.5% [n=3] U.S. β-blockers."
    tokens = spacy.blank("en")(text)
    expected = [token.lower_ for token in tokens if token.is_alpha and not token.is_stop]
    assert list(words([text, text])) == [expected] * 2


def test_bag_of_words_is_the_papers_count_vectorizer():
    rng = np.random.default_rng(0)
    chance = 1 / np.arange(1, len(WORDS) + 1) ** 1.5
    texts = [" ".join(rng.choice(WORDS, 12, p=chance / chance.sum())) for _ in range(300)]
    expected = CountVectorizer(min_df=0.01, max_df=0.95).fit_transform(texts).toarray()
    records = [Record(*text.split(" ", 1)) for text in texts]
    assert 10 < expected.shape[1] < len(set(" ".join(texts).split()))
    assert np.array_equal(bag_of_words(records).matrix.toarray(), expected)


@pytest.mark.parametrize("features", [bag_of_words, word_vectors])
@pytest.mark.parametrize("titles", [[], ["", "the 12"]])
def test_records_without_words_are_rows_of_zeros(features, titles):
    matrix = features([Record(title) for title in titles]).matrix
    assert matrix.shape[0] == len(titles)
    assert matrix.shape[1] > 0
    assert abs(matrix).sum() == 0


def test_word_vectors_are_means_of_unit_vectors_and_are_cached():
    records = [Record("aspirin"), Record("stroke"), Record("Aspirin", "and stroke"), Record("7")]
    one, other, both, none = matrix = word_vectors(records, key="tiny").matrix
    assert matrix.shape == (4, 100)
    assert np.linalg.norm(one) == pytest.approx(1)
    assert both == pytest.approx((one + other) / 2, abs=1e-6)
    assert not none.any()
    assert np.array_equal(word_vectors(iter([]), key="tiny").matrix, matrix)


def test_word_vectors_from_a_sample_apply_to_every_record(monkeypatch):
    import fasttext

    train, trained = fasttext.train_unsupervised, []

    def watched(path, **options):
        trained.extend(Path(path).read_text(encoding="utf-8").splitlines())
        return train(path, **options)

    monkeypatch.setattr(fasttext, "train_unsupervised", watched)
    monkeypatch.setattr("topsift.features.cichosz.word_vectors.MOST_TRAINED", 10)
    matrix = word_vectors([Record("aspirin", word) for word in WORDS[:30]]).matrix
    assert len(set(trained)) == len(trained) == 10
    assert len(matrix) == 30
    assert matrix.any(axis=1).all()
