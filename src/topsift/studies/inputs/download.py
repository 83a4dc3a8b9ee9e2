"""Fetching a study's data from pinned addresses."""

from __future__ import annotations

import hashlib
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

from topsift.errors import TopsiftError
from topsift.formats.output import atomic_write

MOST_BYTES = 500 * 2**20
TIMEOUT_SECONDS = 60


def git_blob_sha1(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def download(url: str, checksum: str, folder: Path) -> Path:
    """The path of a verified copy, which is fetched unless the folder already has one."""
    try:
        path = folder / f"{checksum}{Path(urlsplit(url).path).suffix}"
        if path.is_file() and git_blob_sha1(path.read_bytes()) == checksum:
            return path
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content = response.read(MOST_BYTES + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise TopsiftError(
            f"Could not download {url}: {error}. If you have the files, use --data."
        ) from error
    if len(content) > MOST_BYTES:
        raise TopsiftError(f"{url} is larger than the limit of {MOST_BYTES // 2**20} MB.")
    if (found := git_blob_sha1(content)) != checksum:
        raise TopsiftError(
            f"{url} is not the file that the study names: its checksum is {found}, not {checksum}."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_write(path, binary=True) as file:
        file.write(content)
    return path
