"""Reading a study file. Every error names the file and the key."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from topsift.errors import FileError, TopsiftError

T = TypeVar("T")

PAPERS = Path(__file__).parent / "papers"
DESIGNS = ("active", "passive")
MOST_BYTES = 2**20


class Section:
    """One TOML table. A default of None makes a key required."""

    def __init__(self, values: dict[str, Any], path: Path, prefix: str = "") -> None:
        self._values, self._path, self._prefix = values, path, prefix
        self._known: list[str] = []

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def fail(self, key: str, cause: str) -> NoReturn:
        raise FileError(self._path, f"{self._prefix}{key} {cause}")

    def finish(self) -> None:
        """Refuse any key that nothing has read, since it is probably misspelt."""
        for key in self._values:
            if key not in self._known:
                self.fail(key, f"is not a setting. The settings here: {', '.join(self._known)}")

    def flag(self, key: str, default: bool | None = None) -> bool:
        return self._typed(key, self._get(key, default), bool, "true or false")

    def text(self, key: str, default: str | None = None, choices: Collection[str] = ()) -> str:
        return self._text(key, self._get(key, default), choices)

    def integer(
        self, key: str, default: int | None = None, low: float = 0, high: float = math.inf
    ) -> int:
        return self._integer(key, self._get(key, default), low, high)

    def number(
        self, key: str, default: float | None = None, low: float = 0, high: float = math.inf
    ) -> float:
        return self._number(key, self._get(key, default), low, high)

    def texts(
        self, key: str, default: Sequence[str] | None = None, choices: Collection[str] = ()
    ) -> list[str]:
        return self._list(key, default, lambda value: self._text(key, value, choices))

    def integers(
        self, key: str, default: Sequence[int] | None = None, low: float = 0, high: float = math.inf
    ) -> list[int]:
        return self._list(key, default, lambda value: self._integer(key, value, low, high))

    def numbers(
        self,
        key: str,
        default: Sequence[float] | None = None,
        low: float = 0,
        high: float = math.inf,
    ) -> list[float]:
        return self._list(key, default, lambda value: self._number(key, value, low, high))

    def section(self, key: str) -> Section:
        values = self._typed(key, self._get(key, {}), dict, f"a table, written [{key}]")
        return Section(values, self._path, f"{self._prefix}{key}.")

    def sections(self, key: str) -> list[Section]:
        expected = f"a list of tables, written [[{key}]]"
        return [
            Section(self._typed(key, values, dict, expected), self._path, f"{key}[{number}].")
            for number, values in enumerate(self._typed(key, self._get(key, []), list, expected), 1)
        ]

    def _get(self, key: str, default: object) -> Any:
        if key not in self._known:
            self._known.append(key)
        if key not in self._values and default is None:
            self.fail(key, "is missing")
        return self._values.get(key, default)

    def _typed(self, key: str, value: Any, kind: type[T], expected: str) -> T:
        if type(value) is not kind:
            self.fail(key, f"must be {expected}, not {value!r:.60}")
        return value

    def _text(self, key: str, value: Any, choices: Collection[str]) -> str:
        text = self._typed(key, value, str, "text in quotes")
        if choices and text not in choices:
            self.fail(key, f"cannot be {text!r:.60}. Choose from: {', '.join(choices)}")
        return text

    def _integer(self, key: str, value: Any, low: float, high: float) -> int:
        self._number(key, self._typed(key, value, int, "a whole number"), low, high)
        return int(value)

    def _number(self, key: str, value: Any, low: float, high: float) -> float:
        if type(value) is not int:
            self._typed(key, value, float, "a number")
        if not low <= value <= high or abs(value) > 2**63:
            limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            self.fail(key, f"must be {limits}, not {value}")
        return float(value)

    def _list(self, key: str, default: Sequence[T] | None, check: Callable[[Any], T]) -> list[T]:
        given = self._get(key, None if default is None else list(default))
        values = [check(value) for value in self._typed(key, given, list, "a list in [brackets]")]
        if len(set(values)) < len(values):
            self.fail(key, "lists a value twice")
        if not values and (default is None or default):
            self.fail(key, "is empty")
        return values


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


def load_study(name: str | PathLike[str]) -> Study:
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
