"""What `benchmarks.release` does inside each install. It imports nothing from the checkout."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import traceback
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import topsift

SEARCH, REVIEW = "recherche n°1.csv.gz", "œstrogènes à lire.topsift"
INSTALL = Path(topsift.__file__).parent


def run(*arguments, succeeds=True, **changes):
    result = subprocess.run(
        ["topsift", *arguments], capture_output=True, encoding="utf-8", env=os.environ | changes
    )
    assert (result.returncode == 0) == succeeds, result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    assert "Warning" not in result.stderr or changes, result.stderr
    return json.loads(result.stdout) if succeeds and "--json" in arguments else result


@contextmanager
def serving(*arguments):
    """Start a server and yield a function that fetches its pages, and the link that it prints."""
    with subprocess.Popen(["topsift", *arguments], stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(m[0] for line in server.stdout if (m := re.search(r"http://\S+", line)))
            browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
            yield (lambda url: browser.open(urljoin(link, url), timeout=120).read().decode()), link
        finally:
            server.terminate()


def the_install_is_read_only():
    assert "site-packages" in INSTALL.parts
    assert os.name == "nt" or not os.access(INSTALL, os.W_OK)


def the_demo_shows_a_record():
    with serving("demo", "--no-browser", "--port", "0") as (fetch, link):
        deadline = time.monotonic() + 300
        while 'id="decision"' not in (page := fetch(link)):
            assert time.monotonic() < deadline, page
            time.sleep(1)
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert assets and all(fetch(asset) for asset in assets)


def the_team_server_starts():
    with serving("serve", "équipe 1", "--port", "0") as (fetch, link):
        assert "password" in fetch(link)
    run("backup", "équipe 1", "sauvegarde 1")


def a_real_review_is_screened():
    from topsift.formats import read_labelled

    records, labels = read_labelled(SEARCH)
    relevant = {record.title for record, label in zip(records, labels, strict=True) if label}
    assert run("import", REVIEW, SEARCH, "--json")["read"] == len(records)
    with topsift.Review.open(REVIEW) as review:
        while not review.status().can_stop and (record := review.next()):
            review.decide(record.id, "include" if record.title in relevant else "exclude")
    assert run("status", REVIEW, "--json")["included"] >= 0.85 * len(relevant)


def it_is_exported_and_reported():
    publications = run("status", REVIEW, "--json")["publications"]
    for suffix in ("ris", "csv", "xlsx", "bib"):
        run("export", REVIEW, f"résultat 1.{suffix}")
        assert len(topsift.read(f"résultat 1.{suffix}")) == publications
    for suffix, mark in (("html", b"PRISMA"), ("svg", b"<text"), ("png", b"PNG")):
        run("report", REVIEW, f"rapport é.{suffix}")
        assert mark in Path(f"rapport é.{suffix}").read_bytes()
    run("rank", REVIEW, SEARCH, "--out", "classé 1.csv")
    assert len(run("dedup", SEARCH, "résultat 1.ris", "--json")["groups"]) > publications / 2


def a_simulation_runs_and_compiled_code_is_kept():
    assert run("simulate", SEARCH, "--plot", "courbe é.svg", "--json")["loss"] < 0.4
    assert any(Path.home().rglob("*.nbi"))


def it_runs_with_no_writable_home():
    homes = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(INSTALL))
    with tempfile.TemporaryDirectory(dir=".") as folder:
        assert run("simulate", SEARCH, "--json", TMPDIR=folder, **homes)["loss"] < 0.4


def a_missing_extra_says_how_to_install_it():
    message = run("simulate", SEARCH, "--recipe", "svm-fasttext", succeeds=False).stderr.strip()
    assert "papers" in message and "install" in message and "\n" not in message, message


def the_papers_recipes_run():
    for recipe in ("svm-fasttext", "rf-bow", "svm-term-topics"):
        assert run("simulate", SEARCH, "--recipe", recipe, "--batch", "100", "--json")["order"]


def main():
    checks = [
        the_install_is_read_only,
        the_demo_shows_a_record,
        the_team_server_starts,
        a_real_review_is_screened,
        it_is_exported_and_reported,
        a_simulation_runs_and_compiled_code_is_kept,
    ]
    if "--extras" in sys.argv:
        checks.append(the_papers_recipes_run)
    else:
        checks += [it_runs_with_no_writable_home, a_missing_extra_says_how_to_install_it]
    failures = 0
    for check in checks:
        try:
            check()
            outcome = "ok"
        except Exception:
            traceback.print_exc(limit=-2)
            outcome, failures = "FAILED", failures + 1
        print(f"  {outcome:6} {check.__name__.replace('_', ' ')}", flush=True)
    return failures


if __name__ == "__main__":
    sys.exit(main())
