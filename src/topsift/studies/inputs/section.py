"""Checked values from a TOML table. Every error names the file and the key."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from topsift.errors import FileError

T = TypeVar("T")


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
