import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of reference data, which is other people's and not part of the project."""
    folder = os.environ.get("TOPSIFT_DATA")
    if not folder:
        pytest.skip("TOPSIFT_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep tests out of the user's feature cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOPSIFT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
