# SPDX-License-Identifier: MIT
"""Forks, daemons and MPI jobs, and sums of their profiles."""
import os
import re
import shlex

import pytest


@pytest.fixture(scope="module")
def program(shared_work):
    shared_work.compile("processes.c")
    return shared_work / "prog"


@pytest.mark.parametrize("env, pattern", [
    ({}, "gmon.out*"), ({"GMON_OUT_PREFIX": "p"}, "p.*"), ({"GMON_OUT": "%e.%p"}, "prog.*")])
@pytest.mark.portable("i386")
def test_each_forked_child_has_its_own_profile(work, program, env, pattern):
    work.run(program, "fork_workers", env=env)
    names = work.names(pattern)
    assert sorted(work.read_both(program, name).calls.get("job", 0) for name in names) == [
        0, 20, 20]
    work.run(program, "fork_workers", env=env)
    for total in (work.read(program), work.read_both(program, *names)):
        assert (total.calls["setup"], total.calls["job"]) == (10, 40)
        assert total.has_share("job", 80)
    assert "over its 3 records" in work.read(program).notes


def test_the_time_of_children_without_profiles_is_stated(work, program):
    work.run(program, "brief_children")
    assert float(re.search(r"child processes used (\S+) s", work.read(program).notes)[1]) >= 0.15


def test_children_without_their_parent_say_so(work, program):
    work.run(program, "fork_workers")
    work.profile("nested_calls.c")
    assert "only forked children of that run" in work.read(program).notes


@pytest.mark.parametrize("scenario, files", [("exec_busy_shell", 1), ("child_only_execs", 2)])
def test_an_execed_program_is_not_killed(work, program, scenario, files):
    assert work.run(program, scenario).stdout == "finished\n"
    assert len(os.listdir(work.directory)) == files


def test_fork_does_not_deadlock(work, program):
    work.run(program, "fork_beside_control_calls")
    assert work.read(program).calls["main"] == 1


@pytest.mark.slow
def test_a_large_heap_is_forked(work, program):
    work.run(program, "fork_large_heap", env={"GMON_RATE": "10000"})
    assert work.read(program).calls["spawn"] == 5
    assert len(os.listdir(work.directory)) == 2


def test_a_daemon_that_is_killed(work, program):
    # The run is over when the daemon's end of the pipe closes.
    work.run(program, "killed_daemon")
    report = work.read(program)
    assert (report.calls["setup"], report.calls["job"]) == (1, 20)
    assert "did not finish" in report.notes


def test_children_with_one_process_id_keep_their_own_files(work, program):
    work.run(program, "namesake")
    assert len(work.names("gmon.out.*.2")) == 1
    assert work.read(program).calls["job"] == 1


@pytest.mark.parametrize("scenario, path", [
    ("change_directory", "elsewhere/gmon.out"), ("remove_directory", "gmon.out")])
def test_the_profile_goes_to_the_last_directory_or_else_the_first(work, program, scenario, path):
    assert work.run(program, scenario).stderr == ""
    assert work.read(program, path).calls["job"] == work.read(program).calls["job"] == 1


def test_sums_of_sums_lose_nothing(work, program):
    for run in "abc":
        work.run(program, "fork_workers", env={"GMON_OUT": run})
    names = {run: work.names(f"{run}.[0-9]*") + [run] for run in "abc"}
    work.text("-s", "-o", "left", program, *names["a"], *names["b"])
    work.text("-s", program, *names["c"])
    work.text("-s", program, "left", "gmon.sum")
    for options in ([], ["--threads", "--modules"], ["-l"]):
        assert work.text("-b", *options, program, "gmon.sum") == work.text(
            "-b", *options, program, *names["a"], *names["b"], *names["c"])
    assert work.read_gnu(program, "gmon.sum").calls["job"] == 120


@pytest.mark.needs("mpicc.mpich", "mpiexec.mpich")
def test_an_mpi_job(work):
    flags = shlex.split(work.run("mpicc.mpich", "-show").stdout)[1:]
    work.compile("ranks.c", *flags)
    result = work.run("mpiexec.mpich", "-launcher", "fork", "-hosts", "127.0.0.1", "-n", 3,
                      "./prog", env={"GMON_OUT": "rank.%{PMI_RANK}", "UCX_TLS": "self,sm"})
    assert result.stdout.split()[-1] == "3"
    assert [work.read("prog", f"rank.{rank}").calls["solve"] for rank in range(3)] == [5, 10, 15]
    report = work.read("--verbose", "prog", *work.names("rank.*"))
    assert report.callers("solve") == {"main": 30} and "in 3 processes" in report.notes
    assert any(name.endswith("(libmpich.so.12)") for name in report.callees("main"))
