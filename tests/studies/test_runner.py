import os
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import numpy as np
import pytest

from tests.support.studies import tables, total, wait_for, write_study
from topsift.errors import TopsiftError
from topsift.reports.studies.run import run_study
from topsift.studies.running.runner import Runner
from topsift.studies.running.tasks import Task

SETTINGS = 'recipes = ["svm-bow"]\nqueries = ["uncertainty", "random"]'


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """A study, and the outcome of running it undisturbed on one core."""
    folder = tmp_path_factory.mktemp("local")
    study = write_study(folder, SETTINGS, folds=5, repeats=6)
    return study, run_study(study, folder / "out", jobs=1)


def stored(out):
    try:
        with closing(
            sqlite3.connect(f"{(out / 'results.sqlite').as_uri()}?mode=ro", uri=True)
        ) as db:
            return db.execute("SELECT count(*) FROM result").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def test_a_result_is_reused_only_for_the_same_settings_and_inputs(tmp_path):
    progress = []
    with Runner(tmp_path, jobs=1, report=lambda *call: progress.append(call)) as run:
        tasks = [Task(total, {"times": times}, (np.arange(4),), cost=times) for times in (1, 3)]
        assert [result["total"] for result in run.run(tasks, "sums")] == [6, 18]
        assert progress == [(0, 4, "sums"), (1, 4, "sums"), (4, 4, "sums")]
        tasks = [Task(total, {"times": 3}, (np.arange(size),)) for size in (5, 4)]
        assert [result["total"] for result in run.run(tasks, "sums")] == [30, 18]
        assert (run.computed, run.reused) == (3, 1)


def test_changed_settings_leave_nothing_of_the_old_ones(tmp_path):
    run_study(write_study(tmp_path, SETTINGS), tmp_path / "reused", jobs=1)
    (tmp_path / "reused" / "notes.txt").write_text("mine")
    changed = write_study(tmp_path, 'recipes = ["svm-bow"]\nseed = 1')
    assert run_study(changed, tmp_path / "reused", jobs=1).reused == 0
    run_study(changed, tmp_path / "fresh", jobs=1)
    assert tables(tmp_path / "reused") == tables(tmp_path / "fresh")
    assert (tmp_path / "reused" / "notes.txt").exists()


def test_resumes_after_a_kill_on_two_cores(tmp_path, local):
    study, expected = local
    command = [sys.executable, "-m", "topsift", "study", study, "--out", tmp_path, "--jobs", "1"]
    with subprocess.Popen(command) as process:
        wait_for(lambda: stored(tmp_path) >= 3)
        process.kill()
    resumed = run_study(study, tmp_path, jobs=2)
    assert resumed.reused >= 3
    assert resumed.reused + resumed.computed == expected.computed
    assert tables(tmp_path) == tables(expected.report.parent)


def test_a_damaged_store_is_named(tmp_path):
    (tmp_path / "results.sqlite").write_text("not a database" * 100)
    with pytest.raises(TopsiftError, match=r"results\.sqlite"):
        Runner(tmp_path)


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler's address, and two worker processes with folders of their own."""
    from distributed import Client, LocalCluster

    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with ExitStack() as stack:
        address = stack.enter_context(LocalCluster(n_workers=0, **quiet)).scheduler_address
        workers = []
        for name in ("one", "two"):
            home = tmp_path / name
            home.mkdir()
            command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
            command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", home]
            own = os.environ | {"TOPSIFT_CACHE": str(home), "TMPDIR": str(home)}
            workers.append(stack.enter_context(subprocess.Popen(command, cwd=home, env=own)))
            stack.callback(workers[-1].kill)
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=240)
        yield address, workers


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(tmp_path, local, cluster):
    (study, expected), (address, workers) = local, cluster
    run_study(study, tmp_path / "whole", scheduler=address)
    assert tables(tmp_path / "whole") == tables(expected.report.parent)

    # With the study's files gone by the time that tasks run, the workers cannot be reading them.
    def disturb(done, work, stage):
        for path in tmp_path.glob("*.csv") if work else ():
            path.unlink()
        if work and done > work / 4:
            workers[0].kill()

    copy = write_study(tmp_path, SETTINGS, folds=5, repeats=6)
    run_study(copy, tmp_path / "killed", scheduler=address, progress=disturb)
    assert workers[0].wait(60) != 0
    assert tables(tmp_path / "killed") == tables(expected.report.parent)


def test_a_scheduler_that_has_gone_is_one_line(tmp_path, monkeypatch):
    from distributed import LocalCluster

    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=0, **quiet) as gone:
        address = gone.scheduler_address
    monkeypatch.setattr("topsift.studies.running.cluster.CONNECT_SECONDS", 0.2)
    with pytest.raises(TopsiftError, match="Could not reach a Dask scheduler"):
        Runner(tmp_path, scheduler=address)
