"""Numbers in sentences."""


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """As in "1 record" and "1,200 records"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
