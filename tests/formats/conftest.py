import pytest

from topsift.formats import read_file


@pytest.fixture
def save(tmp_path):
    """Put text or bytes in a file whose name says nothing of its format."""

    def save(content, name="export é.dat"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def load(save):
    return lambda content, **options: read_file(save(content), **options)
