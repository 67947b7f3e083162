# SPDX-License-Identifier: MIT
"""The size of the HTML report of a huge trace, and how soon Chromium shows it."""
import json
import os
import re
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from harness import Harness
from programs import SCRIPT, build
from tracing import count_entries, remove_traces

VIEWS = ("statistics", "flame", "graph", "timeline", "nesting", "density", "source")
FLAGS = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update",
         "host-resolver-rules=MAP * ~NOTFOUND", "window-size=1400,1000", "remote-debugging-pipe",
         *(["no-sandbox"] if os.geteuid() == 0 else [])]


def ask(url: str, method: str, body: object = None) -> Any:
    request = urllib.request.Request(url, json.dumps(body or {}).encode(), method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return json.load(answer)["value"]


@contextmanager
def browser() -> Iterator[str]:
    """The address of a WebDriver session."""
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE,
                          text=True) as driver:
        try:
            port = next(found.group(1) for line in driver.stdout or []
                        if (found := re.search(r"successfully on port (\d+)", line)))
            root = f"http://127.0.0.1:{port}/session"
            session = root + "/" + ask(root, "POST", {"capabilities": {"alwaysMatch": {
                "goog:chromeOptions": {"args": FLAGS}}}})["sessionId"]
            yield session
            ask(session, "DELETE")
        finally:
            driver.terminate()


def seconds_to_show(session: str, address: str) -> float:
    """Wall time up to the first picture, as that is what a user waits for."""
    ask(f"{session}/url", "POST", {"url": "about:blank"})
    start = time.monotonic()
    ask(f"{session}/url", "POST", {"url": address})
    ask(f"{session}/execute/async", "POST", {
        "script": "requestAnimationFrame(() => setTimeout(arguments[0]))", "args": []})
    return time.monotonic() - start


def page(harness: Harness) -> None:
    program = build(harness, "duktape", "traced")
    harness.run([program, SCRIPT])
    events = 2 * count_entries(harness, program)
    cost = harness.measure(["gprof-lite", "-o", "page.html", program])
    remove_traces(harness)
    path = (harness.directory / "page.html").resolve()
    megabytes = path.stat().st_size / 1e6
    harness.judge(f"{events} events: a page of {megabytes:.1f} MB, written in {cost.seconds:.1f} s"
                  f" and {cost.megabytes:.0f} MB", "20 MB", megabytes < 20)
    with browser() as session:
        for view in VIEWS:
            seconds = min(seconds_to_show(session, f"{path.as_uri()}#view={view}")
                          for _ in range(min(harness.rounds, 3)))
            harness.judge(f"{view} opens in {seconds:.2f} s", "2 s", seconds < 2)


BENCHMARKS: dict[str, Callable[[Harness], None]] = {"page": page}
