import csv
import json

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

from topsift import TopsiftError, read_labelled, simulate
from topsift.cli import main
from topsift.review.demo import labelled_records
from topsift.stopping import History, Served, advise

RECORDS, TRUTH = labelled_records()
TRUTH = np.array(TRUTH)
PRIORS = [int(TRUTH.argmax()), int(TRUTH.argmin())]


@pytest.fixture(scope="module")
def result():
    return simulate(RECORDS, TRUTH, priors=PRIORS)


def advice_after(screened, result, truth):
    served = np.full(screened, Served.RANKED, np.int8)
    served[:2] = Served.CHOSEN
    return advise(History(len(truth), truth[result.order[:screened]].astype(np.int8), served))


def test_it_runs_to_the_last_relevant_record_and_the_stop(result):
    assert result.order[:2] == PRIORS
    assert len(set(result.order)) == len(result.order) == max(result.stop, result.found_at[-1])
    assert TRUTH[result.order].sum() == TRUTH.sum()
    said = [advice_after(count, result, TRUTH).can_stop for count in range(2, result.stop + 1)]
    assert said[-1]
    assert not any(said[:-1])
    assert result.stop < len(TRUTH)


def test_its_measures_are_those_of_its_order(result):
    place = np.full(len(TRUTH), len(TRUTH))
    place[result.order] = np.arange(len(result.order))
    assert result.loss == pytest.approx(1 - roc_auc_score(TRUTH, -place))
    reached = np.argmax(np.cumsum(TRUTH[result.order]) >= 0.95 * TRUTH.sum()) + 1
    assert result.wss95 == pytest.approx(0.95 - reached / len(TRUTH))


@pytest.mark.parametrize("screened", [10, 60, 120])
def test_unscreened_labels_change_neither_the_order_so_far_nor_the_advice(result, screened):
    changed = ~TRUTH
    changed[result.order[:screened]] = TRUTH[result.order[:screened]]
    other = simulate(RECORDS, changed, priors=PRIORS)
    assert other.order[: screened + 1] == result.order[: screened + 1]
    assert advice_after(screened, other, changed) == advice_after(screened, result, TRUTH)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"priors": [9999]}, "no prior row 9999"),
        ({"priors": [-1]}, "no prior row -1"),
        ({"priors": [3, 3]}, "given twice"),
        ({"recipe": "magic"}, "no recipe 'magic'"),
        ({"target": 0.5}, "recall target"),
        ({"compare": ["in-a-row:many"]}, "whole number"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(TopsiftError, match=message):
        simulate(RECORDS, TRUTH, **settings)


def test_the_command_repeats_itself_and_draws_the_curve(tmp_path):
    path = tmp_path / "labelled.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(r.title, r.abstract, int(t)) for r, t in zip(RECORDS, TRUTH, strict=True)]
        csv.writer(file).writerows([("title", "abstract", "truth"), *rows])

    def run(*options):
        ran = CliRunner().invoke(main, ["simulate", str(path), "--label", "truth", *options])
        assert ran.exit_code == 0, ran.output
        return ran.stdout

    first = json.loads(run("--json", "--seed", "4"))
    assert first == json.loads(run("--json", "--seed", "4"))
    assert first["order"] != json.loads(run("--json", "--seed", "5"))["order"]
    assert TRUTH[first["order"][:2]].tolist() == [True, False]

    rules = ["hypergeometric", "knee:100", "in-a-row:20", "confidence:0.6", "stability"]
    options = [word for rule in rules for word in ("--compare", rule)]
    table = run("--start", "cluster", "--plot", str(tmp_path / "recall.svg"), *options)
    assert all(rule in table for rule in rules)
    assert "<svg" in (tmp_path / "recall.svg").read_text(encoding="utf-8")


def test_a_real_review_beats_the_peers_run_from_the_same_priors(data):
    runs = json.loads((data / "asreview" / "simulations.json").read_text())
    peer = next(run for run in runs if run["review"] == "Cohen_ADHD")
    result = simulate(*read_labelled(data / "reviews" / "Cohen_ADHD.csv.gz"), priors=peer["priors"])
    assert sum(result.found_at) < sum(peer["found_at"])
    assert result.stop < peer["buscar_stop"]
    assert result.recall_at_stop >= 0.95
