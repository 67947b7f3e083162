# SPDX-License-Identifier: MIT
"""What a report costs: GNU gprof and gprof-lite, on a generated program built with gcc -pg."""
import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generate import write_program
from harness import Harness

FUNCTIONS = 20_000
RUNS = 100
LEAST_MEMORY_TARGET = 40


def build(harness: Harness, size: int) -> Path:
    """The program's directory, with its runs.  It takes a minute, so it is kept."""
    directory = (harness.directory / f"functions-{size}").resolve()
    if (directory / f"run.{RUNS - 1}").exists():
        return directory
    sources = write_program(directory, size)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda source: harness.run(
            ["gcc", "-O1", "-g", "-pg", "-c", source, "-o", source.with_suffix(".o")]), sources))
    harness.run(["gcc", "-pg", *(source.with_suffix(".o") for source in sources),
                 "-o", directory / "prog"])
    harness.run(["objcopy", "--strip-debug", directory / "prog", directory / "nodebug"])
    for run in range(RUNS):
        harness.run([directory / "prog"])
        shutil.move(harness.directory / "gmon.out", directory / f"run.{run}")
    return directory


def files(directory: Path, runs: int = 1, program: str = "prog") -> list[Path]:
    return [directory / program, *(directory / f"run.{run}" for run in range(runs))]


def against_gnu(target: int, *options: str, runs: int = 1,
                program: str = "prog") -> Callable[[Harness], None]:
    def benchmark(harness: Harness) -> None:
        paths = files(build(harness, FUNCTIONS), runs, program)
        gnu, ours = harness.compare(
            {reader: [reader, *options, *paths] for reader in ("gprof", "gprof-lite")}).values()
        ratio = gnu.seconds / ours.seconds
        most = max(gnu.megabytes / 2, LEAST_MEMORY_TARGET)
        print(f"  GNU {gnu.seconds:.3f} s, ours {ours.seconds:.3f} s")
        harness.judge(f"{ratio:.1f}x faster", f"{target}x", ratio >= target)
        harness.judge(f"{ours.megabytes:.0f} MB, GNU {gnu.megabytes:.0f} MB", f"{most:.0f} MB",
                      ours.megabytes <= most)
    return benchmark


def growth(harness: Harness) -> None:
    small, large = build(harness, FUNCTIONS // 10), build(harness, FUNCTIONS)
    pairs: dict[str, tuple[list[str | Path], list[str | Path]]] = {
        "functions": ([*files(small)], [*files(large)]),
        "functions, with -l": (["-l", *files(small)], ["-l", *files(large)]),
        "files": ([*files(large, RUNS // 10)], [*files(large, RUNS)]),
    }
    for name, (fewer, more) in pairs.items():
        costs = harness.compare({"fewer": ["gprof-lite", *fewer], "more": ["gprof-lite", *more]})
        ratio = costs["more"].seconds / costs["fewer"].seconds
        harness.judge(f"10x the {name}: {ratio:.1f}x the time", "12x", ratio <= 12)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {
    "report": against_gnu(4),
    "report-no-debug": against_gnu(20, program="nodebug"),
    "report-lines": against_gnu(8, "-l"),
    "report-100-files": against_gnu(12, runs=RUNS),
    "report-growth": growth,
}
