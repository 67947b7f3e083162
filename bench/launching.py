# SPDX-License-Identifier: MIT
"""What gmon-run patches of a plain build of Duktape, how exactly, and at what cost."""
import json
import re
import subprocess
from collections import Counter
from collections.abc import Callable

from harness import Harness
from programs import SCRIPT, build


def calls_by_callgrind(harness: Harness, program: str) -> Counter[str]:
    harness.run(["valgrind", "--tool=callgrind", "--compress-strings=no", "--separate-recs=1",
                 "--callgrind-out-file=callgrind.out", program, SCRIPT])
    calls: Counter[str] = Counter()
    for name, count in re.findall(r"^cfn=(.*)\ncalls=(\d+)",
                                  (harness.directory / "callgrind.out").read_text(), re.M):
        calls[name] += int(count)
    return calls


def calls_by_patching(harness: Harness, program: str) -> Counter[str]:
    harness.run(["gmon-run", "--count", program, SCRIPT])
    functions = json.loads(harness.run(["gprof-lite", "--format=json", program]))["functions"]
    return Counter({each["name"]: each["calls"] + each["recursive_calls"] for each in functions
                    if each["calls"] is not None})


def exactness(harness: Harness) -> None:
    program = build(harness, "duktape", "plain")
    summary = subprocess.run(["gmon-run", "--trace", program, "1"], cwd=harness.directory,
                             capture_output=True, text=True, check=True).stderr
    counted, traced, functions = map(int, re.findall(r"\d+", summary)[:3])
    harness.judge(f"{counted} of {functions} functions patched ({counted / functions:.1%}),"
                  f" and {traced} traced", "98%", counted >= 0.98 * functions)
    ours = [calls_by_patching(harness, program) for _ in range(20)]
    theirs = [calls_by_callgrind(harness, program) for _ in range(2)]
    # Valgrind has no names for the startup files' functions, which have no sizes.  It takes a
    # jump to a function's cold part for a call.
    names = {name for name in [*ours[0], *theirs[0]]
             if re.fullmatch(r"(?!.*\.cold)duk_.*|main", name)}
    stable = [name for name in names
              if all(len({run[name] for run in runs}) == 1 for runs in (ours, theirs))]
    wrong = [name for name in stable if ours[0][name] != theirs[0][name]]
    harness.judge(f"{len(stable)} of the {len(names)} that ran have stable counts, and"
                  f" {len(wrong)} of those differ from Callgrind's {' '.join(wrong)}".strip(),
                  "0", len(stable) > 0 and not wrong)


def cost(harness: Harness) -> None:
    program, pg_program = (build(harness, "duktape", kind) for kind in ("plain", "glibc"))
    costs = harness.compare({
        "plain": [program, SCRIPT], "glibc": [pg_program, SCRIPT],
        "count": ["gmon-run", "--count", program, SCRIPT],
        "pg": ["gmon-run", pg_program, SCRIPT]})
    ratios = {kind: each.seconds / costs["plain"].seconds for kind, each in costs.items()}
    for kind, what in (("count", "--count, with its planning,"), ("pg", "a -pg binary")):
        harness.judge(f"{what} takes {ratios[kind]:.2f}x the plain time",
                      f"glibc's {ratios['glibc']:.2f}x", ratios[kind] < ratios["glibc"])
    # A small difference needs many long runs.  The plain build's twin shows the noise.
    longer = f"for (var again = 0; again < 2; again++) eval({json.dumps(SCRIPT)})"
    costs = harness.compare({"plain": [program, longer], "twin": [program, longer],
                             "time": ["gmon-run", program, longer]}, 5 * harness.rounds)
    noise, added = (costs[kind].seconds / costs["plain"].seconds - 1 for kind in ("twin", "time"))
    harness.judge(f"times alone add {added:.1%}, and plain runs differ by {abs(noise):.1%}", "3%",
                  added < 0.03)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {"run-counts": exactness, "run-cost": cost}
