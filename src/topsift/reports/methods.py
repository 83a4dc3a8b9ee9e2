"""The methods paragraph (PRISMA 2020, item 8). It says what the log shows, not what was planned."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from topsift.metrics import whole_percent
from topsift.reports.flow import is_complete
from topsift.stopping.remainder import RANGE_LEVEL
from topsift.wording import counted

if TYPE_CHECKING:
    from topsift.review import Agreement, Flow, Methods, Round
    from topsift.stopping import Advice

MODELS = {
    "default": "a linear support vector machine on the words of titles, abstracts and keywords",
    "svm-bow": "a support vector machine on word counts",
    "svm-fasttext": "a support vector machine on FastText word vectors",
    "rf-bow": "a random forest on word counts",
    "rf-fasttext": "a random forest on FastText word vectors",
    "svm-tfidf": "a support vector machine on TF-IDF word weights",
    "svm-topics": "a support vector machine on LDA topics",
    "svm-term-topics": "a support vector machine on term-enriched LDA topics",
}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def paragraph(facts: Methods, flow: Flow) -> str:
    parts = (
        _records(facts, flow),
        _screening(facts),
        _ranking(facts),
        _stopping(facts),
        _checks(facts),
        _full_text(facts, flow),
    )
    return " ".join(sentence for part in parts for sentence in part)


def _records(facts: Methods, flow: Flow) -> Iterator[str]:
    status = facts.status
    yield f"Study selection was managed in Topsift {facts.version}."
    if not status.records:
        yield "No search has been imported yet."
        return
    searches = _spelled(len(flow.searches), "search", "searches")
    found = f"From {searches}, {_were(status.records, 'record')}"
    if status.duplicates:
        how = f"({facts.merged_by_hand:,} by hand)" if facts.merged_by_hand else "automatically"
        removed = f"{_were(status.duplicates, 'duplicate')} removed {how}"
        yield f"{found} identified and {removed}, leaving {status.publications:,}."
    else:
        yield f"{found} identified, and none was removed as a duplicate."
    if facts.doubtful:
        yield f"Possible duplicates ({_spelled(facts.doubtful, 'pair')}) were left unchecked."


def _screening(facts: Methods) -> Iterator[str]:
    status = facts.status
    yield from _reviewers(facts, "abstract", "record", "screened {} on title and abstract")
    if status.waiting:
        yield f"A further decision is awaited on {_spelled(status.waiting, 'record')}."
    if facts.unblindings:
        day = facts.unblindings[0].time[:10]
        yield f"Blinding was first lifted on {day}, so later decisions may not be independent."


def _reviewers(facts: Methods, name: str, noun: str, done: str) -> Iterator[str]:
    stage = facts.stages[name]
    if not stage.screened:
        return
    people = len(stage.reviewers)
    who = _spelled(people, "reviewer").capitalize()
    if people > 1:
        who += f" ({', '.join(stage.reviewers)})"
    imported = facts.served["imported"] if name == "abstract" else 0
    if people:
        work = done.format(_spelled(stage.screened, noun))
        yield f"{who} {work}{', counting imported decisions' if imported else ''}."
    if imported or not people:
        yield (
            f"The decisions on {_spelled(imported or stage.screened, noun)} were imported from a"
            " file, which does not show who made them or how."
        )
    if people < 2:
        return
    if not stage.twice:
        yield f"Each of these {noun}s had one reviewer."
        return
    if stage.twice == stage.screened:
        yield f"Each of these {noun}s had at least two reviewers."
    else:
        yield f"At least two reviewers judged {stage.twice:,} of them, and one judged the rest."
    # In single screening nothing is hidden, so a second opinion need not be an independent one.
    if stage.mode != "single":
        until = " until blinding was lifted" if facts.unblindings else ""
        yield f"Reviewers worked independently, blind to each other's decisions{until}."
    if stage.pilot:
        yield f"A random sample of {_spelled(stage.pilot, noun)} was drawn as a pilot for everyone."
    yield from _agreement(stage.agreement, people)


def _agreement(agreement: Agreement, people: int) -> Iterator[str]:
    if agreement.compared:
        kappa = "undefined" if agreement.kappa is None else f"{agreement.kappa:.2f}"
        pooled = ", pooled over pairs of reviewers" if people > 2 else ""
        yield (
            f"They agreed in {agreement.agreed:,} of {agreement.compared:,} paired decisions"
            f" ({agreement.percent:.1f}%; Cohen's kappa {kappa}{pooled})."
        )
    if agreement.resolved:
        yield f"A recorded resolution settled {_spelled(agreement.resolved, 'conflict')}."
    if agreement.conflicts:
        yield f"A resolution is awaited for {_spelled(agreement.conflicts, 'conflict')}."


def _ranking(facts: Methods) -> Iterator[str]:
    if facts.served["ranked"] or facts.served["other"]:
        models = " and ".join(f"{MODELS[name]} (recipe “{name}”)" for name in facts.recipes)
        yield (
            f"Records were ordered by active learning, with {models}, retrained on the reviewers'"
            " decisions as they accrued."
        )
        queries = ("likeliest first" if q == "likeliest" else f"by “{q}”" for q in facts.queries)
        yield f"They were shown {' or '.join(queries)}; the software excluded none."
    if chosen := facts.served["chosen"]:
        yield f"Reviewers picked {_spelled(chosen, 'record')} by hand."


def _stopping(facts: Methods) -> Iterator[str]:
    relied_on: dict[str, None] = {}
    for position, each in enumerate(facts.rounds):
        if position:
            added = _spelled(each.publications, "new record")
            yield f"A later search added {added}, for which the stopping rule began afresh."
        elif len(facts.rounds) > 1:
            yield f"The first round held {_spelled(each.publications, 'record')}."
        yield from _round(facts, each)
        if each.finished and each.advice.unread and each.advice.can_stop:
            relied_on[each.advice.basis] = None
    yield from relied_on


def _round(facts: Methods, each: Round) -> Iterator[str]:
    advice = each.advice
    if not advice.unread:
        yield "No record was left unread."
        return
    unread = f"{_spelled(advice.unread, 'record')} unread"
    if facts.status.waiting:
        unread += " or awaiting a decision"
    rule = f"the stopping rule ({advice.rule}; target recall {advice.target:.0%})"
    if not each.finished:
        state = "already advises" if advice.can_stop else "does not yet advise"
        yield f"Screening is not finished, with {unread}, and {rule} {state} stopping."
        return

    # Decisions and the target can change after the finish, so both times count.
    finish = next(finish for finish in facts.finishes if finish.round >= each.number)
    audited = facts.audit and facts.audit.passed and finish is facts.finishes[-1]
    stopped = f"Screening stopped on {finish.time[:10]} with {unread}"
    if finish.can_stop and advice.can_stop:
        yield f"{stopped}, on the advice of {rule}."
        yield _estimate(advice)
    elif finish.can_stop and audited:
        yield f"{stopped}, on the evidence of an audit, before {rule} advised it."
    elif finish.can_stop:
        yield (
            f"{stopped}, as Topsift then advised; on the present decisions and target, and without"
            f" an audit, {rule} does not advise stopping."
        )
    elif advice.can_stop:
        yield (
            f"{stopped}, before Topsift advised it; on the present decisions and target, {rule}"
            " does advise stopping."
        )
    else:
        yield (
            f"{stopped}, although {rule} did not advise stopping; relevant records may have"
            " been missed."
        )


def _estimate(advice: Advice) -> str:
    low, high = map(whole_percent, advice.recall)
    if not advice.estimated:
        return (
            f"By that test, at most {advice.left[1]:,} of the unread records were relevant, which"
            f" puts recall at {low}% or more."
        )
    return (
        f"An estimated {_span(*advice.left)} of the unread records were relevant, which puts"
        f" recall at {_span(f'{low}%', f'{high}%')} ({2 * RANGE_LEVEL - 1:.0%} range)."
    )


def _checks(facts: Methods) -> Iterator[str]:
    if (audit := facts.audit) and audit.read:
        outcome = "confirmed" if audit.passed else "did not confirm"
        yield f"In an audit of the unread records, {audit.summary}"
        yield f"The audit {outcome} the target."
        if facts.audits > 1:
            yield f"It was the last of {facts.audits:,} audits begun."
    if facts.held_back:
        held = _spelled(facts.held_back, "known relevant paper")
        yield f"Of {held} held back from the model, screening found {facts.held_back_found:,}."


def _full_text(facts: Methods, flow: Flow) -> Iterator[str]:
    arms = (flow.databases, flow.other)
    if not (sought := sum(arm.sought for arm in arms)):
        return
    maybe = facts.status.maybe - facts.status.conflicts
    doubts = f" ({maybe:,} marked as uncertain)" if maybe else ""
    missing = sum(arm.not_retrieved for arm in arms)
    lost = f"; {_spelled(missing, 'report')} could not be retrieved" if missing else ""
    yield f"Screening passed {_spelled(sought, 'record')}{doubts} to the full-text stage{lost}."
    yield from _reviewers(facts, "full_text", "report", "decided on {} at that stage")
    if awaiting := sum(arm.awaiting for arm in arms):
        yield f"No full-text outcome is recorded yet for {_spelled(awaiting, 'report')}."
    if any(arm.assessed for arm in arms):
        reports = _spelled(flow.reports, "report")
        studies = _spelled(flow.studies, "study", "studies")
        so_far = "" if is_complete(flow) else " so far"
        yield f"The review{so_far} includes {studies} in {reports}."


def _spelled(number: int, noun: str, plural: str | None = None) -> str:
    """Journals spell out numbers below ten."""
    text = counted(number, noun, plural)
    return _NUMBERS[number] + text[1:] if number < len(_NUMBERS) else text


def _were(number: int, noun: str) -> str:
    return f"{_spelled(number, noun)} {'was' if number == 1 else 'were'}"


def _span(low: object, high: object) -> str:
    return f"{low}" if low == high else f"{low} to {high}"
