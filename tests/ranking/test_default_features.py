from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topsift import Record
from topsift.features import default
from topsift.features.default import DENSE_COLUMNS, default_features
from topsift.review.demo import labelled_records

texts = st.text(max_size=30) | st.sampled_from(["knee pain", "knee", "pain trial 12"])
any_record = st.builds(
    Record,
    title=texts,
    abstract=texts,
    keywords=st.lists(texts, max_size=2),
    year=st.none() | st.integers(0, 9999),
)


@given(st.lists(any_record, max_size=6))
def test_any_records_give_finite_rows_that_start_with_the_dense_columns(records):
    matrix = default_features(records).matrix
    assert matrix.shape[0] == len(records)
    assert np.isfinite(matrix.data).all()
    for start in matrix.indptr[:-1]:
        assert matrix.indices[start : start + DENSE_COLUMNS].tolist() == list(range(DENSE_COLUMNS))


def test_chunks_do_not_change_the_result(monkeypatch):
    records = labelled_records()[0]
    whole = default_features(records).matrix.toarray()
    monkeypatch.setattr(default, "CHUNK", 64)
    assert np.allclose(default_features(iter(records)).matrix.toarray(), whole, atol=1e-4)


def test_a_cached_result_is_used_without_reading_the_records(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPSIFT_CACHE", str(tmp_path))
    records = labelled_records()[0][:40]
    first = default_features(records, "key")
    again = default_features(map(pytest.fail, ["read again"]), "key")
    assert (first.matrix != again.matrix).nnz == 0
    assert (first.match("older adults") == again.match("older adults")).all()

    next(tmp_path.glob("*.npz")).write_bytes(b"damaged")
    assert (default_features(records, "key").matrix != first.matrix).nnz == 0


@pytest.mark.parametrize(
    ("question", "about", "other"),
    [
        ("糖尿病", "二型糖尿病患者的运动治疗", "高血压老年人群饮食调查"),
        ("ДИАБЕТ", "диабет у детей", "астма и курение"),
        ("मधुमेह", "बच्चों में मधुमेह", "मध और धूम्रपान"),
        ("oedeme cerebral", "Œdème cérébral aigu", "Fracture du poignet"),
        ("hastalığında", "Wilson hastalığının tedavisi", "Çocuklarda astım"),
    ],
)
def test_other_languages_and_scripts_match(question, about, other):
    match = default_features([Record(title) for title in (about, about, other, other)]).match(
        question
    )
    assert match[0] > match[2] == 0


def test_a_record_without_keywords_counts_as_average():
    records = [
        Record(f"Trial of {drug}", keywords=["Humans", drug])
        for drug in ("aspirin", "heparin") * 10
    ]
    features = default_features([*records, replace(records[0], keywords=[])])
    sizes = [len(vocabulary.hashes) for vocabulary in features.lexicon.vocabularies.values()]
    keywords = features.matrix.toarray()[:, -sum(sizes[-2:]) :]
    assert keywords[-1].any()
    assert keywords[-1] == pytest.approx(keywords[:-1].mean(axis=0))
