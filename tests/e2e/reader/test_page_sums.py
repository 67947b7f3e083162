# SPDX-License-Identifier: MIT
"""The page sums stacks for each selection by itself.  Its figures must be the reader's."""
import json
import random
import shutil

import pytest

import known_run
from html_page import data_of
from large_records import Run, build, plain_names
from targets import SOURCE

pytestmark = pytest.mark.needs("node")

# All that page/figures.js and the modules below it use of a browser.
SCRIPT = """
import { readFileSync } from 'node:fs';
const textContent = readFileSync('data.json', 'utf8');
globalThis.document = { getElementById: () => ({ textContent }) };
globalThis.location = { hash: `#${process.argv[2]}` };
globalThis.addEventListener = () => {};
const { self, total, calls, arcTime, time } = (await import('./page/figures.js')).figures();
console.log(JSON.stringify(
  { self: [...self], total: [...total], calls, arcs: [...arcTime], time }));
"""


def page_of(work, *arguments):
    work.text("-o", "page.html", *arguments)
    return data_of(work / "page.html")


def summed_by_page(work, data, fragment=""):
    shutil.copytree(SOURCE / "page", work / "page", dirs_exist_ok=True,
                    copy_function=shutil.copyfile)
    (work / "page").chmod(0o755)
    (work / "package.json").write_text('{"type": "module"}')
    (work / "sum.js").write_text(SCRIPT)
    (work / "data.json").write_text(json.dumps(data))
    return json.loads(work.run("node", "sum.js", f"clock=cpu&{fragment}").stdout)


def without_the_reader_s_times(data):
    """So that the page cannot pass by copying them."""
    functions, arcs = data["functions"], data["arcs"]
    zeros = [0] * len(functions["name"])
    return {**data, "total": 0, "functions": {**functions, "self": zeros, "total": zeros},
            "arcs": {**arcs, "time": [0] * len(arcs["time"])}}


def assert_agrees(work, data, fragment, *arguments):
    sums = summed_by_page(work, without_the_reader_s_times(data), fragment)
    export = json.loads(work.text("--format=json", *arguments))
    names = data["functions"]["name"]
    assert sums["time"] == pytest.approx(export["total_ns"], abs=1)
    assert {name: (round(own), round(total))
            for name, own, total in zip(names, sums["self"], sums["total"]) if total} == {
        function["name"]: (function["self_ns"], function["total_ns"])
        for function in export["functions"] if function["total_ns"]}
    return sums


@pytest.mark.parametrize("is_recursive", [False, True])
def test_random_stacks(work, is_recursive):
    rng = random.Random(1)
    build(work, plain_names(12))

    def stack():
        callees = rng.choices(range(1, 12), k=rng.randrange(8))
        return [0, *(callees if is_recursive else sorted(set(callees)))], rng.randrange(1, 5)

    Run([[stack() for _ in range(200)] for _ in range(2)]).write(work)
    data = page_of(work, "prog", "made.rec")
    sums = assert_agrees(work, data, "", "prog", "made.rec")
    # The reader gives the arcs inside a cycle no time.
    assert is_recursive or sums["arcs"] == data["arcs"]["time"]
    assert_agrees(work, data, "threads=1", "--thread=2", "prog", "made.rec")


def test_a_range_of_time_and_a_thread_s_calls(work):
    known_run.write(work)
    data = page_of(work, "prog", "run.rec")
    assert_agrees(work, data, "from=50000000&to=300000000",
                  "--since=50ms", "--until=300ms", "prog", "run.rec")
    sums = assert_agrees(work, data, "threads=1", "--thread=worker", "prog", "run.rec")
    assert {name: calls for name, calls in zip(data["functions"]["name"], sums["calls"])
            if calls} == {"left": 1, "leaf": 1}


def test_the_reader_s_times_stand_in_for_frames_that_the_page_lacks(work):
    known_run.write(work)
    data = page_of(work, "--exclude-module=libfar", "prog", "run.rec")
    sums = summed_by_page(work, data)
    assert (sums["self"], sums["total"]) == (data["functions"]["self"], data["functions"]["total"])
