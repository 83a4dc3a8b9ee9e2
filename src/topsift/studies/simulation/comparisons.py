"""Published stopping rules that a simulation can show beside the default one, chosen by name."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from topsift.arrays import UNSEEN, Mask
from topsift.errors import TopsiftError
from topsift.loop import Learner
from topsift.stopping import convergence, diagnostics

# Each rule's setting, unless the name gives one after a colon.
SETTINGS = {
    "hypergeometric": 0.95,
    "knee": 1000,
    "in-a-row": 50,
    "confidence": 0.8,
    "stability": 0.98,
}


class Comparisons:
    def __init__(self, names: Sequence[str], target: float) -> None:
        self._rules = {name: _parse(name) for name in names}
        self._target = target
        self._convergence = convergence.Convergence()
        self._screened: list[int] = []
        # These rules watch the classifier, so the run must go on until they have spoken.
        self.watching = any(kind in convergence.THRESHOLDS for kind, _ in self._rules.values())

    def observe(self, learner: Learner) -> None:
        if self.watching:
            unseen = learner.labels == UNSEEN
            self._convergence.observe(learner.predict(np.arange(len(unseen))), unseen)
            self._screened.append(int(np.count_nonzero(~unseen)))

    def stops(self, relevant: Mask) -> dict[str, int]:
        """Records screened when each rule first said stop; the record count if never."""
        return {
            name: self._stop(kind, setting, relevant) or len(relevant)
            for name, (kind, setting) in self._rules.items()
        }

    def _stop(self, kind: str, setting: float, relevant: Mask) -> int | None:
        if kind in convergence.THRESHOLDS:
            iteration = convergence.first_met(self._convergence.signals[kind], setting)
            return None if iteration is None else self._screened[iteration]
        rules: dict[str, Callable[[Mask], bool]] = {
            "hypergeometric": lambda seen: (
                diagnostics.hypergeometric_p(seen, len(relevant), self._target) < 1 - setting
            ),
            "knee": lambda seen: diagnostics.knee(seen, int(setting)),
            "in-a-row": lambda seen: diagnostics.in_a_row(seen, int(setting)),
        }
        return diagnostics.first_stop_of(rules[kind], relevant)


def _parse(name: str) -> tuple[str, float]:
    kind, _, text = name.partition(":")
    if kind not in SETTINGS:
        raise TopsiftError(f"There is no rule {kind!r}. Choose from: {', '.join(SETTINGS)}.")
    usual = SETTINGS[kind]
    counts = isinstance(usual, int)
    try:
        setting = type(usual)(text or usual)
    except ValueError:
        setting = 0
    if not (setting >= 1 if counts else 0 < setting < 1):
        wanted = "a whole number above 0" if counts else "a number between 0 and 1"
        raise TopsiftError(f"The rule {kind} takes {wanted}, such as {kind}:{usual}.")
    return kind, setting
