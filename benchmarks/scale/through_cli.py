"""Each feature through the command line, start-up included."""


def import_(bench, kind):
    bench.command("import", bench.scratch / "new.topsift", bench.search(kind), "--json")


def dedup(bench):
    bench.command("dedup", bench.search(), "--json")


def advice(bench):
    bench.command("status", bench.review())


def export(bench, kind):
    bench.command("export", bench.review(), bench.scratch / f"out.{kind}")


def report(bench):
    bench.command("report", bench.review(), bench.scratch / "report.html")


def rank(bench):
    bench.command("rank", bench.review(), bench.update(), "--out", bench.scratch / "ranked.csv")


def simulate(bench, recipe):
    bench.command("simulate", bench.search("csv"), "--recipe", recipe, "--json")


def study(bench, paper):
    out = bench.scratch / "study"
    bench.command("study", bench.study(paper), "--out", out, "--data", bench.inputs, "--jobs", 1)
