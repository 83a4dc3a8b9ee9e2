"""The team benchmarks drive a server with the same helpers as the tests."""

import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
support = import_module("team_support")
crashes = import_module("team_crashes")
