"""Reading a study file. Its design reads the keys that are its own."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topsift.errors import FileError, StrPath, TopsiftError
from topsift.studies.inputs.section import Section

PAPERS = Path(__file__).parents[1] / "papers"
DESIGNS = ("active", "passive")
MOST_BYTES = 2**20


@dataclass(frozen=True)
class Source:
    """Where a data set comes from."""

    name: str
    file: str
    label: str = "label"
    url: str = ""
    url_label: str = "label"
    git_blob_sha1: str = ""
    optional: bool = False


@dataclass(frozen=True)
class Study:
    title: str
    design: str
    seed: int
    abstracts_only: bool
    sources: list[Source]
    # The design reads its own keys from here.
    settings: Section
    path: Path
    # The file's text, after that of any study that it extends.
    source: str


def built_in() -> list[str]:
    return sorted(path.stem for path in PAPERS.glob("*.toml"))


def load_study(name: StrPath) -> Study:
    """Read a built-in study by its name, or a TOML file."""
    path = PAPERS / f"{name}.toml" if str(name) in built_in() else Path(name)
    if not path.is_file():
        raise TopsiftError(
            f"There is no study {str(name)!r}. Give a TOML file or one of: {', '.join(built_in())}."
        )
    values, text = _read(path)
    settings = Section(values, path)
    sources = [_source(section) for section in settings.sections("datasets")]
    if not sources:
        settings.fail("datasets", "is missing: add a [[datasets]] table with a file")
    if len({source.name for source in sources}) < len(sources):
        settings.fail("datasets", "has two entries with the same name")
    return Study(
        title=settings.text("title", path.stem),
        design=settings.text("design", "active", DESIGNS),
        seed=settings.integer("seed", 0),
        abstracts_only=settings.flag("abstracts_only", False),
        sources=sources,
        settings=settings,
        path=path,
        source=text,
    )


def _read(path: Path) -> tuple[dict[str, Any], str]:
    if path.stat().st_size > MOST_BYTES:
        raise FileError(path, "is over 1 MB, too large for a study file")
    try:
        text = path.read_text(encoding="utf-8-sig")
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"is not a TOML file in UTF-8: {error}") from error
    if "extends" not in values:
        return values, text
    name = Section({"extends": values.pop("extends")}, path).text("extends", None, built_in())
    base, base_text = _read(PAPERS / f"{name}.toml")
    for key, value in values.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        base[key] = base[key] | value if both_tables else value
    return base, f"{base_text}\n# ---- {path.name} changes the above as follows. ----\n{text}"


def _source(section: Section) -> Source:
    file, label, url = section.text("file"), section.text("label", "label"), section.text("url", "")
    if url and not url.startswith(("https://", "http://")):
        section.fail("url", "must begin with https:// or http://")
    source = Source(
        name=section.text("name", Path(file).name.partition(".")[0]),
        file=file,
        label=label,
        url=url,
        url_label=section.text("url_label", label),
        git_blob_sha1=section.text("git_blob_sha1", None if url else "").lower(),
        optional=section.flag("optional", False),
    )
    if url and (len(source.git_blob_sha1) != 40 or source.git_blob_sha1.strip("0123456789abcdef")):
        section.fail("git_blob_sha1", "must be the 40 digits that `git hash-object FILE` prints")
    section.finish()
    return source
