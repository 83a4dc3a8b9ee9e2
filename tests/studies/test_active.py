import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from tests.support.studies import rows, word_counts, write_study
from topsift import recipes
from topsift.cli import main
from topsift.studies.active import measures
from topsift.studies.active.curves import POOL, STOP_SET, TEST, learning_curve, workload_curve
from topsift.studies.active.protocol import Setup, read_protocol
from topsift.studies.active.study import Plan
from topsift.studies.inputs.datasets import Dataset
from topsift.studies.inputs.study_file import load_study

MATRIX, TRUTH = word_counts(120, signal=6)
ROLES = np.tile([POOL, POOL, POOL, POOL, TEST, STOP_SET], 20)
RUN = {"recipe": "svm-bow", "start": "random", "query": "uncertainty", "stream": [0]}
COUNTS = [20, 40, 60, 80]


def curve(truth=TRUTH, roles=ROLES, measured=COUNTS, watch=True, **changes):
    settings = RUN | changes
    return learning_curve(
        MATRIX, truth, roles, counts=COUNTS, measured=measured, watch=watch, **settings
    )


def planned(study, size=1000):
    protocol = read_protocol(load_study(study))
    matrices = {(name, whole): None for name in recipes.RECIPES for whole in (False, True)}
    plan = Plan(protocol, Dataset("set", [], np.arange(size) % 10 == 0))
    return protocol, [(setup, task) for _, setup, task in plan.tasks(matrices)]


def test_labels_outside_the_pool_are_never_seen():
    flipped = TRUTH ^ (ROLES != POOL)
    assert np.array_equal(curve()["test"], curve(flipped)["test"])


def test_a_stop_set_outlasts_the_pool():
    assert not np.isnan(curve()["confidence"]).any()
    on_pool = curve(roles=np.where(ROLES == STOP_SET, TEST, ROLES))
    assert np.isnan(on_pool["confidence"]).tolist() == [False, False, False, True]


@pytest.mark.parametrize(("query", "expected"), [("diversity", [80]), ("threshold", COUNTS)])
def test_refits_only_for_a_query_or_a_measurement(monkeypatch, query, expected):
    from topsift.classifiers.rbf_svm import RbfSvm

    sizes, fit = [], RbfSvm.fit
    monkeypatch.setattr(RbfSvm, "fit", lambda *call: (sizes.append(len(call[1])), fit(*call)))
    curve(measured=[80], watch=False, query=query)
    assert sizes == expected


@pytest.mark.parametrize("recipe", ["svm-bow", "rf-bow"])
def test_workload_counts_labels_and_predictions(recipe):
    def run(threshold):
        settings = RUN | {"recipe": recipe, "counts": [30, 60, 120]}
        return workload_curve(MATRIX, TRUTH, threshold=threshold, **settings)

    assert run(0)["read"].tolist() == [120] * 3
    assert run(2)["read"].tolist() == [30, 60, 120]
    assert run(0.3)["found"][0] > run(2)["found"][0]
    assert run(0.3)["found"][-1] == TRUTH.sum()


def test_wss_is_the_papers():
    truth = np.arange(100) < 20
    repeats = [
        {"read": np.array([20, 50, 100]), "found": np.array([10, 18, 20])},
        {"read": np.array([30, 60, 100]), "found": np.array([14, 20, 20])},
    ]
    load = measures.pooled_workload([10, 40, 100], truth, repeats)
    assert load.wss == pytest.approx([1 - 0.25 - (1 - 0.6), 1 - 0.55 - (1 - 0.95), 0])
    assert load.wss_at(0.95) == pytest.approx(0.4)


def test_pr_auc_is_pooled_rather_than_averaged():
    folds = [{"test": np.array([[0.9, 0.8]])}, {"test": np.array([[0.2, 0.1]])}]
    pooled = measures.pooled_curve(np.array([100]), [np.array([True, False])] * 2, folds)
    assert pooled.at(100) == pytest.approx((1 + 2 / 3) / 2)


def test_stops_are_averaged_over_folds_and_a_missing_one_is_the_end():
    learning = measures.Curve(np.array([20, 40, 60, 80, 100]), np.array([0.1, 0.2, 0.3, 0.4, 0.5]))
    stop = measures.mean_stop(learning, [np.ones(5), np.zeros(5)], 0.5, in_a_row=3)
    assert stop == measures.Stop(80, 0.4)


def test_the_built_in_study_is_the_papers_protocol():
    protocol, tasks = planned("cichosz-2024")
    assert len(load_study("cichosz-2024").sources) == 15
    assert len(protocol.grid) == 40
    assert not any(map(protocol.is_coarse, protocol.grid))
    own = [task for setup, task in tasks if setup == Setup("rf-bow", "random", "uncertainty")]
    assert [task.function for task in own] == [learning_curve] * 50 + [workload_curve] * 10
    assert own[0].settings["measured"] == list(range(50, 901, 10))
    tested = [task.inputs[2] == TEST for task in own[:50]]
    assert (np.sum(tested[:10], axis=0) == 1).all()
    assert {own[0].inputs[1][test].sum() for test in tested} == {10}
    assert not np.array_equal(tested[0], tested[10])


def test_coarse_batches_end_on_the_same_stages_and_spare_the_main_set_ups(tmp_path):
    study = tmp_path / "coarse.toml"
    study.write_text('extends = "cichosz-2024"\ncoarse_batch = 0.05')
    exact, coarse = (dict(planned(name)[1][::-1]) for name in ("cichosz-2024", study))
    main_setup = Setup("svm-bow", "random", "uncertainty")
    other = replace(main_setup, start="cluster")
    assert coarse[main_setup].settings == exact[main_setup].settings
    assert coarse[other].settings["measured"] == exact[other].settings["measured"]
    assert set(np.diff(exact[other].settings["counts"])) == {10}
    assert set(np.diff(coarse[other].settings["counts"])) <= {30, 40, 50, 60, 70}


def test_one_command_writes_every_table_and_figure(tmp_path, monkeypatch):
    # The paper's whole grid, made quick: training FastText and the forests are tested elsewhere.
    for name in ("svm-fasttext", "rf-bow", "rf-fasttext"):
        quick = replace(recipes.get("svm-bow"), name=name)
        monkeypatch.setitem(recipes.RECIPES, name, quick)
    settings = 'extends = "cichosz-2024"\ncoarse_batch = 0.5\ntitle = "<b>Mine</b>"'
    study, out = write_study(tmp_path, settings, sizes=(30, 36, 42)), tmp_path / "out"
    command = ["study", str(study), "--out", str(out), "--jobs", "1", "--json"]
    result = CliRunner().invoke(main, command, catch_exceptions=False)

    assert json.loads(result.stdout)["computed"] == 3 * (2 * 42 + 6)
    assert "Learning curves" in result.stderr
    names = [f"table-{n}" for n in range(2, 11)] + [f"figure-{n}" for n in range(1, 5)]
    assert all(rows(out, name) for name in names)
    table = {(row["query"], row["labelled"]): row for row in rows(out, "table-3")}
    assert table["uncertainty", "25%"]["rf-bow (paper)"] == "0.5"
    assert table["uncertainty", "25%"]["coarser batch"] == "no"
    assert table["minority", "25%"]["coarser batch"] == "yes"
    assert table["diversity", "100%"]["rf-bow"] == table["uncertainty", "100%"]["rf-bow"]
    assert float(table["uncertainty", "100%"]["svm-bow"]) > 0.3
    assert rows(out, "table-9")[-1]["svm-fasttext (paper)"] == "0.28"
    line = "default, likeliest, labels only"
    first = next(row for row in rows(out, "figure-5") if row["line"] == line)
    found = (float(first["WSS"]) + 0.1) * 7  # Three of 30 records are read, and 7 are relevant.
    assert round(found, 2) in (0, 1, 2, 3)
    assert {row["reproduced"] for row in rows(out, "findings")} == {"yes", "no"}
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 5
    assert "&lt;b&gt;Mine" in page
    assert "<b>" not in page
