"""Watching a server's memory."""

import threading

import psutil


class PeakMemory:
    """The most memory that a process and its children held at once, in MiB.

    Where the system can tell, pages that they share are counted once.
    """

    def __init__(self, pid):
        self.mib = 0
        self._root, self._done = psutil.Process(pid), threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._done.set()
        self._thread.join()

    def _watch(self):
        while not self._done.wait(0.1):
            try:
                family = [self._root, *self._root.children(recursive=True)]
                usage = [process.memory_full_info() for process in family]
            except psutil.Error:  # a worker ended meanwhile
                continue
            self.mib = max(self.mib, sum(getattr(u, "pss", u.rss) for u in usage) / 2**20)
