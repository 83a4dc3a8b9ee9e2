"""Read values out of a query string or a form."""

from __future__ import annotations

import re
from collections.abc import Collection

from django.core.exceptions import BadRequest
from django.http import QueryDict

from topsift.errors import TopsiftError

ID = "[0-9]{1,15}"  # always fits in one of SQLite's integers


class IdConverter:
    regex = ID
    to_python = staticmethod(int)
    to_url = staticmethod(str)


def optional_number(values: QueryDict, name: str) -> int | None:
    text = values.get(name, "")
    return int(text) if re.fullmatch(ID, text) else None


def number(values: QueryDict, name: str) -> int:
    value = optional_number(values, name)
    if value is None:
        raise BadRequest(f"{name} must be a number")
    return value


def numbers(values: QueryDict, name: str) -> list[int]:
    return [int(text) for text in values.getlist(name) if re.fullmatch(ID, text)]


def page_number(values: QueryDict) -> int:
    return optional_number(values, "page") or 1


def choice(values: QueryDict, name: str, allowed: Collection[str]) -> str | None:
    return values[name] if values.get(name) in allowed else None


def required_choice(values: QueryDict, name: str, allowed: Collection[str]) -> str:
    if (value := choice(values, name, allowed)) is None:
        raise TopsiftError(f"Choose the {name}: {', '.join(allowed)}.")
    return value


def text(values: QueryDict, name: str) -> str:
    return values.get(name, "").replace("\r\n", "\n").strip()


def reason(values: QueryDict, verdict: str) -> str:
    """Only an exclusion has one, whatever was left in the field."""
    return text(values, "reason") if verdict == "exclude" else ""


def items(values: QueryDict, name: str, separators: str = ",;\n") -> list[str]:
    """A typed list, without blanks or repeats."""
    parts = (part.strip() for part in re.split(f"[{separators}]", text(values, name)))
    return list(dict.fromkeys(filter(None, parts)))
