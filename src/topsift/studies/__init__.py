"""Experiments on labelled searches: simulations, and studies described by a TOML file."""
