"""The recall curve: relevant records found against records screened."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from topsift.arrays import Rows
from topsift.errors import StrPath
from topsift.reports import figures
from topsift.reports.figures import ACCENT, FAINT, INK, MUTED, WARNING

# More steps than this are finer than the eye or a printer can tell apart.
MOST_STEPS = 600


@dataclass(frozen=True)
class RecallCurve:
    """A screening so far. `found_at` holds the 1-based position of each relevant record."""

    found_at: Sequence[int] | Rows
    screened: int
    total: int
    stop: int | None = None  # Records screened when the rule advised stopping.
    relevant: int | None = None  # The true number, which only a simulation knows.
    left: tuple[float, float] | None = None  # Estimated relevant records still unread.

    def __post_init__(self) -> None:
        # A tuple makes the curve its own cache key.
        object.__setattr__(self, "found_at", tuple(np.sort(self.found_at).tolist()))

    @property
    def description(self) -> str:
        known = "" if self.relevant is None else f" of {self.relevant:,}"
        stop = "" if self.stop is None else f" Stopping was advised at {self.stop:,}."
        return (
            f"Recall curve: {len(self.found_at):,}{known} relevant found after screening"
            f" {self.screened:,} of {self.total:,} records.{stop}"
        )

    def svg(self, name: str = "recall") -> str:
        return _svg(self, name)

    def save(self, path: StrPath) -> None:
        figures.save(self.figure(), path, self.description)

    def figure(self) -> Figure:
        with figures.drawing(6.4, 3.3) as figure:
            # Fixed margins: a layout engine would draw everything twice.
            axes = figure.add_axes((0.115, 0.15, 0.84, 0.74))
            self._draw_lines(axes)
            self._draw_axes(axes)
            figure.legend(
                loc="upper left",
                bbox_to_anchor=(0.1, 1.01),
                ncols=4,
                fontsize=9,
                handlelength=1.4,
                columnspacing=1.4,
            )
        return figure

    def _draw_lines(self, axes: Axes) -> None:
        found = len(self.found_at)
        kept = np.unique(np.linspace(1, found, min(found, MOST_STEPS)).round().astype(int))
        x = [0, *(self.found_at[count - 1] for count in kept), self.screened]
        y = [0, *kept, found]
        axes.step(x, y, where="post", color=ACCENT, linewidth=2, label="Found", clip_on=False)
        if self.relevant is not None:
            ends = [0, self.total], [0, self.relevant]
            axes.plot(*ends, color=MUTED, linewidth=1, linestyle=":", label="Random order")
        elif self.screened < self.total:
            axes.axvspan(
                self.screened, self.total, facecolor=FAINT, alpha=0.5, lw=0, label="Unread"
            )
            axes.plot(self.screened, found, "o", color=ACCENT, markersize=5, clip_on=False)
            if self.left is not None:
                low, high = ([found, found + more] for more in self.left)
                span = [self.screened, self.total]
                axes.fill_between(
                    span, low, high, color=ACCENT, alpha=0.25, lw=0, label="May be left"
                )
        if self.stop is not None:
            axes.axvline(self.stop, color=WARNING, linewidth=1.3, ls="--", label="Stop advised")

    def _draw_axes(self, axes: Axes) -> None:
        axes.set_xlim(0, max(self.total, 1))
        axes.set_xlabel("Records screened", color=INK)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        if self.relevant:
            axes.set_ylim(0, self.relevant * 1.04)
            axes.set_ylabel("Recall")
            axes.set_yticks(np.linspace(0, self.relevant, 5))
            axes.yaxis.set_major_formatter(PercentFormatter(self.relevant, decimals=0))
        else:
            found = max(len(self.found_at), 4)
            # An early estimate can be huge; it may leave the plot rather than flatten the curve.
            most = min(len(self.found_at) + (self.left[1] if self.left else 0), 2 * found)
            axes.set_ylim(0, max(found, most) * 1.08)
            axes.set_ylabel("Relevant records found")
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
            axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.grid(axis="y")
        axes.tick_params(length=0, pad=5, labelsize=9)


@lru_cache(maxsize=16)
def _svg(curve: RecallCurve, name: str) -> str:
    return figures.to_svg(curve.figure(), curve.description, name)
