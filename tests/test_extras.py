import sys

import pytest

from topsift import TopsiftError
from topsift.extras import import_extra


def test_a_missing_extra_gives_the_command_for_this_environment(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(TopsiftError, match=r"topsift\[papers].* pip install ") as raised:
        import_extra("spacy", "papers")
    message = str(raised.value)
    assert sys.executable in message and '"spacy>=' in message and '"fasttext' in message
    assert "distributed" not in message
