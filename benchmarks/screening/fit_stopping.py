"""Fit the stopping rule's constants, and measure them on reviews held out from the fit."""

from dataclasses import asdict, replace
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit
from scipy.stats import nbinom

from benchmarks.screening import runs
from topsift.metrics import needed
from topsift.stopping import TARGETS, first_stop, remainder, rule

CHECKPOINTS = 40
LEVELS = (remainder.RANGE_LEVEL, 0.95, 0.98, 0.99, 0.995)
TRAINING_RELIABILITY = 0.97
# Low targets are met while finds still come quickly, so a stop that is early misses by far.
LOWEST_LEVELS = {0.8: 0.99, 0.9: 0.98}
SIZE_PREDICTORS = ("constant", "log_found")


def checkpoints(run):
    """Evenly spaced moments at which the estimate may speak: (history, curve, relevant unread)."""
    whole = run.history()
    for screened in ((np.arange(CHECKPOINTS) + 0.5) / CHECKPOINTS * run.total).astype(int):
        history = whole.until(screened)
        curve = rule.ranked_curve(history)
        if rule.doubt(history, curve) is None:
            yield history, curve, len(run.found_at) - history.found


@cache
def _examples():
    """Each training run, with its checkpoints' predictors, relevant unread and records screened."""
    examples = []
    for run in runs.as_exported() + runs.keywords_blanked():
        points = [
            (remainder.predictors(curve), left, len(history.labels))
            for history, curve, left in checkpoints(run)
        ]
        examples.append((run, points))
    return examples


def _design(points, names):
    return np.array([[point[0][name] for name in names] for point in points])


def _named(names, values):
    return dict(zip(names, values.round(3).tolist(), strict=True))


@cache
def fit_rule(held_out_fold=None):
    """The estimate, and for each target the lowest level at which the training runs meet it."""
    fitted = fit_remainder(held_out_fold)
    training = [run for run, _ in _examples() if run.fold != held_out_fold]

    def reliable(target, level):
        if level < LOWEST_LEVELS.get(target, 0):
            return False
        constants = replace(fitted, level={str(target): level})
        stops = {run: stop_of(run, target, constants) for run in set(training)}
        return np.mean([met(run, stops[run], target) for run in training]) >= TRAINING_RELIABILITY

    levels = {
        str(target): next((level for level in LEVELS if reliable(target, level)), LEVELS[-1])
        for target in TARGETS
    }
    return replace(fitted, level=levels)


def fit_remainder(held_out_fold):
    examples = [example for example in _examples() if example[0].fold != held_out_fold]
    points = [point for _, some in examples for point in some]
    names = list(points[0][0])
    for_mean, for_size = _design(points, names), _design(points, SIZE_PREDICTORS)
    left = np.array([point[1] for point in points])

    def surprise(parameters):
        mean = np.exp(for_mean @ parameters[: len(names)])
        size = np.exp(for_size @ parameters[len(names) :])
        return -nbinom.logpmf(left, size, size / (size + mean)).mean()

    start = np.append(np.linalg.lstsq(for_mean, np.log(left + 0.5))[0], [0.0, 0.0])
    log_mean, log_size = np.split(minimize(surprise, start, method="BFGS").x, [len(names)])
    sizes = {run.review: len(run.found_at) for run, _ in examples}.values()
    return remainder.Constants(
        log_mean=_named(names, log_mean),
        log_size=_named(SIZE_PREDICTORS, log_size),
        most_found=max(sizes),
        reviews=len(sizes),
        testing={str(t): sum(needed(size, t) < size for size in sizes) for t in TARGETS},
        level={},
        log_odds_to_read={},
        reliability={},
    )


def fit_to_read(target, held_out_fold=None):
    points, shares = [], []
    for run, some in _examples():
        if run.fold != held_out_fold:
            stop = stop_of(run, target, fit_rule(held_out_fold))
            ahead = [point for point in some if point[2] < stop < run.total]
            points += ahead
            shares += [(stop - point[2]) / (run.total - point[2]) for point in ahead]
    names = list(points[0][0])
    return _named(names, np.linalg.lstsq(_design(points, names), logit(shares))[0])


def stop_of(run, target=0.95, constants=None, served=rule.Served.RANKED):
    """Where the rule first says stop, by default with constants fitted without the run's fold."""
    constants = constants or fit_rule(run.fold)
    return first_stop(run.history(served), target, constants, _earliest(run, target, served))


@cache
def _earliest(run, target, served):
    """Before this, no choice of constants can stop the run."""

    def possible(history):
        doubt = rule.doubt(history, rule.ranked_curve(history))
        return doubt is None or rule.urn_says_stop(history, target)

    return run.history(served).first_time(possible)


def found_by(run, screened):
    return int(np.searchsorted(run.found_at, screened, "right"))


def met(run, screened, target=0.95):
    return found_by(run, screened) >= needed(len(run.found_at), target)


def write_constants():
    core = runs.as_exported() + runs.keywords_blanked()
    constants = replace(
        fit_rule(),
        log_odds_to_read={str(target): fit_to_read(target) for target in TARGETS},
        reliability={
            str(target): round(np.mean([met(run, stop_of(run, target), target) for run in core]), 3)
            for target in TARGETS
        },
    )
    heading = "# Written by `python -m benchmarks.screening fit`. See docs/stopping.md.\n"
    remainder.FILE.write_text(heading + _toml(asdict(constants)), encoding="utf-8")


def _toml(table, path=""):
    def key(name):
        return name if name.isidentifier() else f'"{name}"'

    values = [f"{key(k)} = {v}\n" for k, v in table.items() if not isinstance(v, dict)]
    tables = [_toml(v, f"{path}.{key(k)}") for k, v in table.items() if isinstance(v, dict)]
    return "".join([f"\n[{path[1:]}]\n" if path and values else "", *values, *tables])
