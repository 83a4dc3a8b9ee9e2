"""Finding the records that describe one publication.

`citation` normalises a record, `candidates` picks the pairs worth comparing, `evidence` and `rules`
judge a pair, and `grouping` joins the sure pairs without letting a chain join different papers.
"""

from topsift.duplicates.grouping import Duplicates, find_duplicates
from topsift.duplicates.merging import merge_records, most_complete

__all__ = ["Duplicates", "find_duplicates", "merge_records", "most_complete"]
