# SPDX-License-Identifier: MIT
"""The runtime never harms its host."""
import os

import pytest

SIGNAL_SCENARIOS = """all_default all_ignored own_sigurg blocked_sigurg own_sigprof
    sigwait_sees_nothing handler_with_full_mask tiny_alternate_stack sleep_is_whole
    exit_in_handler""".split()


@pytest.fixture(scope="module")
def built(shared_work):
    shared_work.compile("signals.c", output="signals")
    shared_work.compile("signals.c", "-static", output="signals-static")
    shared_work.compile_plain("signals.c", output="signals-plain")
    shared_work.compile("processes.c", output="processes")
    return shared_work


@pytest.fixture
def processes(built):
    return built / "processes"


@pytest.mark.parametrize("name", ["signals", "signals-static"])
@pytest.mark.parametrize("scenario", SIGNAL_SCENARIOS)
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


def test_each_forked_child_has_its_own_profile(work, processes):
    work.run(processes, "fork_workers")
    parent, *children = work.names("gmon.out*")
    assert len(children) == 2
    assert "job" not in work.read_both(processes, parent).calls
    for child in children:
        assert work.read_both(processes, child).calls == {"job": 20}
    total = work.read_both(processes, parent, *children)
    assert (total.calls["setup"], total.calls["job"]) == (10, 40)
    assert total.has_share("job", 80)


@pytest.mark.parametrize("scenario, files", [("exec_busy_shell", 0), ("child_only_execs", 1)])
def test_an_execed_program_is_not_killed(work, processes, scenario, files):
    assert work.run(processes, scenario).stdout == "finished\n"
    assert len(os.listdir(work.directory)) == files


def test_fork_does_not_deadlock(work, processes):
    work.run(processes, "fork_beside_control_calls")
    assert work.read(processes).calls["main"] == 1


@pytest.mark.parametrize("scenario, path", [
    ("change_directory", "elsewhere/gmon.out"), ("remove_directory", "gmon.out")])
def test_the_profile_goes_to_the_last_directory_or_else_the_first(work, processes, scenario, path):
    assert work.run(processes, scenario).stderr == ""
    assert work.read(processes, path).calls["job"] == 1


@pytest.mark.parametrize("scenario, reason", [
    ("limit_file_size", "File too large"), ("use_all_descriptors", "Too many open files")])
def test_a_failed_write_is_one_line_and_keeps_the_earlier_file(work, processes, scenario, reason):
    (work / "gmon.out").write_text("earlier")
    [line] = work.run(processes, scenario).stderr.splitlines()
    assert f"cannot write {work / 'gmon.out'}: {reason}" in line
    assert os.listdir(work.directory) == ["gmon.out"]
    assert (work / "gmon.out").read_text() == "earlier"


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
