"""The list of cases. Run as a module, it makes one case's inputs or measures it."""

import json
import os
import sys
import tempfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import topsift
from benchmarks.scale.bench import Bench

IMPORTS = ["ris", "csv", "nbib", "wos.txt", "enw", "pubmed.xml", "endnote.xml", "bib", "xlsx"]
IMPORTS += ["jsonl"]
EXPORTS = ["ris", "csv", "xlsx", "bib", "jsonl"]
PAPERS = ["svm-bow", "svm-fasttext", "rf-bow", "rf-fasttext", "svm-tfidf", "svm-topics"]
PAPERS += ["svm-term-topics"]
# Ten times the records may cost these at most 12 times the time and memory.
LINEAR = ("import", "dedup", "features:default", "decision", "search", "export", "report")
CORE = ["import:ris", "dedup", "features:default", "decision", "search", "export:ris", "report"]
INTERFACES = ["python", "cli", "web"]


@dataclass(frozen=True)
class Case:
    feature: str
    interface: str
    largest: int

    @property
    def linear(self):
        return self.feature.startswith(LINEAR)

    def prepare(self, bench):
        name, _, variant = self.feature.partition(":")
        if name == "import":
            bench.search(variant)
        elif name in ("simulate", "study"):
            bench.search("csv")
        elif name in ("dedup", "features", "first-screen", "search-index"):
            bench.search()
        elif name == "reopen":
            # A newer version of the features would otherwise be timed computing them.
            with topsift.Review.open(bench.review()) as review:
                review.prepare()
        else:
            bench.review()
        if name == "rank":
            bench.update()

    def run(self, bench):
        name, *variant = self.feature.replace("import", "import_").split(":")
        module = import_module(f"benchmarks.scale.through_{self.interface}")
        getattr(module, name.replace("-", "_"))(bench, *variant)
        return bench.result(in_child=self.interface != "python")


def _cases(features, interfaces, largest=500_000):
    return [Case(f, interface, largest) for f in features for interface in interfaces.split()]


CASES = [
    *_cases([f"import:{kind}" for kind in IMPORTS], "python cli web"),
    *_cases(["dedup"], "python cli"),
    *_cases(["features:default"], "python"),
    # The forests use the same features as the SVMs.
    *_cases([f"features:{name}" for name in PAPERS if "svm" in name], "python", 50_000),
    *_cases(["first-ranking", "reopen", "decision"], "python web"),
    *_cases(["first-screen"], "web"),
    *_cases(["advice"], "python cli web"),
    *_cases(["search-index"], "python"),
    *_cases(["search", "topics"], "python web"),
    *_cases([*(f"export:{kind}" for kind in EXPORTS), "report"], "python cli web"),
    *_cases(["rank"], "python cli"),
    *_cases(["simulate:default"], "python cli", 50_000),
    *_cases([f"simulate:{name}" for name in PAPERS], "cli", 5_000),
    *_cases(["study:cichosz-2024", "study:mo-2015"], "python cli", 5_000),
]


def main(step, home, size, feature, interface):
    case = Case(feature, interface, int(size))
    with tempfile.TemporaryDirectory(dir=home, prefix=f"scratch-{os.getpid()}-") as scratch:
        bench = Bench(Path(home), int(size), Path(scratch))
        print(json.dumps(case.prepare(bench) if step == "prepare" else case.run(bench)))


if __name__ == "__main__":
    main(*sys.argv[1:])
