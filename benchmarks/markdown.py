"""Tables for the docs."""

import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def publish(page, name, text):
    """Print the text, and put it between the page's `<!-- name -->` and `<!-- end -->` marks."""
    print(f"\n{text}", flush=True)
    path = DOCS / page
    marked = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.S)
    content, count = marked.subn(lambda m: f"{m[1]}{text}\n{m[2]}", path.read_text("utf-8"))
    if count != 1:
        raise SystemExit(f"{path} has no place marked {name}.")
    path.write_text(content, encoding="utf-8")
