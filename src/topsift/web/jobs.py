"""Long work, done in a thread so that the page can show its progress."""

from __future__ import annotations

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.db import connections

from topsift.web.failures import OWN_ERROR, known_cause

Progress = Callable[..., None]
Work = Callable[[Progress], Any]

IMPORTING, PREPARING = "Importing", "Preparing the ranking"
BRIEF = 0.1  # seconds: work that ends sooner needs no progress bar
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

    def succeeds_shortly(self) -> bool:
        return self.finished.wait(BRIEF) and not self.error

    def run(self, work: Work) -> None:
        try:
            self.result = work(self.report)
        except Exception as error:
            self.error = known_cause(error) or OWN_ERROR
            if self.error == OWN_ERROR:
                logging.getLogger(__name__).exception("%s failed", self.title)
        finally:
            connections.close_all()  # this thread's, to the account store
            self.finished.set()


class Jobs:
    """One person's jobs, in one review or outside any."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()

    @property
    def running(self) -> list[Job]:
        with self._lock:
            return [job for job in self._jobs.values() if not job.finished.is_set()]

    def start(self, title: str, work: Work) -> Job:
        job = Job(title)
        self.keep(job)
        threading.Thread(target=job.run, args=(work,), daemon=True).start()
        return job

    def ensure(self, title: str, work: Work) -> Job:
        """Start the work, unless a job of this title is already doing it."""
        with self._lock:
            same = next((job for job in self.running if job.title == title), None)
            return same or self.start(title, work)

    def keep(self, job: Job) -> None:
        with self._lock:
            for old in [old for old in self._jobs.values() if old.finished.is_set()][:-KEPT]:
                del self._jobs[old.id]
            self._jobs[job.id] = job

    def get(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def forget(self, job_id: str) -> bool:
        """False if another request got there first."""
        with self._lock:
            return self._jobs.pop(job_id, None) is not None
