# SPDX-License-Identifier: MIT
"""The size of the HTML report of a huge trace, and how soon Chromium shows it."""
import os
import time
from collections.abc import Callable

from harness import Harness
from runtime import DUKTAPE, WORKLOADS
from tracing import count_entries, remove_traces

VIEWS = ("statistics", "flame", "graph", "timeline", "nesting", "density", "source")
BROWSER = ["chromium", "--headless", "--disable-gpu", "--disable-background-networking",
           "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
           "--user-data-dir=chromium", "--window-size=1400,900", "--screenshot=page.png",
           *(["--no-sandbox"] if os.geteuid() == 0 else [])]


def seconds_to_show(harness: Harness, address: str) -> float:
    """Wall time, as that is what a user waits for."""
    times = []
    for _ in range(min(harness.rounds, 3)):
        start = time.monotonic()
        harness.run([*BROWSER, address])
        times.append(time.monotonic() - start)
    return min(times)


def page(harness: Harness) -> None:
    harness.run(["gmon-cc", "--trace", "gcc", "-O2", "-g", f"-I{DUKTAPE}", DUKTAPE / "duktape.c",
                 WORKLOADS / "duktape_main.c", "-lm", "-o", "duktape-page"])
    harness.run(["./duktape-page", (WORKLOADS / "mixed.js").read_text()])
    events = 2 * count_entries(harness, "duktape-page")
    cost = harness.measure(["gprof-lite", "-o", "page.html", "duktape-page"])
    remove_traces(harness)
    path = (harness.directory / "page.html").resolve()
    megabytes = path.stat().st_size / 1e6
    harness.judge(f"{events} events: a page of {megabytes:.1f} MB, written in {cost.seconds:.1f} s"
                  f" and {cost.megabytes:.0f} MB", "20 MB", megabytes < 20)
    empty = seconds_to_show(harness, "about:blank")
    for view in VIEWS:
        seconds = seconds_to_show(harness, f"{path.as_uri()}#view={view}") - empty
        harness.judge(f"{view} shows {seconds:.2f} s later than an empty page", "2 s", seconds < 2)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {"page": page}
