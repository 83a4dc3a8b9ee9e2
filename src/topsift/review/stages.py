"""The two stages of screening, their verdicts, and the ways in which a record comes up."""

ABSTRACT, FULL_TEXT = "abstract", "full_text"
VERDICTS = {
    ABSTRACT: ("include", "exclude", "maybe"),
    FULL_TEXT: ("include", "exclude", "not_retrieved"),
}
STAGES = tuple(VERDICTS)
# How a record came up: from the queue, under the names of `stopping.Served`, or otherwise.
SERVED = ("ranked", "other", "random", "probed")
UNSERVED = ("chosen", "imported")
