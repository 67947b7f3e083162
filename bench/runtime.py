# SPDX-License-Identifier: MIT
"""What profiling costs a program: a plain build, gcc -pg and gmon-cc."""
from collections.abc import Callable
from pathlib import Path

from harness import BENCH, Command, Harness

WORKLOADS = BENCH / "workloads"
DUKTAPE = Path("/usr/share/duktape")
COMPILERS = {"plain": ["gcc"], "glibc": ["gcc", "-pg"], "ours": ["gmon-cc", "gcc"]}
ROUNDS = 25_000_000
CALLS = 8 * ROUNDS


def build(harness: Harness, name: str, *arguments: str | Path) -> None:
    for kind, compiler in COMPILERS.items():
        harness.run([*compiler, "-O2", *arguments, "-o", f"{name}-{kind}"])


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
    costs = harness.compare(commands("empty"), repeat=20)
    added = {kind: ((cost.seconds - costs["plain"].seconds) * 1000,
                    cost.megabytes - costs["plain"].megabytes) for kind, cost in costs.items()}
    print("  glibc adds {:.2f} ms and {:.2f} MB".format(*added["glibc"]))
    harness.judge("ours adds {:.2f} ms and {:.2f} MB".format(*added["ours"]),
                  "2 ms and 2 MB", max(added["ours"]) < 2)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {
    "tiny-calls": tiny_calls, "duktape": duktape, "threads": threads, "startup": startup}
