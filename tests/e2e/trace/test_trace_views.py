# SPDX-License-Identifier: MIT
"""The views' arithmetic and filters, on traces that are made up, and on damaged ones."""
import os
import pty
import random
import re

import pytest

import views
from record_file import LIVE, SEALED, Record, pin
from trace_file import (EXIT, LEFT, MARK, OPEN, OWN, WAIT, add_trace, block, entry, text, word)
from workspace import SOURCE

BUILD_ID = "0123456789abcdef"
NAMES = ["outer", "inner", "leaf"]
OUTER, INNER, LEAF, READ = range(1, 5)


@pytest.fixture(scope="module")
def program(shared_work):
    shared_work.compile_traced("traced.c", f"-Wl,--build-id=0x{BUILD_ID}")
    return shared_work / "prog"


@pytest.fixture
def made(work, program):
    """Writes a record with a block for each list of words, or pair of that and its header."""
    starts = work.functions(program)

    def write(*blocks, cost=0, end=0, ready_ns=None, **options):
        record = Record(**options)
        record.process(0, ready_ns=ready_ns)
        record.module("/gone/prog", bytes.fromhex(BUILD_ID), 0x10000, 0x10000, 0x10000)
        record.thread(4243, "only")
        pairs = [each if isinstance(each, tuple) else (each, {}) for each in blocks]
        add_trace(record, [*(pin(1, starts[name] + 1) for name in NAMES), "read"],
                  [block(record, words, cost=cost, **header) for words, header in pairs], cost, end)
        (work / "made.rec").write_bytes(record.finish())
        return program, "made.rec"
    return write


def call(before, function, inside, *children):
    return entry(before, function) + sum(children, []) + word(EXIT, inside)


# outer runs from 1 to 21 us, inner from 3 to 18, and read, with 8 us of waiting, from 4 to 14.
NESTED = call(1000, OUTER, 3000, call(
    2000, INNER, 2000, text(b"a.csv") + entry(1000, READ) + word(WAIT, 8000) + word(EXIT, 10_000),
    text("é".encode()) + word(MARK, 500), call(500, LEAF, 1000)))


@pytest.mark.parametrize("form", [LIVE, SEALED])
@pytest.mark.parametrize("order", "<>")
def test_the_documented_layout(work, made, order, form):
    files = made(NESTED, order=order, form=form)
    assert work.sketches(*files) == ["outer(inner(read(a.csv)() <é> leaf()))"]
    assert {name: (row.self, row.on_stack, row.self_wait, row.wait, row.longest)
            for name, row in work.stats(*files).items()} == {
        "outer": (5000, 12_000, 0, 8000, 20_000), "inner": (4000, 7000, 0, 8000, 15_000),
        "read()": (2000, 2000, 8000, 8000, 10_000), "leaf": (1000, 1000, 0, 0, 1000)}
    assert "1 module, 4 functions, 1 thread, 9 events" in work.view("stats", *files).stdout


def test_the_profilers_cost_is_subtracted_and_stated(work, made):
    files = made(call(0, OUTER, 100, *[call(150, LEAF, 60)] * 2000, word(OWN, 7000),
                      call(7150, LEAF, 60)), cost=100)
    rows = work.stats(*files)
    assert (rows["leaf"].mean, rows["leaf"].self) == (10, 20_010)
    assert rows["outer"].self == pytest.approx(2001 * 100 + 50, abs=10)
    output = work.view("stats", *files).stdout
    assert "Subtracted: 100.0 ns for the hooks of each call" in output
    assert re.search(r"candidates.*\n\n.*\n +2001 +10.0 ns +4.00 us +1.8  leaf\n\n", output)


@pytest.mark.parametrize("seed", range(4))
def test_the_quantiles_of_random_durations(work, made, seed):
    rng = random.Random(seed)
    durations = [int(10 ** rng.uniform(1, 2 + 2.5 * seed)) for _ in range(1001)]
    row = work.stats(*made(sum((call(1, LEAF, each) for each in durations), [])))["leaf"]
    ordered, longest = sorted(durations), durations.index(max(durations))
    assert (row.shortest, row.mean, row.longest) == pytest.approx(
        (ordered[0], sum(ordered) / 1001, ordered[-1]), rel=0.006)
    assert (row.median, row.p99) == pytest.approx((ordered[500], ordered[990]), rel=0.02)
    assert row.longest_at * 1e9 == pytest.approx(sum(durations[:longest]) + longest + 1, abs=2)


def test_recursion_is_marked_and_counted_once(work, made):
    rows = work.stats(*made(call(0, OUTER, 100, call(100, INNER, 100, call(100, OUTER, 100)))))
    assert (rows["outer"].calls, rows["outer"].on_stack, rows["outer"].percent) == (2, 500, 100)
    assert rows["outer"].recursive and not rows["inner"].recursive


@pytest.mark.parametrize("options, sketch, selves", [
    ("--depth=2", "outer(inner(<é>))", {"outer": 5000, "inner": 7000}),
    ("--function=read --function=le*", "read(a.csv)() leaf()", {"read()": 2000, "leaf": 1000}),
    ("--function=inner --depth=1", "inner(<é>)", {"inner": 7000}),
    ("--since=9us --until=0.0000155", "outer(inner(read(a.csv)() <é> leaf(?)?)?)",
     {"outer": 0, "inner": 1000, "read()": 1000, "leaf": 500}),
    ("--since=19us", "outer()", {"outer": 2000}),
    ("--exclude-module=prog", "read(a.csv)() <é>", {"read()": 2000})])
def test_every_view_takes_the_filters(work, made, options, sketch, selves):
    arguments = [*options.split(), *made(NESTED)]
    assert work.sketches(*arguments) == [sketch]
    assert {name: row.self for name, row in work.stats(*arguments).items()} == selves
    assert {path.split("/")[-1]: figures[2] for path, figures in views.tree(
        work.view("tree", *arguments).stdout).items()} == selves
    assert re.findall(r"\w+", sketch)[0] in work.view("stacks", "--thread=only", *arguments).stdout


def test_the_stacks_at_a_moment(work, made):
    output = work.view("stacks", "--until=9us", "--top=2", *made(NESTED)).stdout
    assert views.open_calls(output) == [["read(a.csv)", "inner", "outer"]]
    assert "1.00 us computing and 4.00 us waiting" in output
    assert re.findall(r"enter  (.*)", output) == ["inner", "read(a.csv)"]


def test_the_tree_keeps_contexts_apart(work, made):
    inner = call(0, INNER, 0, call(0, LEAF, 400))
    files = made(call(0, OUTER, 100, call(0, LEAF, 100), inner, inner))
    assert list(views.tree(work.view("tree", *files).stdout).items()) == [
        ("outer", [1000, 100, 100, 1]), ("outer/inner", [800, 80, 0, 2]),
        ("outer/inner/leaf", [800, 80, 800, 2]), ("outer/leaf", [100, 10, 100, 1])]
    assert "outer/leaf" not in views.tree(work.view("tree", "--top=1", *files).stdout)


def test_the_tree_from_samples(work):
    work.compile("traced.c")
    work.run("./prog", "timed")
    assert views.tree(work.view("tree", "--function=slow", "prog").stdout)["slow/burn"][1] > 80
    assert list(views.tree(work.view("tree", "--function=slow", "--depth=1", "prog").stdout)) == [
        "slow"]
    assert views.tree(work.view("tree", "--since=100", "prog").stdout) == {}
    assert " burn\n" in work.view("tree", "--until=100", "prog").stdout


def test_repeats_fold_and_keep_their_longest_call(work, made):
    turn = call(1, LEAF, 10) * 3 + call(1, INNER, 10)
    output = work.view("nesting", *made(turn * 400 + call(1, LEAF, 900) + turn[2:])).stdout
    assert [line[36:] for line in output.splitlines()[4:]] == [
        "401 times {", "  3 times leaf  [longest 900.0 ns]", "  inner  [longest 10.0 ns]", "}"]


def test_a_missing_block_is_a_gap(work, made):
    later = word(OPEN, 900) + [OUTER] + word(OPEN, 5) + [INNER] + word(LEFT, 1) + word(EXIT, 9)
    files = made((entry(100, OUTER) + call(1, LEAF, 1), {}),
                 (later, {"sequence": 2, "start": 1000, "depth": 2}))
    assert views.nesting(work.view("nesting", *files).stdout) == [[
        "enter outer", "enter leaf", "exit leaf", "unknown outer", "events are missing here",
        "enter outer", "enter inner", "left inner", "exit outer"]]
    row = work.stats(*files)["outer"]
    assert (row.calls, row.on_stack, row.longest) == (1, 12, 0)


def test_damage_is_never_silent(work, program):
    work.run(program, "many", env={"GMON_TRACE_SIZE": "128K"})
    whole, data = work.view("nesting", program).stdout, (work / "gmon-out.rec").read_bytes()
    rng = random.Random(1)
    for at in [*range(4096, 4224, 8), *(rng.randrange(len(data)) for _ in range(60))]:
        (work / "bad.rec").write_bytes(data[:at] + bytes([data[at] ^ 16]) + data[at + 1:])
        result = work.run("gprof-lite", "-b", "--format=nesting", program, "bad.rec", status=None)
        assert result.returncode in (0, 1)
        assert result.stdout == whole or re.search("damaged|truncated", result.stderr), at


def test_a_live_record_without_its_events_says_so(work):
    work.compile_traced("unusual_flow.c")
    work.run("./prog", "killed", status=-9)
    [events] = work.names("*.events")
    (work / events).unlink()
    assert f"{events}: No such file" in work.view("stats").stderr


def test_the_sample_of_version_1_opens(work, program):
    output = work.view("stats", "--force", program, SOURCE / "tests/samples/version-1-trace.rec")
    assert "1 thread, 10 events (4 entries, 4 exits, 2 marks)" in output.stdout


@pytest.mark.parametrize("options, words", [
    ("--depth=2 -C", "is not made from stacks"), ("--format=stats -p", "cannot be used together"),
    ("--format=tree --since=2 --until=1", "later than"), ("--format=tree --until=soon", "20ms"),
    ("--format=stats --function=lief", "is named 'lief'")])
def test_mistakes_are_refused(work, made, options, words):
    assert words in work.refusal(*options.split(), *made(NESTED))


def test_a_pipe_or_a_sum_has_no_trace(work, program):
    work.run(program, "small")
    with open(work / "gmon-out.rec", "rb") as record:
        assert "standard input" in work.refusal("--format=stats", program, "-", stdin=record)
    assert "keeps no trace" in work.run("gprof-lite", "-s", program).stderr
    assert "a sum keeps none" in work.refusal("--format=stats", program, "gmon.sum")


def test_long_work_shows_progress_only_on_a_terminal(work, program):
    work.run(program, "many")
    work.compile_plain("fast_clock.c", "-shared", "-fPIC", output="clock.so")
    command, env = ["gprof-lite", "--format=stats", program], {"LD_PRELOAD": "./clock.so"}
    assert "reading the trace" not in work.run(*command, env=env).stderr
    terminal, other_end = pty.openpty()
    work.run(*command, env=env, stderr=other_end)
    assert re.search(rb"\rgprof-lite: reading the trace: +\d+%\r +\r", os.read(terminal, 65536))
    os.close(terminal)
    os.close(other_end)


@pytest.mark.parametrize("view", ["stats", "tree", "nesting", "chrome"])
def test_waiting_for_a_cpu_is_told(work, made, view):
    waits = entry(0, OUTER) + word(WAIT, 200_000_000) + word(EXIT, 260_000_000)
    assert "up to 0.15 s of the 0.20 s of waiting was not blocked but ready to run" in work.view(
        view, *made(waits, ready_ns=150_000_000)).stderr
    for ready_ns in (None, 2_000_000):
        assert "ready to run" not in work.view(view, *made(waits, ready_ns=ready_ns)).stderr
