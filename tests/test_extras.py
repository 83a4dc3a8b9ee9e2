import sys

import pytest

from topsift import Review, TopsiftError
from topsift.extras import import_extra


def test_a_missing_extra_gives_the_command_for_this_environment(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(TopsiftError, match=r"topsift\[papers].* pip install ") as raised:
        import_extra("spacy", "papers")
    message = str(raised.value)
    assert sys.executable in message and '"spacy>=' in message and '"fasttext' in message
    assert "distributed" not in message


@pytest.mark.parametrize(("recipe", "module"), [("rf-bow", "spacy"), ("svm-fasttext", "fasttext")])
def test_a_review_refuses_a_recipe_that_cannot_run(tmp_path, monkeypatch, recipe, module):
    monkeypatch.setitem(sys.modules, module, None)
    with Review.create(tmp_path / "review.topsift") as review:
        with pytest.raises(TopsiftError, match=f"needs {module}"):
            review.configure(recipe=recipe)
        assert review.protocol.recipe == "default"
