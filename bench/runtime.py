# SPDX-License-Identifier: MIT
"""What profiling costs a program, beside an empty hook, gcc -pg and perf."""
import re
from collections.abc import Callable

from harness import Command, Harness
from programs import SCRIPT, WORKLOADS, build

PERF_RECORD = ["perf", "record", "-o", "perf.data", "-F", "1000", "-e", "cpu-clock:u"]
ROUNDS = 25_000_000
CALLS = 8 * ROUNDS


def compare_overheads(harness: Harness, workload: str, *arguments: str, target: float) -> None:
    runs: dict[str, Command] = {kind: [build(harness, workload, kind), *arguments]
                                for kind in ("plain", "floor", "glibc", "ours")}
    runs["ours without samples"] = ["env", "GMON_CLOCK=none", *runs["ours"]]
    runs["perf record"] = [*PERF_RECORD, "--no-buildid", "--call-graph=dwarf", *runs["plain"]]
    costs = harness.compare(runs, 3 * harness.rounds)
    seconds = {kind: cost.seconds for kind, cost in costs.items()}
    plain = seconds["plain"]
    for kind, each in seconds.items():
        print(f"  {kind:21} {each:.2f} s  {each / plain:.2f}x")
    ratio = (seconds["glibc"] - plain) / (seconds["ours"] - plain)
    harness.judge(f"{ratio:.1f}x less overhead than glibc", f"{target}x", ratio >= target)


def tiny_calls(harness: Harness) -> None:
    compare_overheads(harness, "tiny", str(ROUNDS), "1", target=4)


def duktape(harness: Harness) -> None:
    compare_overheads(harness, "duktape", SCRIPT, target=3)


def json_library(harness: Harness) -> None:
    # On some CPUs even the empty hook has only about 3.3 times less overhead than glibc's.
    compare_overheads(harness, "json", target=2.5)


def shares(text: str, row: str) -> dict[str, float]:
    """By function, without the cost of the hooks."""
    rows = [(name, float(percent)) for percent, name in re.findall(row, text, re.M)
            if name not in ("<profiler>", "__fentry__")]
    total = sum(percent for _, percent in rows)
    return {name: 100 * percent / total for name, percent in rows}


def accuracy(harness: Harness) -> None:
    """Both profilers sample the same binary, in runs of their own."""
    command = [build(harness, "duktape", "ours"), SCRIPT]
    loop = ["sh", "-c", 'for run in $(seq 10); do GMON_OUT=run.$run "$@"; done', "sh", *command]
    harness.run(["env", "GMON_RATE=1", *PERF_RECORD, *loop])
    theirs = shares(harness.run(["perf", "report", "-i", "perf.data", "--stdio", "--sort=symbol"]),
                    r"^ +([\d.]+)% +\[\.\] (\S+)")
    harness.run(loop)
    ours = shares(harness.run(["gprof-lite", "-bp", "duktape-ours",
                               *(f"run.{run}" for run in range(1, 11))]),
                  r"^ *([\d.]+) [ \d.]+  (\S+)")
    gaps = {name: abs(ours.get(name, 0) - theirs[name]) for name in list(theirs)[:10]}
    worst = max(gaps, key=lambda name: gaps[name])
    harness.judge(f"the ten heaviest differ from perf by at most {gaps[worst]:.1f} points"
                  f" ({worst}, {theirs[worst]:.1f}%)", "3 points", gaps[worst] <= 3)


def threads(harness: Harness) -> None:
    # Two busy cores can each be slower than one, so the lone threads run in pairs too.
    runs: dict[str, Command] = {}
    for kind in ("plain", "ours"):
        program = build(harness, "tiny", kind)
        alone = f"{program} {ROUNDS} 1"
        runs[f"{kind} 1"] = ["sh", "-c", f"{alone} & {alone} && wait $!"]
        runs[f"{kind} 2"] = [program, str(ROUNDS), "2"]
    costs = harness.compare(runs)
    one, two = ((costs[f"ours {count}"].seconds - costs[f"plain {count}"].seconds)
                / (2 * CALLS) * 1e9 for count in (1, 2))
    harness.judge(f"{one:.2f} ns a call with one thread, {two:.2f} ns with two: {two / one:.2f}x",
                  "1.10x", two <= 1.1 * one)


def thread_memory(harness: Harness) -> None:
    names, threads, rounds = [f"f{number}" for number in range(20000)], 500, 5000
    (harness.directory / "call_all.c").write_text(
        "".join(f"void {name}(void) {{}}\n" for name in names)
        + "void call_all(void) {" + "".join(f"{name}();\n" for name in names) + "}\n")
    harness.run(["gmon-cc", "gcc", "-O0", "call_all.c", WORKLOADS / "many_threads.c", "-o", "many"])
    megabytes = harness.measure(["./many", str(threads), "0"]).megabytes
    harness.judge(f"{megabytes:.0f} MB, or {megabytes * 2**20 / threads / len(names):.0f} bytes"
                  " for each arc of each thread", "930 MB", megabytes < 930)
    # Ten threads use up the memory that is allowed for large, sparse tables.
    costs = harness.compare({f"{before} {count}": ["./many", str(before), str(count)]
                             for before in (0, 10) for count in (1, rounds)})
    sparse, full = ((costs[f"{before} {rounds}"].seconds - costs[f"{before} 1"].seconds)
                    / rounds / len(names) * 1e9 for before in (0, 10))
    harness.judge(f"{sparse:.1f} ns a call with a sparse table, {full:.1f} ns with a full one",
                  "1.10x", full <= 1.1 * sparse)


def startup(harness: Harness) -> None:
    costs = harness.compare({kind: [build(harness, "empty", kind)]
                             for kind in ("plain", "glibc", "ours")}, 20 * harness.rounds)
    added = {kind: ((cost.seconds - costs["plain"].seconds) * 1000,
                    cost.megabytes - costs["plain"].megabytes) for kind, cost in costs.items()}
    print("  glibc adds {:.2f} ms and {:.2f} MB".format(*added["glibc"]))
    harness.judge("ours adds {:.2f} ms and {:.2f} MB".format(*added["ours"]),
                  "2 ms and 2 MB", max(added["ours"]) < 2)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {
    "tiny-calls": tiny_calls, "duktape": duktape, "json": json_library, "accuracy": accuracy,
    "threads": threads, "thread-memory": thread_memory, "startup": startup}
