"""The results as Markdown."""

import math
from itertools import pairwise

LIMIT = 12


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|")
    print(flush=True)


def duration(seconds):
    if seconds < 1:
        return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:.{1 if seconds < 100 else 0}f} s"


def print_results(results, cases, sizes, clock):
    """`results` maps (feature, interface, size) to a case's figures, or to why it has none."""
    header = ["feature", "through", *(f"{size:,}" for size in sizes), "growth per tenfold"]
    for title, figure, show in [
        ("Time", clock, duration),
        ("Peak memory", "mib", lambda mib: f"{mib:,.0f} MiB"),
    ]:
        rows = []
        for case in cases:
            found = {size: results.get((case.feature, case.interface, size)) for size in sizes}
            if any(found.values()):
                cells = [_cell(result, figure, show) for result in found.values()]
                rows.append([case.feature, case.interface, *cells, _growth(found, figure)])
        print(f"### {title}\n")
        print_table(header, rows)
    print("Where a step is repeated, the time is the median, with the slowest in brackets.")
    print("Decisions come after a pause of 1 ms for each 1,000 records, which is not timed.")
    print("Memory is the whole process's: for dedup and features, with all the records in a list.")
    print(f"Growth above {LIMIT} is in bold.\n")


def _cell(result, figure, show):
    if not result or "failure" in result:
        return result["failure"] if result else ""
    repeated = figure == "seconds" and result["slowest"] > result["seconds"]
    return show(result[figure]) + (f" ({show(result['slowest'])})" if repeated else "")


def _growth(found, figure):
    points = [(size, result[figure]) for size, result in found.items() if figure in (result or ())]
    factors = [
        (high / low) ** (1 / math.log10(large / small))
        for (small, low), (large, high) in pairwise(points)
    ]
    return ", ".join(f"**{x:.1f}**" if x > LIMIT else f"{x:.1f}" for x in factors)
