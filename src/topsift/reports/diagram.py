"""Draw a flow chart's boxes and arrows. Lengths are in points, and y runs downwards."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, Rectangle
from matplotlib.transforms import Affine2D

from topsift.reports import figures
from topsift.reports.figures import ACCENT, FAINT, INK, MUTED
from topsift.reports.flow import Box, Chart
from topsift.reports.lettering import wrap

SIZE, LEADING, INDENT = 9, 12.5, 8
PADDING, GAP, MARGIN, BAND = 8, 22, 6, 20
LEFT = MARGIN + BAND + 10


@lru_cache(maxsize=16)
def svg(chart: Chart) -> str:
    return figures.to_svg(_figure(chart), chart.description, "flow")


def image(chart: Chart, kind: str) -> bytes:
    return figures.to_image(_figure(chart), kind, chart.description)


def _figure(chart: Chart) -> Figure:
    with figures.drawing() as figure:
        _Sheet(figure, 210 if len(chart.columns) == 1 else 148).draw(chart)
    return figure


class _Sheet:
    def __init__(self, figure: Figure, box_width: float) -> None:
        self.figure, self.box_width = figure, box_width
        self.points = Affine2D()  # Set last, once the height is known.
        self.place = self.points + figure.transFigure

    def draw(self, chart: Chart) -> None:
        lefts = [LEFT + 2 * n * (self.box_width + GAP) for n in range(len(chart.columns))]
        arm_width = 2 * self.box_width + GAP
        for left, column in zip(lefts, chart.columns, strict=True):
            self.label(column.heading, left, MARGIN, arm_width, BAND, FAINT)

        tops = [MARGIN + BAND + 10.0]
        for row, steps in enumerate(zip(*(c.steps for c in chart.columns), strict=True)):
            top = tops[-1]
            tallest = max(self.height(box) for step in steps for box in step)
            tops.append(top + max(tallest, 0 if row else 84) + GAP)
            for left, step in zip(lefts, steps, strict=True):
                bottom = self.box(step.reached, left, top)
                level = (
                    top + min(bottom, self.box(step.left, left + arm_width / 2 + GAP / 2, top))
                ) / 2
                self.arrow((left + self.box_width, level), (left + self.box_width + GAP, level))
                middle = left + self.box_width / 2
                if left == LEFT or step is not chart.columns[-1].steps[-1]:
                    self.arrow((middle, bottom), (middle, tops[-1]))
                else:  # The second arm joins the first at the included studies.
                    level = tops[-1] + self.height(chart.included) / 2
                    self.arrow((middle, bottom), (middle, level), (LEFT + self.box_width, level))
        end = max(self.box(chart.included, LEFT, tops[-1], ACCENT), tops[-1] + 58)

        phases = ("Identification", "Screening", "Included")
        spans = ((tops[0], tops[1] - GAP), (tops[1], tops[-1] - GAP), (tops[-1], end))
        for phase, (top, bottom) in zip(phases, spans, strict=True):
            self.label(phase, MARGIN, top, BAND, bottom - top, ACCENT, alpha=0.22)

        width, y = lefts[-1] + arm_width + MARGIN, end + 8
        for note in chart.notes:
            for line in wrap(note, (width - LEFT - MARGIN) / (SIZE - 1.5)):
                y += LEADING - 1.5
                self.text(line, LEFT, y, size=SIZE - 1.5, color=MUTED)
        height = y + MARGIN
        self.figure.set_size_inches(width / 72, height / 72)
        self.points.scale(1 / width, -1 / height).translate(0, 1)

    def lines(self, box: Box) -> list[tuple[float, str]]:
        """Each line of a box, wrapped, with its indent. A line that runs on is indented further."""
        wrapped = []
        for label, count, depth in box:
            text = label if count is None else f"{label} (n\xa0=\xa0{count:,})"
            indent, hang = depth * INDENT, INDENT / 2 if depth else 0
            pieces = wrap(text, (self.box_width - 2 * PADDING - indent - hang) / SIZE)
            wrapped += [(indent + hang * bool(n), piece) for n, piece in enumerate(pieces)]
        return wrapped

    def height(self, box: Box) -> float:
        return len(self.lines(box)) * LEADING + 2 * PADDING

    def box(self, box: Box, left: float, top: float, colour: str = MUTED) -> float:
        """Draw a box and return its lower edge."""
        height = self.height(box)
        self.rectangle(left, top, self.box_width, height, fill=False, edgecolor=colour, lw=0.9)
        for number, (indent, line) in enumerate(self.lines(box)):
            self.text(line, left + PADDING + indent, top + PADDING + SIZE + number * LEADING)
        return top + height

    def label(
        self,
        text: str,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str,
        alpha: float = 1,
    ) -> None:
        self.rectangle(x, y, width, height, facecolor=fill, alpha=alpha, lw=0)
        upright = width > height
        across, down = (0, SIZE / 3) if upright else (SIZE / 3, 0)
        self.text(
            text,
            x + width / 2 + across,
            y + height / 2 + down,
            ha="center",
            weight="bold",
            rotation=0 if upright else 90,
            rotation_mode="anchor",
        )

    def arrow(self, *path: tuple[float, float]) -> None:
        tip = complex(*path[-1])
        back = complex(*path[-2]) - tip
        back *= 6 / abs(back)
        head = [(p.real, p.imag) for p in (tip, tip + back * (1 + 0.45j), tip + back * (1 - 0.45j))]
        xs, ys = zip(*path[:-1], ((tip + back).real, (tip + back).imag), strict=True)
        shaft = Line2D(xs, ys, color=MUTED, lw=0.9, solid_capstyle="butt", transform=self.place)
        self.figure.add_artist(shaft)
        self.figure.add_artist(Polygon(head, facecolor=MUTED, lw=0, transform=self.place))

    def rectangle(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        self.figure.add_artist(Rectangle((x, y), width, height, transform=self.place, **style))

    def text(self, text: str, x: float, y: float, **style: Any) -> None:
        self.figure.text(x, y, text, transform=self.place, **{"size": SIZE, "color": INK, **style})
