"""Invented records on a few plain themes."""

import numpy as np

from topsift.records import Record

THEMES = [
    ["proton beam", "uveal melanoma", "eye", "tumor", "radiation", "retina", "cyclotron"],
    ["chronic pain", "physical exercise", "spine", "posture", "massage", "muscle", "disability"],
    ["smoking cessation", "nicotine patch", "tobacco", "cigarette", "craving", "smoker", "relapse"],
    ["breast milk", "premature infant", "formula", "mother", "nursery", "birth", "midwife"],
]
SHARED = ["hospital", "doctor", "city", "winter", "cost", "survey", "clinic", "nurse"]


def themed(count, seed=0, noise=0.3):
    """The records, and the number of each one's theme."""
    rng = np.random.default_rng(seed)
    themes = np.arange(count) % len(THEMES)

    def text(theme, length):
        pools = [SHARED if rng.random() < noise else THEMES[theme] for _ in range(length)]
        return " and the ".join(pool[rng.integers(len(pool))] for pool in pools)

    return [Record(text(theme, 2), text(theme, 12) + ".") for theme in themes], themes
