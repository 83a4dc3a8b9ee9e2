"""The words that pages use for the review's own names of things."""

VERDICTS = {
    "include": "Included",
    "maybe": "Maybe",
    "exclude": "Excluded",
    "not_retrieved": "Not retrieved",
}
STATES = VERDICTS | {"unscreened": "Unread", "sought": "Sought", "conflict": "In conflict"}
_ABBREVIATED = {"doi": "DOI", "pmid": "PubMed ID", "url": "URL"}


def states(*names: str) -> dict[str, str]:
    return {name: STATES[name] for name in names}


def field(name: str) -> str:
    return _ABBREVIATED.get(name) or name.replace("_", " ").capitalize()
