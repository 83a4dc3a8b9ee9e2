"""Kill a busy team server, or fill its disk, and check that nothing acknowledged is lost."""

import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path

from tests.support.team import (
    ROOT,
    add_member,
    decide,
    first_record,
    invitation,
    join,
    logged,
    moved,
    serve,
    set_mode,
    upload,
)
from topsift import Review
from topsift.records import Record

IMPORT_SIZE = 100
IMPORTED = "publications added"
GONE = (OSError, HTTPException)


def invented_records(rng, size):
    def words(length):
        return " ".join(f"w{rng.randrange(5000)}x" for _ in range(length))

    return [Record(title=words(9), abstract=words(25)) for _ in range(size)]


class Trial:
    """Two people screen one review, while one of them imports searches into another."""

    def __init__(self, folder, seed, size):
        self.folder, self.rng = folder, random.Random(seed)
        self.decisions, self.unanswered, self.imports = [], {}, []
        self.interrupted = Counter()
        self.numbers, self.searches_stored = count(), 0
        with tempfile.TemporaryDirectory() as scratch, serve(folder) as server:
            file = Path(scratch, "screened.topsift")
            with Review.create(file) as review:
                review.add_records(invented_records(self.rng, size))
            olive = join(server.link, "olive")
            olive.post("/new", {"title": "growing"})
            upload(olive, file)
            set_mode(olive, "screened", "dual")
            self.people = {"olive": olive, "ana": join(invitation(olive, "screened"), "ana")}

    def connect(self, server):
        """Point everyone at a new server, and retry what the last one left unanswered."""
        self.people = {name: moved(client, server.origin) for name, client in self.people.items()}
        for name in list(self.unanswered):
            assert self.send(name).status == 200
        return {name: first_record(client, "screened") for name, client in self.people.items()}

    def send(self, name):
        form, verdict = self.unanswered[name]
        answer = decide(self.people[name], "screened", form, verdict)
        if answer.status == 200:
            self.decisions.append((name, int(form["record"]), verdict))
            del self.unanswered[name]
        return answer

    def screen(self, name, form):
        """Decide until the server refuses, and return its answer."""
        while True:
            self.unanswered[name] = form, "exclude" if int(form["record"]) % 7 else "include"
            if (answer := self.send(name)).status != 200:
                return answer
            form = answer.hidden("decision")

    def import_search(self):
        """Returns the page on which the import ended."""
        name = f"search-{next(self.numbers)}.csv"
        records = invented_records(random.Random(name), IMPORT_SIZE)
        text = "title,abstract\n" + "".join(f"{r.title},{r.abstract}\n" for r in records)
        olive = self.people["olive"]
        answer = olive.post("/r/growing/searches/upload", files=[("files", name, text.encode())])
        while "<progress" in answer.text:
            answer = olive.get(answer.url)
        if IMPORTED in answer.text:
            self.imports.append(name)
        return answer

    def import_searches(self):
        while IMPORTED in (answer := self.import_search()).text:
            pass
        return answer

    def kill_once(self):
        with ThreadPoolExecutor() as pool, serve(self.folder) as server:
            forms, work = self.connect(server), []
            if self.rng.random() < 0.5:
                # One import first, or the kill would fall while the importer's code is loading.
                assert IMPORTED in self.import_search().text
                work.append(pool.submit(self.import_searches))
                self.interrupted["imports"] += 1
            work += [pool.submit(self.screen, *pair) for pair in forms.items()]
            # Counting decisions keeps the moment varied, however fast the machine is.
            goal = len(self.decisions) + self.rng.randint(1, 20)
            while len(self.decisions) < goal and not any(task.done() for task in work):
                time.sleep(0.005)
            time.sleep(self.rng.uniform(0, 0.1))
            server.kill()
            assert "Traceback" not in server.errors, server.errors
            for task in work:
                with suppress(*GONE):
                    raise AssertionError(task.result().text)
        self.interrupted["decisions"] += len(self.unanswered)

    def check(self):
        # On a copy, so that the next server finds the files just as the kill left them.
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(self.folder, Path(scratch, "copy"))
            screened, growing = (copy / f"reviews/{n}.topsift" for n in ("screened", "growing"))
            for file in (copy / "accounts.sqlite3", screened, growing):
                with closing(sqlite3.connect(file)) as database:
                    assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                    assert database.execute("PRAGMA foreign_key_check").fetchall() == []

            stored, acknowledged = Counter(logged(screened)), Counter(self.decisions)
            in_flight = {(n, int(f["record"]), v) for n, (f, v) in self.unanswered.items()}
            self.interrupted["stored"] += len(in_flight & stored.keys())
            assert not acknowledged - stored, "an acknowledged decision was lost"
            assert set(stored - acknowledged) <= in_flight, "nobody made this decision"
            assert max(stored.values(), default=1) == 1, "a decision was doubled"

            with Review.open(growing) as review:
                searches = review.searches.all()
                self.searches_stored = len(searches)
                assert set(self.imports) <= {search.name for search in searches}
                assert review.status().records == IMPORT_SIZE * len(searches), "half an import"


def survive_kills(folder, kills, seed=0, report=lambda done, total: None):
    trial = Trial(folder, seed, size=200 + 30 * kills)
    for done in range(kills):
        trial.kill_once()
        trial.check()
        report(done + 1, kills)
    with serve(folder) as server:
        trial.connect(server)
    assert not trial.unanswered
    trial.check()
    return trial


def survive_full_disk(disk):
    """`disk` is a small file system of its own, which this fills to the last byte."""
    trial, ballast = Trial(disk / "server", seed=0, size=2000), disk / "ballast"
    with serve(trial.folder) as server:
        forms = trial.connect(server)
        olive = trial.people["olive"]
        assert IMPORTED in trial.import_search().text
        # A little is left, so that the disk fills in the middle of a write.
        ballast.write_bytes(bytes(shutil.disk_usage(disk).free - 500_000))

        refusals = [trial.screen(*pair) for pair in forms.items()] + [trial.import_searches()]
        while (
            'id="link"'
            in (answer := olive.post("/r/screened/team/invite", {"role": "viewer"})).text
        ):
            pass
        for refusal in [*refusals, answer]:
            assert "disk is full" in refusal.text, refusal.text
        assert olive.get("/r/screened/records/").status == 200
        trial.check()

        ballast.unlink()
        trial.connect(server)
        assert IMPORTED in trial.import_search().text
        add_member(olive, "growing", trial.people["ana"])
        assert "Traceback" not in server.errors, server.errors
    trial.check()
    return trial


def on_small_disk(mount_point):
    """Run `survive_full_disk` on a real 32 MB file system. None where one cannot be made."""
    # The mount exists only for this one process and its children, and needs no privileges.
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=32m tmpfs "$0" && exec "$@"']
    if not shutil.which("unshare") or subprocess.run([*mounted, mount_point, "true"]).returncode:
        return None
    command = [*mounted, mount_point, sys.executable, "-m", __name__, mount_point]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


if __name__ == "__main__":
    survived = survive_full_disk(Path(sys.argv[1]))
    print(f"{len(survived.decisions)} decisions and {len(survived.imports)} imports kept")
