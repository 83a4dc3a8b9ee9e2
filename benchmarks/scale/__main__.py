"""Time each feature through each interface, with peak memory, on searches of growing size.

Each case runs in a process of its own, on one thread of the numerical libraries. Results are kept
as they come, so an interrupted run goes on where it stopped. Needs Linux or macOS.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.markdown import publish
from benchmarks.scale import startup, tables
from benchmarks.scale.cases import CASES, CORE, INTERFACES

SIZES = [500, 5_000, 50_000, 500_000]


def read_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    add = parser.add_argument
    names = ", ".join(dict.fromkeys(case.feature for case in CASES))
    add("--sizes", nargs="+", type=int, default=SIZES, metavar="N")
    add(
        "--features",
        nargs="+",
        default=["*", "startup"],
        metavar="NAME",
        help=f"names or patterns, from: {names}; startup; or core for {', '.join(CORE)}",
    )
    add("--interfaces", nargs="+", default=INTERFACES, choices=INTERFACES)
    add("--home", type=Path, default=Path(__file__).parents[1] / ".scale", help="for its files")
    add("--again", action="store_true", help="measure the chosen cases even if they have results")
    add("--rebuild", action="store_true", help="make the reviews anew; the searches are kept")
    add("--show", action="store_true", help="print the results so far, and measure nothing")
    add("--publish", action="store_true", help="write the tables into docs/scale.md")
    add("--cpu", action="store_true", help="show CPU time, for a busy machine (not for web)")
    add("--timeout", type=float, default=1800, help="seconds for one case")
    options = parser.parse_args()
    patterns = [p for name in options.features for p in (CORE if name == "core" else [name])]
    for pattern in set(patterns) - {"startup"}:
        if not any(_matches(case, pattern) for case in CASES):
            parser.error(f"no feature matches {pattern}")
    options.cases = [
        case
        for case in CASES
        if case.interface in options.interfaces
        and not (options.cpu and case.interface == "web")
        and any(_matches(case, pattern) for pattern in patterns)
    ]
    options.sizes.sort()
    options.home = options.home.resolve()
    return options


def _matches(case, pattern):
    return fnmatch(case.feature, pattern) or case.feature.startswith(f"{pattern}:")


def measure(options, size, feature, interface, **environment):
    # Inputs are made in another process, so that they count in neither time nor memory.
    arguments = [options.home, str(size), feature, interface]
    prepared = _step(["prepare", *arguments], {}, None)
    return prepared or _step(["run", *arguments], environment, options.timeout)


def _step(arguments, environment, timeout):
    command = [sys.executable, "-m", "benchmarks.scale.cases", *arguments]
    environment = os.environ | peers.ONE_CORE | environment
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, start_new_session=True, **pipes) as worker:
        try:
            output, errors = worker.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            return {"failure": f"over {timeout:.0f} s"}
        finally:
            if worker.poll() is None:
                os.killpg(worker.pid, signal.SIGKILL)  # with its server or command
            for scratch in arguments[1].glob(f"scratch-{worker.pid}-*"):
                shutil.rmtree(scratch)
    if worker.returncode:
        print(errors[-2000:], file=sys.stderr)
        return {"failure": "failed"}
    return json.loads(output.splitlines()[-1])


def run_cases(options, results, journal):
    for size in options.sizes:
        for case in options.cases:
            key = (case.feature, case.interface, size)
            if size > case.largest or ("seconds" in results.get(key, ()) and not options.again):
                continue
            print(f"{size:,}: {case.feature} through {case.interface}", file=sys.stderr, flush=True)
            result = measure(options, size, *key[:2])
            # The first run may have compiled something; the start-up table gives that cost.
            if size == SIZES[0] and result.get("seconds", 60) < 60 and case.interface == "python":
                result = measure(options, size, *key[:2])
            results[key] = result
            with journal.open("a", encoding="utf-8") as file:
                print(json.dumps([key, result]), file=file)


def main():
    options = read_options()
    options.home.mkdir(parents=True, exist_ok=True)
    if options.rebuild:
        for size in options.sizes:
            shutil.rmtree(options.home / "reviews" / str(size), ignore_errors=True)
    journal = options.home / "results.jsonl"
    journal.touch()
    lines = journal.read_text(encoding="utf-8").splitlines()
    results = {tuple(key): result for key, result in map(json.loads, lines)}
    if not options.show:
        run_cases(options, results, journal)
    clock = "cpu" if options.cpu else "seconds"
    found = tables.of_results(results, options.cases, options.sizes, clock) if options.cases else {}
    if "startup" in options.features and not options.show:
        found |= startup.compare(options.home, partial(measure, options))
    for name, text in found.items():
        if options.publish:
            publish("scale.md", name, text)
        else:
            print(f"\n{name}\n\n{text}")


if __name__ == "__main__":
    main()
