# SPDX-License-Identifier: MIT
"""What profiling costs a program: a plain build, gcc -pg and gmon-cc."""
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from harness import BENCH, Command, Harness

WORKLOADS = BENCH / "workloads"
DUKTAPE = Path("/usr/share/duktape")
COMPILERS = {"plain": ["gcc"], "glibc": ["gcc", "-pg"], "ours": ["gmon-cc", "gcc"]}
ROUNDS = 25_000_000
CALLS = 8 * ROUNDS


def build(harness: Harness, name: str, *arguments: str | Path,
          kinds: Iterable[str] = COMPILERS) -> None:
    for kind in kinds:
        harness.run([*COMPILERS[kind], "-O2", *arguments, "-o", f"{name}-{kind}"])


def commands(name: str, *arguments: str) -> dict[str, Command]:
    return {kind: [f"./{name}-{kind}", *arguments] for kind in COMPILERS}


def compare_overheads(harness: Harness, runs: dict[str, Command], target: int) -> None:
    costs = harness.compare(runs)
    plain, glibc, ours = (costs[kind].seconds for kind in COMPILERS)
    print(f"  plain {plain:.2f} s, glibc {glibc:.2f} s ({glibc / plain:.2f}x),"
          f" ours {ours:.2f} s ({ours / plain:.2f}x)")
    ratio = (glibc - plain) / (ours - plain)
    harness.judge(f"{ratio:.1f}x less overhead than glibc", f"{target}x", ratio >= target)


def tiny_calls(harness: Harness) -> None:
    build(harness, "tiny", WORKLOADS / "tiny_calls.c")
    compare_overheads(harness, commands("tiny", str(ROUNDS), "1"), target=4)


def duktape(harness: Harness) -> None:
    build(harness, "duktape", f"-I{DUKTAPE}", DUKTAPE / "duktape.c",
          WORKLOADS / "duktape_main.c", "-lm")
    compare_overheads(harness, commands("duktape", (WORKLOADS / "mixed.js").read_text()), target=3)


def shares(text: str, row: str) -> dict[str, float]:
    """By function, without the cost of the hooks."""
    rows = [(name, float(percent)) for percent, name in re.findall(row, text, re.M)
            if name not in ("<profiler>", "__fentry__")]
    total = sum(percent for _, percent in rows)
    return {name: 100 * percent / total for name, percent in rows}


def accuracy(harness: Harness) -> None:
    """Both profilers sample the same binary, in runs of their own."""
    build(harness, "duktape", f"-I{DUKTAPE}", DUKTAPE / "duktape.c",
          WORKLOADS / "duktape_main.c", "-lm", kinds=["ours"])
    command = ["./duktape-ours", (WORKLOADS / "mixed.js").read_text()]
    loop = ["sh", "-c", 'for run in $(seq 10); do GMON_OUT=run.$run "$@"; done', "sh", *command]
    harness.run(["env", "GMON_RATE=1", "perf", "record", "-o", "perf.data", "-F", "1000",
                 "-e", "cpu-clock:u", *loop])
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
    build(harness, "tiny", WORKLOADS / "tiny_calls.c")
    # Two busy cores can each be slower than one, so the lone threads run in pairs too.
    runs: dict[str, Command] = {}
    for kind in ("plain", "ours"):
        alone = f"./tiny-{kind} {ROUNDS} 1"
        runs[f"{kind} 1"] = ["sh", "-c", f"{alone} & {alone} && wait $!"]
        runs[f"{kind} 2"] = [f"./tiny-{kind}", str(ROUNDS), "2"]
    costs = harness.compare(runs)
    one, two = ((costs[f"ours {count}"].seconds - costs[f"plain {count}"].seconds)
                / (2 * CALLS) * 1e9 for count in (1, 2))
    harness.judge(f"{one:.2f} ns a call with one thread, {two:.2f} ns with two: {two / one:.2f}x",
                  "1.10x", two <= 1.1 * one)


def startup(harness: Harness) -> None:
    build(harness, "empty", WORKLOADS / "empty.c")
    costs = harness.compare(commands("empty"), 20 * harness.rounds)
    added = {kind: ((cost.seconds - costs["plain"].seconds) * 1000,
                    cost.megabytes - costs["plain"].megabytes) for kind, cost in costs.items()}
    print("  glibc adds {:.2f} ms and {:.2f} MB".format(*added["glibc"]))
    harness.judge("ours adds {:.2f} ms and {:.2f} MB".format(*added["ours"]),
                  "2 ms and 2 MB", max(added["ours"]) < 2)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {
    "tiny-calls": tiny_calls, "duktape": duktape, "accuracy": accuracy, "threads": threads,
    "startup": startup}
