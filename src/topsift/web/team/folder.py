"""What a server keeps in its folder, and how that is backed up."""

from __future__ import annotations

import secrets
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from topsift.errors import FileError
from topsift.review import SUFFIX, copy_review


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
            if file.stem in backup.reviews or file.stem in backup.problems:
                continue
            try:
                copy_review(file, copy.reviews / file.name)
                backup.reviews.append(file.stem)
            except FileError as error:
                # One damaged review must not cost the other teams their backup.
                if Path(error.path) != file:
                    raise
                backup.problems[file.stem] = str(error)

    def _copy_accounts(self, copy: ServerFolder) -> None:
        try:
            with (
                closing(sqlite3.connect(self.accounts, timeout=30)) as live,
                closing(sqlite3.connect(copy.accounts)) as saved,
            ):
                live.backup(saved)
                (finding,) = saved.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.Error as error:
            raise FileError(self.accounts, f"cannot be copied: {error}") from error
        if finding != "ok":
            raise FileError(self.accounts, "is damaged; restore it from an earlier backup")
