"""`fit` writes the shipped constants. Without it, the docs' tables and plot are written.

Runs are kept in benchmarks/.results, so a second call goes on where the first one ended.
"""

import sys

from benchmarks.screening import fit_prior, fit_stopping, ranking_tables, stopping_tables

if sys.argv[1:] == ["fit"]:
    fit_prior.write_prior()
    fit_stopping.write_constants()
elif sys.argv[1:]:
    raise SystemExit(__doc__)
else:
    stopping_tables.publish_all()
    ranking_tables.publish_all()
