"""The results as Markdown."""

import math
from itertools import pairwise

from benchmarks.markdown import table

LIMIT = 12


def duration(seconds):
    if seconds < 1:
        return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:.{1 if seconds < 100 else 0}f} s"


def of_results(results, cases, sizes, clock):
    """Tables by name. `results` maps (feature, interface, size) to figures, or to a failure."""
    header = ["feature", "through", *(f"{size:,}" for size in sizes), "worst growth"]
    tables = {}
    for name, figure, show in [("time", clock, duration), ("memory", "mib", "{:,.0f}".format)]:
        rows = []
        for case in cases:
            found = {size: results.get((case.feature, case.interface, size)) for size in sizes}
            if any(found.values()):
                cells = [_cell(result, figure, show) for result in found.values()]
                growth = _growth(found, figure, case.linear)
                rows.append([case.feature, case.interface, *cells, growth])
        tables[name] = table(header, rows)
    return tables


def _cell(result, figure, show):
    if not result or "failure" in result:
        return result["failure"] if result else ""
    repeated = figure == "seconds" and result["slowest"] > result["seconds"]
    return show(result[figure]) + (f" ({show(result['slowest'])})" if repeated else "")


def _growth(found, figure, linear):
    """The most that ten times the records cost, in bold if it is over the limit."""
    points = [(size, result[figure]) for size, result in found.items() if figure in (result or ())]
    factors = [
        (high / low) ** (1 / math.log10(large / small))
        for (small, low), (large, high) in pairwise(points)
    ]
    if not factors:
        return ""
    return f"**{max(factors):.1f}**" if linear and max(factors) > LIMIT else f"{max(factors):.1f}"
