"""The manual is true: its examples run, its links lead somewhere, and it covers every command."""

import csv
import re
import shlex
from pathlib import Path
from urllib.parse import unquote

import click
import pytest

from topsift.cli import main
from topsift.formats import write
from topsift.records import Screening
from topsift.review.demo import labelled_records, searches

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose_of(page):
    return BLOCK.sub("", text_of(page))


def examples_in(page):
    return [block for block in BLOCK.finditer(text_of(page)) if block[1] == "python"]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options_of(command):
    options = [p for p in command.params if isinstance(p, click.Option) and not p.hidden]
    return {name for p in options for name in (*p.opts, *p.secondary_opts) if name[:2] == "--"}


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def example_folder(tmp_path, monkeypatch):
    """The files that examples may name."""
    monkeypatch.chdir(tmp_path)
    for name, search in zip(("search.ris", "update.ris"), searches(), strict=True):
        write(name, [(record, Screening()) for record in search.records])
    with Path("labelled.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(r.title, r.abstract, int(t)) for r, t in zip(*labelled_records(), strict=True)]
        csv.writer(file).writerows([("title", "abstract", "label"), *rows])


@each_page([page for page in PAGES if examples_in(page)])
def test_python_examples_run(page, example_folder):
    names = {"__name__": "example"}
    for block in examples_in(page):
        # Padded, so that a traceback gives the line of the page.
        padding = "\n" * text_of(page).count("\n", 0, block.start(2))
        exec(compile(padding + block[2], str(page), "exec"), names)


@each_page(PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"]\(([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    for link in (link for link in links if not re.match(r"\w+:", link)):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


@each_page(PAGES)
def test_commands_shown_exist_with_their_options(page):
    blocks = "".join(block[2] for block in BLOCK.finditer(text_of(page)) if block[1] != "python")
    shown = re.findall(r"^(?:\$ )?(?:uv run )?topsift (\w.*)", blocks.replace("\\\n", ""), re.M)
    shown += re.findall(r"`(?:uv run )?topsift (\w[^`]*)`", prose_of(page))
    for line in shown:
        name, *words = shlex.split(re.split(r" (?:\||&&|>) ", line)[0], comments=True)
        assert name in main.commands, line
        options = set(re.findall(r"(?<![\w-])--[\w-]+", " ".join(words)))
        assert options <= options_of(main.commands[name]) | {"--help"}, line


@pytest.mark.parametrize("name", sorted(main.commands))
def test_the_reference_covers_each_command_and_its_options(name):
    sections = re.split(r"^## ", text_of(ROOT / "docs/cli.md"), flags=re.MULTILINE)
    [section] = [section for section in sections if section.startswith(f"{name}\n")]
    documented = set(re.findall(r"--[\w-]+", " ".join(re.findall(r"^\| `.*?\|", section, re.M))))
    assert documented == options_of(main.commands[name])
