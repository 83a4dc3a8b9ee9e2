"""Long work, done in a thread so that the page can show its progress."""

from __future__ import annotations

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from topsift.errors import TopsiftError

Progress = Callable[..., None]
Work = Callable[[Progress], Any]

PREPARING = "Preparing the ranking"
KEPT = 20  # finished jobs that one person's pages can still ask for


@dataclass
class Job:
    title: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    step: str = ""
    percent: int | None = None
    result: Any = None
    error: str = ""
    finished: threading.Event = field(default_factory=threading.Event)

    def report(self, done: float, total: float | None, step: str | None = None) -> None:
        self.percent = int(100 * done / total) if total else None
        self.step = step or self.step

    def run(self, work: Work) -> None:
        try:
            self.result = work(self.report)
        except (TopsiftError, OSError) as error:
            self.error = str(error)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.error = "Topsift hit an error of its own; the details are in the terminal."
        finally:
            self.finished.set()


class Jobs:
    """One person's jobs in one review."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()

    def start(self, title: str, work: Work) -> Job:
        job = Job(title)
        with self._lock:
            for old in [old for old in self._jobs.values() if old.finished.is_set()][:-KEPT]:
                del self._jobs[old.id]
            self._jobs[job.id] = job
        threading.Thread(target=job.run, args=(work,), daemon=True).start()
        return job

    def get(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def ensure(self, title: str, work: Work) -> Job:
        """Start the work, unless a job of this title is already doing it."""
        with self._lock:
            running = (job for job in self._jobs.values() if not job.finished.is_set())
            same = next((job for job in running if job.title == title), None)
            return same or self.start(title, work)
