# SPDX-License-Identifier: MIT
"""The runtime never harms its host."""
import os
import re

import pytest

from suites import slow
from targets import NATIVE

SIGNAL_SCENARIOS = """all_default all_ignored own_sigurg blocked_sigurg own_sigprof
    sigwait_sees_nothing handler_with_full_mask tiny_alternate_stack sleep_is_whole
    small_alternate_stack exit_in_handler""".split()


@pytest.fixture(scope="module")
def built(shared_work):
    shared_work.compile("signals.c", output="signals")
    shared_work.compile("signals.c", "-static", output="signals-static")
    shared_work.compile_plain("signals.c", output="signals-plain")
    shared_work.compile("processes.c", output="processes")
    shared_work.compile("many_arcs.c", output="many_arcs")
    if shared_work.target is NATIVE:
        shared_work.compile_plain("refusing.c", output="refusing")
    return shared_work


@pytest.fixture
def processes(built):
    return built / "processes"


@pytest.mark.parametrize("name", ["signals", slow("signals-static")])
@pytest.mark.parametrize("scenario", SIGNAL_SCENARIOS)
@pytest.mark.portable("i386", "arm", "riscv64", "aarch64 static", "aarch64 sigprof",
                      "thumb sigprof", "thumb static")
def test_signals_behave_as_in_a_plain_build(work, built, name, scenario):
    work.run(built / "signals-plain", scenario)
    assert work.run(built / name, scenario).stderr == ""
    report = work.read(built / name)
    assert report.calls["work"] == 1
    # A thread that blocks a SIGURG handler of the host's cannot be sampled.
    if scenario == "blocked_sigurg":
        assert report.percent("<unsampled>") > 80
    else:
        assert report.has_share("work", 100)


@pytest.mark.parametrize("scenario, reason", [
    ("limit_file_size", "File too large"), ("use_all_descriptors", "Too many open files")])
def test_a_failed_write_is_one_line_and_keeps_the_earlier_file(work, processes, scenario, reason):
    (work / "gmon.out").write_text("earlier")
    [line] = work.run(processes, scenario).stderr.splitlines()
    assert f"cannot write {work / 'gmon.out'}: {reason}" in line
    assert (work / "gmon.out").read_text() == "earlier"
    [record] = set(os.listdir(work.directory)) - {"gmon.out"}
    assert record in line and work.read(processes, record).calls["job"] == 1


@pytest.mark.parametrize("refusal, reason", [
    ("space", "No space left on device"), ("creation", "Read-only file system")])
def test_a_disk_that_takes_nothing(work, built, refusal, reason):
    [line] = work.run(built / "refusing", refusal, built / "many_arcs").stderr.splitlines()
    assert f"cannot write {work / 'gmon.out'}: {reason}; the profile is lost" in line
    assert os.listdir(work.directory) == []


@pytest.mark.parametrize("kilobytes", [100, 300])
def test_a_file_size_limit_that_only_the_live_record_passes(work, built, kilobytes):
    work.run("sh", "-c", f"ulimit -f {2 * kilobytes}; exec {built / 'many_arcs'}")
    assert work.read(built / "many_arcs").calls["callee_10"] == 64


def test_a_sandbox_that_traps_the_calls_of_the_sampler(work):
    work.compile("refusing.c")
    assert work.run("./prog", "trap_calls").stderr == ""


def test_a_tiny_alternate_stack_from_before_the_start(work):
    assert work.profile("early_stack.c").has_share("work", 100)


def test_no_memory_left(work, processes):
    result = work.run(processes, "use_all_memory")
    [line] = result.stderr.splitlines()
    assert "out of memory" in line and result.stdout == "survived\n"
    report = work.read(processes)
    lost = int(re.search(r"(\d+) calls could not be counted", report.notes)[1])
    assert report.calls.get("leaf", 0) + lost == 4096


def test_a_host_that_closes_all_descriptors(work, processes):
    work.run(processes, "close_all_descriptors", env={"GMON_RATE": "10000"})
    assert (work / "data").read_text() == ""
    report = work.read(processes)
    assert (report.calls["job"], report.calls["leaf"]) == (40, 4096)
    # Half of its 0.2 s comes after the descriptors are closed.
    assert report.has_total("job", 100) and report.entries["job"].self > 0.12


def test_a_planted_link_is_not_followed(work, processes):
    (work / "precious").write_text("kept")
    (work / "gmon-out.rec").symlink_to("precious")
    assert work.run(processes, "swap_record_for_link").returncode == 0
    assert (work / "precious").read_text() == "kept"
    assert work.read(processes, "gmon-out.rec").calls["leaf"] == 4096


def test_a_new_thread_takes_no_descriptor_from_its_creator(work, processes):
    """Without a record, whose growth takes one too."""
    assert work.run(processes, "use_descriptors_beside_new_threads",
                    env={"GMON_OUT": os.devnull}).stderr == ""


@pytest.mark.parametrize("is_in_container", [False, True])
def test_a_thread_that_forbids_itself_files_ends_unharmed(work, built, is_in_container):
    outer = [built / "refusing", "perf"] * is_in_container
    work.run(*outer, work.prefix / "bin" / "gmon-run", built / "refusing", "confine_worker")


def test_waits_are_never_interrupted_at_the_highest_rate(work, processes):
    work.run(processes, "wait_often", env={"GMON_RATE": "10000"})
    assert work.read(processes).calls["main"] == 1


@pytest.mark.parametrize("path, reason", [
    ("missing/out", "No such file or directory"),
    ("directory", "Not a regular file"), ("pipe", "Not a regular file")])
def test_a_failed_write_keeps_the_exit_status(work, path, reason):
    (work / "directory").mkdir()
    os.mkfifo(work / "pipe")
    work.compile("nested_calls.c")
    assert f"{path}: {reason}" in work.run("./prog", 7, status=7, env={"GMON_OUT": path}).stderr


def test_a_warning_never_lands_in_the_hosts_data(work, processes):
    work.run(processes, "reuse_standard_error", env={"GMON_OUT": "missing/out"})
    assert (work / "data").read_text() == ""


def test_a_warning_never_raises_sigpipe(work, processes):
    result = work.run(processes, "break_standard_error", env={"GMON_OUT": "missing/out"},
                      status=None)
    assert result.returncode == 0
