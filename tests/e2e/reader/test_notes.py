# SPDX-License-Identifier: MIT
"""A note changes what the user should believe, and comes once.  Mere facts need --verbose."""
import pytest

import known_run
from record_file import Record, pin

LAUNCHED, TICKS_ONLY = 1 << 4, 1 << 2
REPORTS = ["-b", "-A", "--threads", "--modules", "--per-thread", *(
    f"--format={name}" for name in "prof tree summary folded json csv dot".split())]


@pytest.fixture(scope="module")
def run(shared_work):
    known_run.write(shared_work)
    return shared_work


def notes_of(work, *arguments):
    return [line.removeprefix("gprof-lite: note: ")
            for line in work.run("gprof-lite", *arguments).stderr.splitlines()]


def write_times(work, name="times.rec", periods=1000, **process):
    """A run under plain gmon-run, with a second of CPU time."""
    record = Record()
    record.process(periods, flags=LAUNCHED | process.pop("flags", 0), **process)
    record.module("/gone/prog", b"\1" * 4, known_run.BIAS, known_run.SIZE, known_run.BIAS)
    record.thread(4243, "only")
    record.stacks(1, [([pin(1, work.functions(work / "prog")["leaf"] + 2)], periods)])
    (work / name).write_bytes(record.finish())
    return name


@pytest.mark.parametrize("report", REPORTS)
def test_a_healthy_run_has_no_note(run, report):
    assert notes_of(run, report, "prog", write_times(run)) == []


def test_the_facts_are_there_on_request(run):
    times, counts = notes_of(run, "--verbose", "prog", write_times(run))
    assert times == "1.00 s of CPU time in 1.00 s of wall time; 1000 samples at 1000 Hz"
    assert counts.startswith("there are no call counts")
    assert notes_of(run, "-C", "prog", "times.rec") == [counts]


@pytest.mark.parametrize("wall_ms, ready_ms, flags, words", [
    (1200, 0, 0, None), (3000, 0, 0, "so 2.00 s waiting (blocked)"), (3000, 2000, 0, None),
    (3000, 2000, TICKS_ONLY, "2.00 s ready to run")])
def test_time_off_the_cpu_is_told_if_it_matters(run, wall_ms, ready_ms, flags, words):
    notes = notes_of(run, "prog", write_times(run, wall_ns=wall_ms * 10**6, flags=flags,
                                              ready_ns=ready_ms * 10**6))
    assert [words in note for note in notes] == ([True] if words else [])


def test_the_summary_s_first_line_is_not_repeated(run):
    assert notes_of(run, "--format=summary", "prog", write_times(run, wall_ns=3 * 10**9)) == []


def test_the_waiting_of_a_whole_run_says_nothing_about_a_range(run):
    notes = notes_of(run, "--since=0", "prog", write_times(run, wall_ns=3 * 10**9))
    assert notes == ["there are no samples in the range of --since and --until"]


def test_a_program_of_the_system_is_not_expected_to_have_lines(work):
    work.run("gmon-run", "true")
    assert "debug information" not in work.view("summary", "gmon.out").stderr
    assert "has no debug information" in work.read("-l", "gmon.out").notes


def test_a_range_lacks_counts_only_where_there_were_some(run):
    def is_told(*arguments):
        return any("number is not known" in note for note in notes_of(run, "--depth=1", *arguments))
    assert is_told("-p", "prog", "run.rec") and not is_told("-p", "prog", write_times(run))
    assert not is_told("--format=folded", "prog", "run.rec")


def test_what_holds_for_both_sides_is_said_once(run):
    write_times(run, "old.rec", 20, cpu_ns=20 * 10**6, wall_ns=20 * 10**6)
    note, = notes_of(run, "--diff", "prog", "old.rec", "old.rec")
    assert note.startswith("both profiles: the run was too short")
    note, = notes_of(run, "--diff", "prog", "old.rec", write_times(run))
    assert note.startswith("old profile: the run was too short")


@pytest.mark.parametrize("report", ["-A", "--format=stats", "--format=tree"])
def test_threads_do_not_repeat_notes(run, report):
    notes = notes_of(run, "--verbose", "--per-thread", report, "prog", "run.rec")
    assert len(set(notes)) == len(notes)


def test_processes_do_not_repeat_the_note_on_their_traces(work):
    (work / "many.c").write_text("void f(void) {}\n"
                                 "int main(void) { for (int i = 0; i < 99999; i++) f(); }\n")
    work.compile_plain(work / "many.c", "-O0")
    work.run("gmon-run", "--trace", "--trace-ring=64K", "--exclude-module=*",
             "--include-module=prog", "sh", "-c", "./prog; ./prog; ./prog")
    note, = [note for note in notes_of(work, "--format=stats", "prog") if "a ring" in note]
    assert "(like 2 more)" in note


def test_only_the_startup_code_may_be_missing_from_a_trace_untold(work):
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "--trace", "./prog")
    assert "that were counted" not in work.view("stats").stderr
    work.run("gmon-run", "--trace", "--trace-functions=!outer", "./prog")
    assert "that were counted" in work.view("stats").stderr


def test_a_library_of_the_system_is_not_expected_to_count(work):
    (work / "sine.c").write_text(
        "#include <math.h>\n#include <time.h>\nvolatile double x = 1e22;\n"
        "void f(void) { for (int i = 0; i < 9999; i++) x += sin(x); }\n"
        "int main(void) { while (clock() < CLOCKS_PER_SEC / 5) f(); }\n")
    work.compile(work / "sine.c", "-O0", "-lm")
    work.run("./prog")
    assert "libm" not in work.read().notes
    for option in "--verbose", "--module=libm", "-C":
        assert "calls in libm.so.6 are not counted" in work.read(option, "prog").notes
