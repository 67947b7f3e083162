# SPDX-License-Identifier: MIT
"""What a range of time or of stacks does to the figures and notes, on made-up runs."""
import re

import pytest

import known_run
from record_file import NODES, TIMES, Record, pin

FORKED = 1 << 1
LONG_RUN = 1 << 25  # periods, of which a record keeps the moment of one in STRIDE
STRIDE = 128


@pytest.fixture(scope="module")
def run(shared_work):
    known_run.write(shared_work)
    shared_work.text("-s", "-kleft/leaf", "-o", "classic.out", "prog", "run.rec")
    return shared_work


def write_leaf(work, name, periods, moments, stride=1, **process):
    """A run with all its samples in leaf, and so many moments of those in its first second."""
    record = Record()
    record.process(periods, **process)
    record.module("/gone/prog", b"\1" * 4, known_run.BIAS, known_run.SIZE, known_run.BIAS)
    record.thread(4243, "only")
    leaf = pin(1, work.functions(work / "prog")["leaf"] + 2)
    record.add(NODES, record.words(1, 0, 0, 0, leaf, 1, periods, 0))
    record.add(TIMES, record.words(*[100 << 21 | 2, *[0] * (stride - 1)] * moments))
    (work / name).write_bytes(record.finish())


@pytest.mark.parametrize("view", ["stats", "nesting", "stacks", "chrome"])
def test_a_view_of_a_trace_takes_a_range_beside_a_classic_file(run, view):
    whole = [f"--format={view}", "prog", "run.rec"]
    part = ["--since=50ms", "--until=300ms", *whole]
    assert run.text(*part, "classic.out") == run.text(*part) != run.text(*whole)


@pytest.mark.parametrize("report", ["-p", "--format=tree", "--format=folded", "--format=html"])
def test_a_report_of_samples_does_not(run, report):
    assert "known only from records" in run.refusal(report, "--since=50ms", "prog", "run.rec",
                                                    "classic.out")


def test_a_range_of_a_long_run_has_coarser_samples(run):
    write_leaf(run, "long.rec", LONG_RUN, 10, STRIDE)
    whole = run.run("gprof-lite", "-bp", "prog", "long.rec")
    assert "counts as 0.001 seconds" in whole.stdout and "only some samples" not in whole.stderr
    part = run.run("gprof-lite", "-bp", "--until=1", "prog", "long.rec")
    assert "counts as 0.128 seconds" in part.stdout and " 1.28 " in part.stdout
    assert "each counts as up to 0.128 seconds" in part.stderr


@pytest.mark.parametrize("moments, is_marked", [(13, False), (100, True)])
def test_a_comparison_allows_for_coarser_samples(run, moments, is_marked):
    write_leaf(run, "old.rec", LONG_RUN, 10, STRIDE)
    write_leaf(run, "new.rec", LONG_RUN, moments, STRIDE)
    assert ("*" in run.text("-b", "--diff", "--until=1", "prog", "old.rec", "new.rec")) == is_marked


def test_a_range_says_that_it_lacks_unsampled_time(run):
    write_leaf(run, "gap.rec", 400, 400, flags=FORKED)
    assert "<unsampled>" in run.text("-bp", "prog", "gap.rec")
    part = run.run("gprof-lite", "-bp", "--since=0", "prog", "gap.rec")
    assert "<unsampled>" not in part.stdout
    assert "no sample saw 0.60 s of the CPU time, which a range of time leaves out" in part.stderr


@pytest.mark.parametrize("report", [
    "-bp", "-bq", "-A", "--threads", "--modules", *(f"--format={name}" for name in """prof stats
    nesting tree stacks html chrome folded json csv callgrind dot""".split())])
def test_a_range_may_count_back_from_the_end(run, report):
    def text(*options):
        return run.text(report, *options, "prog", "run.rec")
    part = text("--since=50ms", "--until=300ms")
    assert text("--since=-950ms", "--until=-0.7") == part != text()
    assert text("--since=50ms", "--until=-700ms") == part


def test_each_run_counts_back_from_its_own_end(run):
    for number, seconds in enumerate([1, 3, 9]):
        write_leaf(run, f"{seconds}.rec", 100, 100, run=20 + number, wall_ns=seconds * 10**9)
    assert run.read("--since=-3s", "prog", "1.rec", "3.rec", "9.rec").total == 0.2
    assert run.read("--until=-5s", "prog", "1.rec", "3.rec", "9.rec").total == 0.1
    assert run.read("--until=-0", "prog", "1.rec", "3.rec", "9.rec").total == 0.3


@pytest.mark.parametrize("since, until", [("-1", "-2"), ("-100ms", "0.5"), ("0.5", "-0.6")])
def test_a_range_that_ends_before_it_starts_is_refused(run, since, until):
    assert "--since is later than --until" in run.refusal(
        f"--since={since}", f"--until={until}", "prog", "run.rec")


def thread_rows(run, *options):
    """The seconds, the first and last moments, and the name."""
    return re.findall(r"^ *[\d.]+ +([\d.]+) .* ([\d.]+) +([\d.]+) +4242 +\d+ +(\w+)$",
                      run.text("-b", "--threads", *options, "prog", "run.rec"), re.M)


@pytest.mark.parametrize("symspecs", [[], ["-pleaf"]])
def test_threads_are_narrowed_by_stacks_and_not_by_symspecs(run, symspecs):
    assert thread_rows(run, "--depth=9", *symspecs) == thread_rows(run) == [
        ("0.60", "0.00", "0.60", "first"), ("0.40", "0.00", "0.40", "worker")]
    assert thread_rows(run, "--function=right", *symspecs) == [("0.42", "0.18", "0.60", "first")]
