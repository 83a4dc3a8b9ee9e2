"""Drives ASReview LAB over loopback, through the calls that its own page makes."""

import json
import os
import socket
import sqlite3
import subprocess
import time
from contextlib import closing

from benchmarks.peers import ONE_CORE, program
from tests.support.web import Client


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Lab:
    """One server with one project made from `search`, kept in `folder`."""

    def __init__(self, folder, search):
        self.folder, self.search, self.labelled = folder, search, 0

    def __enter__(self):
        port = free_port()
        self.folder.mkdir()
        settings = {
            "ASREVIEW_PATH": str(self.folder),
            "ASREVIEW_LAB_TASK_MANAGER_HOST": "127.0.0.1",
            "ASREVIEW_LAB_TASK_MANAGER_PORT": str(free_port()),
        }
        options = ["--host", "127.0.0.1", "--port", str(port), "--port-retries", "0"]
        self.process = subprocess.Popen(
            [
                program("asreview", "asreview"),
                "lab",
                *options,
                "--no-browser",
                "--skip-update-check",
            ],
            cwd=self.folder,
            env=os.environ | ONE_CORE | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            self.client = self._connect(f"http://127.0.0.1:{port}/api/projects")
            files = [("file", self.search.name, self.search.read_bytes())]
            start = time.perf_counter()
            answer = self.client.post("/api/projects/create", {"mode": "oracle"}, files)
            self.seconds_to_create = time.perf_counter() - start
            self.project = json.loads(answer.text)["id"]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.wait()

    def _connect(self, address):
        while self.process.poll() is None:
            try:
                return Client(address)
            except OSError:
                time.sleep(0.2)
        raise SystemExit("ASReview LAB did not start.")

    def next_row(self):
        answer = self.client.get(f"/api/projects/{self.project}/get_record")
        return json.loads(answer.text)["result"]["record_id"]

    def label(self, row, relevant, retrain=False):
        """With `retrain`, return once the stored ranking comes from a model with this label."""
        form = {"record_id": row, "label": int(relevant)} | (
            {"retrain_model": 1} if retrain else {}
        )
        answer = self.client.post(f"/api/projects/{self.project}/record/{row}", form)
        assert answer.status == 200, answer.text
        self.labelled += 1
        deadline = time.monotonic() + 600
        while retrain and self._trained_on() != self.labelled:
            if time.monotonic() > deadline:
                raise SystemExit("ASReview LAB made no new ranking.")
            time.sleep(0.02)

    def _trained_on(self):
        results = (self.folder / self.project / "results.db").as_uri()
        with closing(sqlite3.connect(f"{results}?mode=ro", uri=True, timeout=60)) as db:
            row = db.execute("SELECT training_set FROM last_ranking LIMIT 1").fetchone()
        return row and row[0]
