"""Passive-learning studies, as in Mo et al. (2015)."""
