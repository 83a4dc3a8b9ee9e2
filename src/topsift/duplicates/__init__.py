"""Finding the records that describe one publication.

`citation` normalises a record and `candidates` picks the pairs worth comparing. `titles` and
`fields` compare a pair, `evidence` sums that up, and `rules` judges it. `grouping` joins the sure
pairs without letting a chain of matches join different papers.
"""

from topsift.duplicates.grouping import Duplicates, find_duplicates
from topsift.duplicates.merging import merge_records, merge_screenings, most_complete

__all__ = ["Duplicates", "find_duplicates", "merge_records", "merge_screenings", "most_complete"]
