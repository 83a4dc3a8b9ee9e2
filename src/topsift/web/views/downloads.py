"""Files that are written on request, and then streamed from disk."""

from __future__ import annotations

import io
from collections.abc import Callable
from pathlib import Path

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from topsift.errors import TopsiftError
from topsift.web.access import Visit
from topsift.web.jobs import Job, Progress
from topsift.web.navigation import from_script
from topsift.web.scratch import Scratch

Write = Callable[[Path, Progress], object]


class _Download(io.FileIO):
    """A written file, which is deleted only once closed, as Windows requires."""

    def __init__(self, scratch: Scratch, path: Path, saved_as: str) -> None:
        self._scratch, self.saved_as = scratch, saved_as
        super().__init__(path)

    def close(self) -> None:
        super().close()
        self._scratch.discard()

    def response(self) -> FileResponse:
        return FileResponse(self, as_attachment=True, filename=self.saved_as)


def send_file(request: HttpRequest, visit: Visit, name: str, write: Write) -> HttpResponse:
    """A page gets the progress of the writing. Anything else waits for the file."""

    def work(progress: Progress) -> _Download:
        progress(0, None, "Writing")
        scratch = Scratch()
        path = scratch.path / f"download{Path(name).suffix}"
        write(path, progress)
        return _Download(scratch, path, name)

    if from_script(request):
        return _state(request, visit.jobs.start(f"Writing {name}", work))
    return work(lambda *_: None).response()


def fetch(request: HttpRequest, visit: Visit, job: str) -> HttpResponse:
    found = visit.jobs.get(job)
    if found and from_script(request):
        return _state(request, found)
    if not (found and isinstance(found.result, _Download) and visit.jobs.forget(job)):
        raise TopsiftError("That download is no longer here. Ask for it again.")
    return found.result.response()


def _state(request: HttpRequest, job: Job) -> HttpResponse:
    context = {"job": job, "ready": job.succeeds_shortly()}
    return render(request, "topsift/parts/download.html", context)
