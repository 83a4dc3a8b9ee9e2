"""The median time of every page and action, over HTTP, on a real search of 53,001 records.

A decision comes before each timed request, so that no answer is one that was kept from the last.
"""

import re
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.peers import data_folder
from tests.support.web import SCRIPT, Client, Server
from topsift.cli.terminal import print_table

LIMIT = 200  # milliseconds, for whatever shows no progress
REPEATS = 7
EARLIER = 1_000
PAGES = {
    "home": "/",
    "screen": "./",
    "records": "records/",
    "records, page 500": "records/?page=500",
    "search, common word": "records/?q=rats",
    "search, phrase": "records/?q=%22systematic+review%22",
    "search, prefix and filter": "records/?q=stud*&decision=unscreened",
    "filter by decision": "records/?decision=include",
    "filter by tag": "records/?tag=check",
    "filter by search": "records/?search=1",
    "filter by topic": "records/?topic=1",
    "order by rank": "records/?order=rank",
    "order by last decision": "records/?order=recent",
    "order by year": "records/?order=year",
    "order by title": "records/?order=title",
    "record": "records/{record}/",
    "why this record": "records/{record}/why",
    "similar records": "records/{record}/similar",
    "second look": "second-look/",
    "topics": "topics/",
    "criteria": "criteria/",
    "known papers": "known/?q=stroke+model",
    "progress": "progress/",
    "advice": "progress/advice",
    "full text": "full-text/",
    "searches": "searches/",
    "possible duplicates": "duplicates/",
    "merged records": "duplicates/merged/",
    "report": "report/",
}
# The page shows a progress bar or a spinner while it waits for these.
WITH_PROGRESS = {
    "second-look list": "second-look/",
    "recall curve": "progress/curve",
    "flow diagram and methods": "report/preview",
    "report file": "report/report.html",
    "flow diagram as PNG": "report/flow?format=png",
    "decision log": "decisions.csv",
    "export RIS": "export?format=ris",
}


class Reviewer:
    def __init__(self, client):
        self.client, self.seconds = client, {}
        self.page = client.settled("./")

    def timed(self, name, send, *args, **options):
        start = time.perf_counter()
        answer = send(*args, follow=False, **options)
        self.seconds.setdefault(name, []).append(time.perf_counter() - start)
        assert answer.status in (200, 302), (name, answer.status, answer.text[:300])
        return answer

    def decide(self):
        """Decide the record on the page, by a rule that stands in for criteria. Returns its id."""
        form = self.page.hidden("decision")
        title = re.search(r"<h1.*?</h1>", self.page.text, re.DOTALL)[0].lower()
        verdict = "include" if "stroke" in title and "model" in title else "exclude"
        self.page = self.act("decide", "decide", **form, verdict=verdict)
        return form["record"]

    def act(self, name, path, /, **form):
        return self.timed(name, self.client.post, path, form, headers=SCRIPT)

    def try_every_action(self, turn):
        act = self.act
        self.decide()
        self.page = act("undo", "undo", **self.page.hidden("undo"))
        one, other = self.decide(), self.decide()
        act("note and tags", f"records/{one}/note", note="Ask the authors", tags="check")
        for record in (one, other):
            act("change a decision", f"records/{record}/decide", verdict="include")
        act("full-text decision", f"full-text/{one}/decide", verdict="include")
        act("link reports", "full-text/link", reports=[one, other], name=f"Study {turn}")
        act("unlink a report", f"full-text/{other}/unlink")
        act("merge", "duplicates/merge", left=one, right=other)
        act("unmerge", f"records/{other}/unmerge")
        act("keep apart", "duplicates/keep-apart", left=one, right=other)
        unread = self.page.hidden("decision")["record"]
        act("hold back", f"records/{unread}/hold-back")
        act("release", f"records/{unread}/release")
        act("save criteria", "criteria/save", question=f"Animal models of stroke, part {turn}")
        act("describe a search", "searches/1/save", database=f"Database {turn}")
        act("set the target", "progress/target", target=(90, 95)[turn % 2])
        act("start an audit", "audit/start")
        act("end the audit", "audit/stop")
        act("finish", "progress/finish")
        act("reopen", "progress/reopen")
        self.page = self.timed("screen, after those changes", self.client.get, "./")
        self.page = self.client.settled("./")


def main():
    search = data_folder() / "duplicates" / "srsr.csv.gz"
    with (
        TemporaryDirectory() as folder,
        Server("screen", Path(folder, "large.topsift"), search, "--no-browser") as server,
    ):
        client = Client(server.link)
        client.get("criteria/")
        assert client.post("criteria/save", {"question": "Animal models of stroke"}).status == 200
        reviewer = Reviewer(client)
        for _ in range(EARLIER):
            reviewer.decide()
        client.settled("topics/")
        for turn in range(REPEATS):
            reviewer.try_every_action(turn)
        client.settled("topics/")
        for turn in range(REPEATS):
            for name, path in PAGES.items():
                reviewer.timed(name, client.get, path.format(record=reviewer.decide()))
            for name, path in WITH_PROGRESS.items() if turn < 3 else ():
                reviewer.decide()
                reviewer.timed(name, client.get, path)
    medians = {name: 1000 * median(seconds) for name, seconds in reviewer.seconds.items()}
    over = [name for name, ms in medians.items() if ms > LIMIT and name not in WITH_PROGRESS]
    notes = dict.fromkeys(over, "too slow") | dict.fromkeys(WITH_PROGRESS, "shows progress")
    rows = [[name, f"{ms:,.0f}", notes.get(name, "")] for name, ms in medians.items()]
    print_table(rows, ["page or action", "median ms", ""])
    print(f"{len(over)} of {len(medians)} take over {LIMIT} ms without showing progress.")


if __name__ == "__main__":
    main()
