# SPDX-License-Identifier: MIT
"""What a trace costs to record and to read, beside uftrace."""
import re
import shutil
from collections.abc import Callable

from harness import Command, Harness
from programs import SCRIPT, build

ROUNDS = 1_250_000
# uftrace takes a minute for each report on Duktape.
MOST_RECORDINGS, MOST_REPORTS = 5, 2


def remove_traces(harness: Harness) -> None:
    """So that no run pays for freeing the one before."""
    shutil.rmtree(harness.directory / "uftrace.data", ignore_errors=True)
    (harness.directory / "gmon-out.rec").unlink(missing_ok=True)


def count_entries(harness: Harness, program: str) -> int:
    return int(re.findall(r"\((\d+) entries",
                          harness.run(["gprof-lite", "--format=stats", program]))[0])


def compare_tracers(harness: Harness, name: str, *arguments: str) -> None:
    plain, peers, ours = (build(harness, name, kind) for kind in ("plain", "glibc", "traced"))
    runs: dict[str, Command] = {
        "plain": [plain, *arguments],
        "uftrace": ["uftrace", "record", "--no-libcall", peers, *arguments],
        "ours": [ours, *arguments]}
    costs = harness.compare(runs, min(harness.rounds, MOST_RECORDINGS), remove_traces)
    harness.run(runs["uftrace"])
    calls = count_entries(harness, ours)
    peer_ns, our_ns = ((costs[kind].seconds - costs["plain"].seconds) / calls * 1e9
                       for kind in ("uftrace", "ours"))
    harness.judge(f"{calls} calls, each {peer_ns:.0f} ns with uftrace and {our_ns:.0f} ns with"
                  f" ours: {peer_ns / our_ns:.1f}x less", "3.5x", peer_ns >= 3.5 * our_ns)

    peer_size = sum(path.stat().st_size for path in harness.directory.glob("uftrace.data/*.dat"))
    size = (harness.directory / "gmon-out.rec").stat().st_size
    harness.judge(f"{peer_size / calls:.1f} bytes a call with uftrace,"
                  f" {size / calls:.1f} with ours", "16", size <= 16 * calls)

    readers = harness.compare({"uftrace": ["uftrace", "report", "--no-pager"],
                               "ours": ["gprof-lite", "--format=stats", ours]},
                              min(harness.rounds, MOST_REPORTS))
    peer, own = readers["uftrace"].seconds, readers["ours"].seconds
    harness.judge(f"uftrace report {peer:.2f} s, --format=stats {own:.2f} s:"
                  f" {peer / own:.1f}x faster", "8x", peer >= 8 * own)
    remove_traces(harness)


def trace_tiny_calls(harness: Harness) -> None:
    compare_tracers(harness, "tiny", str(ROUNDS), "1")


def trace_duktape(harness: Harness) -> None:
    compare_tracers(harness, "duktape", SCRIPT)


def trace_memory(harness: Harness) -> None:
    harness.run([build(harness, "tiny", "traced"), str(100_000_000 // 2 // 2 // 8), "2"])
    for view in ("stats", "nesting", "tree", "stacks"):
        cost = harness.measure(["gprof-lite", f"--format={view}", "tiny-traced"])
        harness.judge(f"100 million events, {view}: {cost.seconds:.2f} s and"
                      f" {cost.megabytes:.0f} MB", "100 MB", cost.megabytes < 100)
    remove_traces(harness)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {
    "trace-tiny-calls": trace_tiny_calls, "trace-duktape": trace_duktape,
    "trace-memory": trace_memory}
