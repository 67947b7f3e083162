# SPDX-License-Identifier: MIT
"""Each limit that the manuals state, at it and just above it, under caps on memory and time.

test_html_limits.py has the page's size, and what is left out when several limits are met at once.
"""
import gzip
import re
import resource
import subprocess

import pytest

import trace_file as trace
import views
from caps import capped
from gmon_file import Arc
from html_page import data_of
from large_records import Run, build, call, many_modules, plain_names, traced
from made_up import Executable, assert_has_the_figures, call_shapes
from report import Report

MB, MS = 1 << 20, 10**6

at_and_above = pytest.mark.parametrize("excess", [0, 1], ids=["at", "above"])


@pytest.fixture
def small(work):
    build(work, plain_names(2))
    return work


def read(work, *arguments, megabytes=400, **options):
    return work.run("gprof-lite", "-b", *arguments, **capped(megabytes), **options)


def page(work, run):
    read(work, "-o", "page.html", "prog", run.write(work))
    data = data_of(work / "page.html")
    return data, "\n".join(data["notes"])


def padded(work, name, size):
    """A process that prints the file, and then blank lines up to that size."""
    return subprocess.Popen(
        ["sh", "-c", 'cat "$0"; yes "$(printf %4000s)" | head -c "$1"', work / name,
         str(size - (work / name).stat().st_size)], stdout=subprocess.PIPE)


@pytest.mark.slow
@at_and_above
def test_a_text_file_of_1024_mb(work, excess):
    call_shapes(work)
    (work / "symbols").write_text(work.run("nm", "prog").stdout)
    with padded(work, "symbols", 1024 * MB + excess) as writer:
        result = read(work, "-S", "/dev/stdin", "prog", stdin=writer.stdout, status=excess,
                      megabytes=1200)
    if excess:
        assert "at most 1024 MB" in result.stderr and not result.stdout
    else:
        assert_has_the_figures(Report(result.stdout))


@pytest.mark.slow
@at_and_above
def test_256_mb_from_gcov(work, excess):
    call_shapes(work)
    start = b'{"files": []}'.ljust(MB + excess)
    (work / "a.json.gz").write_bytes(gzip.compress(start) + gzip.compress(b" " * MB) * 255)
    result = read(work, "--gcov=a.json.gz", "prog", status=excess)
    assert ("at most 256 MB" if excess else "no counts for") in result.stderr


@at_and_above
def test_1_mb_of_settings(work, excess):
    (work / "settings").write_text("quiet".rjust(MB + excess))
    result = work.run("gmon-run", "--settings=settings", "true", status=125 * excess, **capped(400))
    assert "over 1 MB" in result.stderr if excess else not result.stderr


def write_counts(work, *counts):
    """For calls from main, in a format whose counts have 64 bits."""
    executable = call_shapes(work)
    arcs = executable.arcs(("main", *pair) for pair in zip(["fib", "expr"], counts))
    histogram = executable.histogram({})
    (work / "gmon.out").write_bytes(executable.format.bsd_file(histogram, arcs))
    return len(executable.format.file(histogram, []))


@at_and_above
def test_counts_of_64_bits(work, excess):
    write_counts(work, 2**63, 2**63 - 1 + excess)
    result = read(work, "-C", "prog", status=excess)
    if excess:
        assert "more than 64 bits" in result.stderr and not result.stdout
    else:
        assert f" {2**63} executions" in result.stdout and f" {2**63 - 1} exec" in result.stdout


@pytest.mark.slow
@at_and_above
def test_a_sum_of_1024_mb(work, excess):
    room = 1024 * MB - write_counts(work)
    arcs = room // len(Executable(work).format.arcs([Arc(0, 0, 0)]))
    write_counts(work, (arcs + 1000 * excess) * (2**32 - 1))
    result = read(work, "-s", "-o", "/dev/null", "prog", status=excess, megabytes=100)
    assert ("more than 1024 MB" in result.stderr) == bool(excess)


@pytest.mark.slow
def test_a_chain_a_million_deep_and_a_cycle_of_a_hundred_thousand(work):
    depth, ring, start = 1_000_000, 100_000, 1 << 32
    layout = call_shapes(work).format
    (work / "symbols").write_text("".join(f"{start + 8 * i:x} T f{i}\n" for i in range(depth)))
    calls = [(i, i + 1) for i in range(depth - 1)] + [(depth - 1, depth - ring)]
    last = start + 8 * (depth - 1)
    (work / "gmon.out").write_bytes(
        layout.header()
        + layout.pack("BPPII15scH", 0, last, last + 8, 1, 100, b"seconds", b"s", 700)
        + layout.arcs((start + 8 * a + 5, start + 8 * b, 1) for a, b in calls))
    read(work, "-q", "-S", "symbols", "-o", "report", "prog", megabytes=2500)
    found = work.run("grep", "-E", r"^\[.*(as a whole>| f0) \[", "report").stdout
    (work / "report").unlink()
    assert [line.split()[1:5] for line in found.splitlines()] == [
        ["100.0", "7.00", "0.00", f"1+{ring}"], ["100.0", "0.00", "7.00", "f0"]]


@at_and_above
def test_a_turn_of_8_calls_folds(small, excess):
    turn = [trace.text(b"%d" % number) + call(0, 9) for number in range(8 + excess)]
    text = read(small, "--format=nesting", "prog", traced(turn * 3).write(small)).stdout
    assert ("3 times {" in text) == (not excess)
    assert len(views.nesting(text)[0]) == 2 * 3 * len(turn)


@pytest.mark.parametrize("lines, folds", [(8000, True), (17_000, False)])
def test_a_turn_of_8000_lines_folds(small, lines, folds):
    inner = [word for number in range(lines // 8 - 2)
             for word in trace.text(b"%d" % number) + call(1, 9)]
    turn = [trace.entry(1, 1) + trace.text(b"%d" % -number) + call(1, 9) + inner[4:]
            + trace.word(trace.EXIT, 1) for number in range(8)]
    text = read(small, "--format=nesting", "prog", traced(turn * 2).write(small)).stdout
    assert ("2 times {" in text) == folds
    assert len(views.nesting(text)[0]) == 2 * 2 * (lines - 8)


@pytest.mark.slow
@at_and_above
def test_a_tree_of_500000_contexts(small, excess):
    """A binary tree of 1022 contexts, with a chain of calls under each of its 512 leaves."""
    length, longer = divmod(500_000 + excess - 1022, 512)
    paths = ([*map(int, f"{leaf:09b}"), *[0] * (length + (leaf < longer))] for leaf in range(512))
    run = traced([word for function in path for word in trace.entry(1, function + 1)]
                 + trace.word(trace.EXIT, 1) * len(path) for path in paths)
    result = read(small, "--format=tree", "prog", run.write(small))
    assert ("the tree is cut" in result.stderr) == bool(excess)
    assert len(result.stdout.splitlines()[3:]) == 500_000


@pytest.mark.slow
def test_a_sampled_tree_has_no_such_limit(small):
    run = Run([[([0, 1] * 250_001, 7)]])
    rows = read(small, "--format=tree", "prog", run.write(small)).stdout.splitlines()[3:]
    assert len(rows) == 500_002 and rows[-1].split()[:5] == ["7.00", "ms", "100.0", "7.00", "ms"]


@pytest.mark.slow
@at_and_above
def test_500000_calls_and_marks_for_chrome(small, excess):
    mark = trace.text(b"a") + trace.word(trace.MARK, 1)
    run = traced([call(0, 900) + mark] * 500_000 + [call(1, 9) + mark] * excess)
    result = read(small, "--format=chrome", "prog", run.write(small), megabytes=100)
    assert result.stdout.count('"ph":"B"') == 500_000 and '"f1"' not in result.stdout
    assert result.stdout.count('"ph":"I"') == (250_001 if excess else 500_000)
    assert len(re.findall("500000 calls of|one in 2 of", result.stderr)) == 2 * excess


def test_the_marks_of_all_threads_share_their_limit(small):
    run = Run([[]]).trace([(trace.text(b"a") + trace.word(trace.MARK, 1), {"stream": number + 1})
                           for number in range(20)])
    result = read(small, "--format=chrome", "--top=5", "prog", run.write(small))
    assert result.stdout.count('"ph":"I"') == 5 and "one in 4 of the 20" in result.stderr


@at_and_above
def test_80_functions_and_160_arcs_for_dot(work, excess):
    count = 80 + excess
    build(work, plain_names(count))
    run = Run([[([number], 100 - number) for number in range(count)]])
    run.call((number, (number + step) % 80) for number in range(80) for step in range(1, 3))
    text = read(work, "--format=dot", "prog", run.call([(0, 9)] * excess).write(work)).stdout
    assert (text.count("tooltip"), text.count(" -> ")) == (80, 160)
    assert f"80 of {count} functions" + ", without the 1 lightest" * excess in text


@at_and_above
def test_200000_calls_in_a_page(small, excess):
    data, notes = page(small, traced([call(0, 900)] * 200_000 + [call(1, 9)] * excess))
    assert len(data["trace"]["lanes"][0]["start"]) == 200_000
    assert ("the 200000 calls of" in notes) == bool(excess)


@at_and_above
@pytest.mark.parametrize("kind, name, words", [(trace.WAIT, "waits", "only waits of"),
                                               (trace.OWN, "overheads", "only where it took")],
                         ids=["waits", "work"])
def test_40000_lapses_in_a_page(small, kind, name, words, excess):
    data, notes = page(small, traced([
        trace.entry(1, 1) + trace.word(kind, length) + trace.word(trace.EXIT, length)
        for length in [5000] * 40_000 + [1000] * excess]))
    assert data["trace"]["lanes"][0][name]["time"] == [5000] * 40_000
    assert (words in notes) == bool(excess)


@at_and_above
def test_4000_marks_in_a_page(small, excess):
    mark = trace.text(b"a") + trace.word(trace.MARK, 1)
    data, notes = page(small, traced([mark] * (4000 + excess)))
    assert len(data["trace"]["lanes"][0]["markText"]) == (2001 if excess else 4000)
    assert ("one in 2 of" in notes) == bool(excess)


@at_and_above
def test_250000_moments_in_a_page(small, excess):
    data, notes = page(small, Run([[([0], 250_000 + excess)]], has_moments=True))
    [series] = data["cpu"]["series"]
    assert len(series["spot"]) * series["weight"] == pytest.approx(250_000 * MS, rel=1e-4)
    assert ("one sample in 2," in notes) == bool(excess)


@pytest.mark.slow
@at_and_above
@pytest.mark.parametrize("most, words", [(150_000, "rarest stacks"),
                                         (200_000, "lack their functions")])
def test_combinations_of_stack_and_thread_in_a_page(work, most, words, excess):
    build(work, plain_names(500))
    stacks = [([number], 2) for number in range(500)]
    data, notes = page(work, Run([stacks] * (most // 500) + [[([0], 1)]] * excess))
    assert sum(data["cpu"]["time"]) == (2 * most + excess) * MS
    assert (words in notes) == bool(excess)


@pytest.mark.slow
@at_and_above
def test_200000_frames_in_a_page(small, excess):
    data, notes = page(small, Run([[([0, 1] * 100_000 + [0] * excess, 7)]]))
    assert data["cpu"]["time"] == [7 * MS] and ("rarest stacks" in notes) == bool(excess)


@at_and_above
def test_100000_counts_by_thread_in_a_page(work, excess):
    build(work, plain_names(101))
    run = Run([[]] * 1000).call([(1, 2)] * excess)
    for thread in range(1, 1001):
        run.call(((0, callee) for callee in range(1, 101)), thread=thread)
    data, notes = page(work, run)
    assert sum(data["functions"]["calls"]) == 100_000 + excess
    assert ("threadCalls" not in data) == ("each thread's calls" in notes) == bool(excess)


@at_and_above
def test_a_name_of_64_kb_in_a_page(work, excess):
    name = "f" * (64 * 1024 + excess)
    build(work, [name])
    data, notes = page(work, Run([[([0], 1)]]))
    assert (name not in data["functions"]["name"]) == ("their middles" in notes) == bool(excess)


def source_in_page(work, *texts):
    """The first line of each has run."""
    build(work, plain_names(len(texts)), per_source=1)
    for number, text in enumerate(texts):
        (work / f"s{number}.c").write_text(text)
    data, notes = page(work, Run([[([number], 99 - number) for number in range(len(texts))]]))
    return [[line for line in file["text"] if isinstance(line, str)]
            for file in data["source"]["files"] if "/s" in file["path"][-6:]], notes


@at_and_above
def test_3000_lines_of_300_bytes_in_a_page(work, excess):
    [lines], _ = source_in_page(work, "\n".join(["a" * (300 + excess)] * (3000 + excess)))
    assert lines == ["a" * 300 + "…" * excess] * (13 if excess else 3000)


@pytest.mark.parametrize("count, is_whole", [(29, True), (31, False)])
def test_3_mb_of_source_in_a_page(work, count, is_whole):
    files, notes = source_in_page(work, *[("a" * 97 + "\n") * 1000] * count)
    assert (sum(map(len, files)) == 1000 * count) == ("first 3 MB" not in notes) == is_whole


def with_few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))


def test_more_modules_than_descriptors(work):
    many_modules(work, 200)
    report = work.read("prog", "made.rec", preexec_fn=with_few_descriptors)
    assert report.calls == {f"f1 (lib{number}.so)": 1 for number in range(200)}


def test_more_traces_than_descriptors(small):
    names = [Run([[]], number).trace([(call(0, 9), {})]).write(small, f"{number}.rec")
             for number in range(100)]
    assert "ulimit -n" in small.refusal("--format=stats", "prog", *names,
                                        preexec_fn=with_few_descriptors)
