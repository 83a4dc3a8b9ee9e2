"""What a server keeps in its folder, and how that is backed up."""

from __future__ import annotations

import secrets
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from topsift.errors import FileError
from topsift.review import SUFFIX, copy_review
from topsift.web.shelf import REMOVED

# Django's migrations upgrade an older account store. This number turns a newer one away.
FORMAT_VERSION = 1


@dataclass
class Backup:
    reviews: list[str] = field(default_factory=list)
    # Why each review that was left out could not be copied, by its name.
    problems: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ServerFolder:
    path: Path

    @property
    def accounts(self) -> Path:
        return self.path / "accounts.sqlite3"

    @property
    def reviews(self) -> Path:
        return self.path / "reviews"

    def create(self) -> None:
        """Make what is missing, closed to the machine's other users."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.reviews.mkdir(mode=0o700, exist_ok=True)
        self.accounts.touch(mode=0o600)

    def require_server(self) -> None:
        if not self.accounts.is_file():
            raise FileError(
                self.path, f"not a team server's folder: it has no {self.accounts.name}"
            )

    def stamp_format(self) -> None:
        with self._accounts_open("opened") as store:
            store.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    @contextmanager
    def _accounts_open(self, purpose: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.accounts, timeout=30)) as store:
                (version,) = store.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise FileError(
                        self.accounts,
                        f"was written by a newer Topsift (format {version}, and this one reads up "
                        f"to {FORMAT_VERSION}). Upgrade Topsift; nothing was changed",
                    )
                yield store
        except sqlite3.Error as error:
            raise FileError(self.accounts, f"cannot be {purpose}: {error}") from error

    def secret_key(self) -> str:
        """The key that signs logins and links. A new one ends them all, and loses nothing else."""
        file = self.path / "secret.key"
        file.touch(mode=0o600)
        if not file.stat().st_size:
            file.write_text(secrets.token_urlsafe(48), encoding="ascii")
        return file.read_text(encoding="ascii").strip()

    def back_up(self, target: Path) -> Backup:
        """Copy the accounts and reviews to a new folder that can be served.

        The secret key stays behind, so that a restore cannot revive a revoked login or a used link.
        """
        self.require_server()
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise FileError(target, "already exists; name a new folder for each backup")
        target.parent.mkdir(parents=True, exist_ok=True)
        backup = Backup()
        # The backup gets its name only once it is whole.
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as scratch:
            copy = ServerFolder(Path(scratch) / "backup")
            copy.create()
            # Accounts are copied after the reviews, so that everyone who decided has one. The
            # second pass takes any review that was created meanwhile, so its members find it.
            self._copy_reviews(copy, backup)
            self._copy_accounts(copy)
            self._copy_reviews(copy, backup)
            if target.exists():
                target.rmdir()
            copy.path.rename(target)
        return backup

    def _copy_reviews(self, copy: ServerFolder, backup: Backup) -> None:
        for file in sorted(self.reviews.glob(f"*{SUFFIX}")):
            _copy_review(file, copy.reviews, file.stem, backup)
        for file in sorted((self.reviews / REMOVED).glob(f"*{SUFFIX}")):
            _copy_review(file, copy.reviews / REMOVED, f"{REMOVED}/{file.stem}", backup)

    def _copy_accounts(self, copy: ServerFolder) -> None:
        with (
            self._accounts_open("copied") as live,
            closing(sqlite3.connect(copy.accounts)) as saved,
        ):
            live.backup(saved)
            (finding,) = saved.execute("PRAGMA integrity_check(1)").fetchone()
        if finding != "ok":
            raise FileError(self.accounts, "is damaged; restore it from an earlier backup")


def _copy_review(file: Path, folder: Path, name: str, backup: Backup) -> None:
    if name in backup.reviews or name in backup.problems:
        return
    folder.mkdir(exist_ok=True)
    try:
        copy_review(file, folder / file.name)
        backup.reviews.append(name)
    except FileError as error:
        if Path(error.path) != file:
            raise
        # One damaged review must not cost the other teams their backup. One that has just been
        # removed or restored is found in its new place by the second pass.
        if file.exists():
            backup.problems[name] = str(error)
