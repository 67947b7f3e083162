# SPDX-License-Identifier: MIT
"""The size and the figures of HTML reports on inputs that are too large for a page."""
from itertools import accumulate

import pytest

import trace_file as trace
from caps import capped
from html_page import data_of
from large_records import Run, address, build, call, plain_names

MOST_BYTES = 20 * 10**6
MS = 10**6


def report(work, *arguments):
    work.run("gprof-lite", "-o", "page.html", "prog", *arguments, **capped(400))
    assert (work / "page.html").stat().st_size < MOST_BYTES
    data = data_of(work / "page.html")
    return data, "\n".join(data["notes"])


@pytest.mark.slow
def test_long_names_lose_their_middles(work):
    names = [f"f{number}{'<é>' * 2000}end{number}" for number in range(2000)]
    build(work, names)
    run = Run([[([number], 1) for number in range(len(names))]])
    data, notes = report(work, "--diff", run.write(work), "made.rec")
    shown = {name for name in data["functions"]["name"] if "…" in name}
    assert len(shown) == len(names) and "lost their middles" in notes
    assert all(name.startswith("f") and "end" in name and "\ufffd" not in name for name in shown)
    assert {change["name"] for change in data["comparison"]["changes"]} <= shown
    assert "largest changes of 2000" in notes


@pytest.mark.slow
def test_many_threads_with_many_functions_keep_all_their_time(work):
    build(work, plain_names(1000))
    stacks = [([number], 1000 + number) for number in range(1000)]
    data, notes = report(work, Run([stacks] * 300).write(work))
    times = [0] * 300
    for thread, time in zip(data["cpu"]["thread"], data["cpu"]["time"]):
        times[thread] += time
    assert set(times) == {sum(periods for _, periods in stacks) * MS}
    assert len(data["cpu"]["time"]) < 210_000 and "lack their functions" in notes


def test_a_thread_s_calls_reach_a_function_of_one_byte(work):
    build(work, plain_names(3), size=1)
    run = Run([[]])
    run.arcs(1, [(address(0) - 1, address(1) - 1, 7)])
    data, _ = report(work, run.write(work))
    [callee], [count] = data["threadCalls"]["callee"], data["threadCalls"]["calls"]
    assert data["functions"]["name"][callee] == "f1"
    assert count == work.read("prog", "made.rec").calls["f1"] == 7


@pytest.mark.slow
def test_many_brief_threads_fit_and_have_their_elapsed_time(work):
    build(work, plain_names(2))
    count, length = 120_000, 1000
    blocks = [(call(0, count * length), {})] + [
        (call(1, length), {"stream": 2 + number}) for number in range(count)]
    data, notes = report(work, Run([[]]).trace(blocks).write(work))
    times = {data["functions"]["name"][data["stacks"]["function"][stack]]: time
             for stack, time in zip(data["elapsed"]["stack"], data["elapsed"]["time"])}
    assert times == pytest.approx({"f0": count * length, "f1": count * length}, rel=0.05)
    assert "of the usual room" in notes and "the time line and the call nesting have the" in notes


def test_brief_processes_have_their_share_of_moments(work):
    build(work, plain_names(2))
    lengths = [60_000] * 5 + [1] * 60
    data, notes = report(work, *(
        Run([[([int(length == 1)], length)]], number, has_moments=True).write(work, f"{number}.rec")
        for number, length in enumerate(lengths)))
    brief = [series["weight"] for series in data["cpu"]["series"] if len(series["spot"]) == 1]
    assert "one sample in 2," in notes and sum(brief) == pytest.approx(60 * MS, rel=0.2)


def test_calls_are_limited_if_only_some_traces_have_times(work):
    work.compile_traced("nested_calls.c")
    work.run("./prog", env={"GMON_OUT": "timed"})
    work.run("./prog", env={"GMON_OUT": "untimed", "GMON_TRACE_CLOCK": "none"})
    data, notes = report(work, "--top=3", "timed", "untimed")
    assert "the call nesting has the first 3 calls" in notes
    assert sum(len(lane["start"]) for lane in data["trace"]["lanes"]) == 3
    assert data["trace"]["keptCalls"] == 3


def test_gaps_stay_among_many_marks(work):
    build(work, plain_names(2))
    marks = (trace.text(b"a") + trace.word(trace.MARK, 1)) * 1001
    blocks = [(marks, {"sequence": 2 * number, "start": number * MS}) for number in range(20)]
    data, notes = report(work, Run([[]]).trace(blocks).write(work))
    [lane] = data["trace"]["lanes"]
    assert "the call nesting have one in 6 of" in notes
    assert sum(text != "a" for text in lane["markText"]) == 19


def test_arguments_without_room_are_noted(work):
    build(work, plain_names(2))
    blocks = [((trace.text(b"a" * 100) + call(0, 9)) * 100,
               {"sequence": number, "start": number * 1000}) for number in range(110)]
    data, notes = report(work, Run([[]]).trace(blocks).write(work))
    assert len(data["trace"]["lanes"][0]["remarks"]) == 10_000
    assert "no room for the arguments" in notes


def test_calls_do_not_overlap_across_a_gap(work):
    build(work, plain_names(2))
    before = trace.entry(100, 1) + call(1, 899)
    after = trace.word(trace.OPEN, 4900) + [1] + call(1, 899) + trace.word(trace.EXIT, 100)
    blocks = [(before, {"ended": 0}), (after, {"sequence": 2, "start": 5000, "depth": 1})]
    [lane] = report(work, Run([[]]).trace(blocks).write(work))[0]["trace"]["lanes"]
    assert list(zip(lane["depth"], accumulate(lane["start"]), lane["length"])) == [
        (0, 100, 900), (1, 101, 899), (0, 1000, 5000), (1, 5001, 899)]


def test_the_last_of_many_notes_are_kept(work):
    build(work, plain_names(2))
    names = []
    for number in range(210):
        names.append(Run([[]], number).trace([(call(0, 9), {})]).write(work, f"{number}.rec"))
        data = bytearray((work / names[-1]).read_bytes())
        data[-24] ^= 1  # in the block
        (work / names[-1]).write_bytes(data)
    names.append(Run([[]], 210).trace([(call(0, 9) + call(0, 99), {})]).write(work))
    data, notes = report(work, "--top=1", *names)
    assert len(data["notes"]) == 200 and "only on standard error" in notes
    # Without Graphviz, a note about that follows.
    assert "the time line and the call nesting have the 1 calls" in " ".join(data["notes"][-2:])


@pytest.mark.slow
def test_a_page_that_cannot_fit_says_so(work):
    build(work, plain_names(2))
    work.run("gprof-lite", "-o", "page.html", "prog", Run([[]] * 320_000).write(work),
             **capped(400))
    assert any("may be slow to open" in note for note in data_of(work / "page.html")["notes"])


def test_more_calls_are_not_taken_for_a_slower_machine(work):
    build(work, plain_names(3))
    for name, factor in ("old.rec", 1), ("new.rec", 2):
        run = Run([[([None], 500 * factor), ([1], 1000 * factor)]])
        run.call([(0, 1)]).call([(0, 2)], count=10**6 * factor).write(work, name)
    data, _ = report(work, "--diff", "old.rec", "new.rec")
    assert {change["name"] for change in data["comparison"]["changes"]
            if change["isBeyondNoise"]} >= {"f1"}


@pytest.mark.slow
def test_a_deep_stack_is_cut_and_keeps_its_time(work):
    build(work, plain_names(2))
    data, notes = report(work, Run([[([0, 1] * 125_000, 7), ([0], 1)]]).write(work))
    assert sum(data["cpu"]["time"]) == 8 * MS and "no room for the rarest stacks" in notes


@pytest.mark.parametrize("options, words", [
    ("--view=flame", "-o report.html"), ("--view=icicle -o r.html", "The views are"),
    ("--view=comparison -o r.html", "needs --diff"),
    ("-z -o r.html", "together")])
def test_options_that_do_not_fit(work, options, words):
    assert words in work.refusal(*options.split(), "prog")
