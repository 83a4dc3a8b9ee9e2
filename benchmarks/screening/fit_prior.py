"""Fit the word prior: one logistic regression over reviews, with an intercept for each."""

from collections import Counter
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from benchmarks.screening.reviews import suite
from topsift.features.default import word_prior
from topsift.features.default.blocks import Counts, Vocabulary, look_up
from topsift.features.default.terms import Stems, hash_of, terms_by_block

# A word is general if it is in this share of the records of this share of the reviews.
RECORD_SHARE, REVIEW_SHARE = 0.004, 0.35
PENALTY = 0.015
EXCLUSIONS_KEPT = 600


@cache
def _words_of(review):
    """The review's common stems, its vocabulary, and the words and labels of a sample."""
    records, truth = review.load()
    stems = Stems()
    counts = Counts.of(terms_by_block(records, stems)["words"], len(records))
    vocabulary = Vocabulary.of([counts])
    common = set(vocabulary.hashes[vocabulary.holders >= RECORD_SHARE * len(records)].tolist())
    excluded = np.random.default_rng(0).permutation(np.flatnonzero(~truth))[:EXCLUSIONS_KEPT]
    rows = np.append(np.flatnonzero(truth), excluded)
    presence = word_prior.presence(vocabulary.frequencies(counts))[rows]
    spelled = {stems.stem(word) for word, hashed in stems.items() if hashed in common}
    return spelled, vocabulary, presence, truth[rows]


@cache
def fit_prior(held_out_fold=None):
    reviews = [review for review in suite("core") if review.fold != held_out_fold]
    parts = [_words_of(review) for review in reviews]
    family_sizes = Counter(review.family for review in reviews)
    seen = Counter(stem for part in parts for stem in part[0])
    general = sorted(stem for stem, count in seen.items() if count >= REVIEW_SHARE * len(parts))
    hashes = np.array([hash_of(stem) for stem in general], np.uint32)
    blocks, weights = [], []
    for review, (_, vocabulary, presence, truth) in zip(reviews, parts, strict=True):
        columns, known = look_up(vocabulary.hashes, hashes)
        shape = (len(vocabulary.hashes), len(general))
        picked = (np.ones(known.sum()), (columns[known], np.flatnonzero(known)))
        blocks.append(presence @ csr_array(picked, shape))
        # Classes weigh alike, and so do topics, except those with few relevant records.
        trust = truth.sum() / (truth.sum() + 30) / family_sizes[review.family]
        weights.append(trust / np.where(truth, truth.sum(), (~truth).sum()))
    words, weight = vstack(blocks, format="csr"), np.concatenate(weights)
    sign = np.concatenate([part[3] for part in parts]) * 2.0 - 1
    owner = np.repeat(np.arange(len(parts)), [len(part[3]) for part in parts])

    def objective(parameters):
        slopes, intercepts = np.split(parameters, [len(general)])
        margin = sign * (words @ slopes + intercepts[owner])
        pull = -weight * sign * expit(-margin)
        value = weight @ np.logaddexp(0, -margin) + PENALTY / 2 * slopes @ slopes
        return value, np.append(words.T @ pull + PENALTY * slopes, np.bincount(owner, pull))

    fitted = minimize(objective, np.zeros(len(general) + len(parts)), jac=True, method="L-BFGS-B")
    return dict(zip(general, fitted.x.round(2).tolist(), strict=False))


def write_prior():
    ranked = sorted(fit_prior().items(), key=lambda item: -item[1])
    lines = ["stem,weight", *(f"{stem},{weight:g}" for stem, weight in ranked if weight)]
    word_prior.FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")
