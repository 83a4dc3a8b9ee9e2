import contextlib
import itertools
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from topsift.errors import TopsiftError
from topsift.reports.flow import MOST_ITEMS, chart
from topsift.reports.report import flow_svg
from topsift.review import Review

ids = st.integers(1, 14)
people = st.sampled_from(["ana", "ben"])
arms = st.sampled_from(["databases", "registers", "citations", "other"])
actions = st.one_of(
    st.tuples(st.just("add"), st.integers(0, 12), arms),
    st.tuples(st.just("screen"), people, ids, st.sampled_from(["include", "exclude", "maybe"])),
    st.tuples(st.just("agree"), ids, st.sampled_from(["include", "exclude"])),
    st.tuples(st.just("assess"), ids, st.sampled_from(["include", "exclude", "not_retrieved"])),
    st.tuples(st.sampled_from(["merge", "link"]), ids, ids),
    st.tuples(st.just("unmerge"), ids),
    st.tuples(st.just("undo"), people),
    st.tuples(st.just("finish")),
)


def act(review, papers, action):
    match action:
        case "add", start, arm:
            review.add_records(papers(4, start), name=f"{arm}{start}", arm=arm)
        case "screen", name, record, verdict:
            review.acting_as(name).decide(record, verdict)
        case "agree", record, verdict:
            for name in ("ana", "ben"):
                review.acting_as(name).decide(record, verdict)
        case "assess", record, verdict:
            act(review, papers, ("agree", record, "include"))
            review.acting_as("ana").decide(record, verdict, f"No {record % 3}", stage="full_text")
        case "merge", first, second:
            review.duplicates.merge(first, second)
        case "link", first, second:
            review.full_text.link([first, second])
        case "unmerge", record:
            review.duplicates.unmerge(record)
        case "undo", name:
            review.acting_as(name).undo()
        case _:
            review.progress.finish()


def total(box):
    """Databases listed under a kind of search are already counted in it."""
    return sum(line.n or 0 for line in box if line.depth < 2)


def counts(review):
    """The first arm's lines."""
    steps = chart(review.prisma()).columns[0].steps
    return {line.label: line.n for step in steps for box in step for line in box}


@given(dual=st.booleans(), script=st.lists(actions, min_size=8, max_size=25))
def test_the_boxes_add_up_whatever_was_done(tmp_path_factory, papers, dual, script):
    with Review.create(tmp_path_factory.mktemp("flow") / "r.topsift") as review:
        review.add_records(papers(8))
        review.team.set_mode("dual" if dual else "single")
        for action in script:
            with contextlib.suppress(TopsiftError):
                act(review, papers, action)
        drawn, status = chart(review.prisma()), review.status()
    studies, reports = (line.n for line in drawn.included)
    for column in drawn.columns:
        for step, following in itertools.pairwise(column.steps):
            assert total(step.reached) == total(step.left) + total(following.reached)
    last = [column.steps[-1] for column in drawn.columns]
    assert sum(total(step.reached) - total(step.left) for step in last) == reports >= studies
    assert sum(total(column.steps[0].reached) for column in drawn.columns) == status.records
    assert sum(column.steps[1].left[0].n for column in drawn.columns) == status.excluded


def test_unread_records_are_never_counted_as_excluded(review):
    review.decide(1, "include")
    review.decide(2, "exclude")
    assert counts(review)["Records not yet screened"] == 10
    review.progress.finish()
    assert counts(review)["Records left unread*"] == 10
    assert counts(review)["Records excluded by reviewers"] == 1
    assert "No reviewer screened or excluded them" in chart(review.prisma()).notes[0]


def test_citation_searching_is_its_own_arm_and_studies_are_not_reports(review, papers):
    assert len(chart(review.prisma()).columns) == 1
    review.add_records(papers(3, 11), name="snowball.ris", arm="citations")
    for record in (1, 15):
        review.decide(record, "include")
        review.decide(record, "include", stage="full_text")
    review.full_text.link([1, 15])
    drawn = chart(review.prisma())
    assert drawn.columns[1].steps[0].reached[1][:2] == ("Citation searching", 3)
    assert [total(step.reached) for step in drawn.columns[1].steps] == [3, 1, 1, 1]
    assert [line.n for line in drawn.included] == [1, 2]


def test_many_long_reasons_keep_their_sum_and_stay_on_the_sheet(review, papers):
    review.add_records(papers(8, 12))
    for record in range(1, 21):
        review.decide(record, "include")
        review.decide(record, "exclude", f"{record} {'対象外 и' * 30}", stage="full_text")
    box = chart(review.prisma()).columns[0].steps[-1].left
    assert (len(box), total(box)) == (MOST_ITEMS + 1, 20)
    svg = ElementTree.fromstring(flow_svg(review))
    assert "9 other reasons" in "".join(svg.itertext())
    height = float(svg.get("viewBox").split()[-1])
    heights = [float(element.get("y")) for element in svg.iter() if element.get("y")]
    assert heights and all(0 < y < height for y in heights)
