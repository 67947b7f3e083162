# SPDX-License-Identifier: MIT
"""A process is said not to have finished only if that may be so."""
import re
import signal

import pytest


@pytest.fixture(scope="module")
def program(shared_work):
    shared_work.compile_plain("endings.c")
    return shared_work / "prog"


@pytest.mark.parametrize("option, view", [("--quiet", "text"), ("--trace", "stats")])
@pytest.mark.parametrize("script", [
    "exec {} _exit", "{} _exit; true", "{} exec | cat", "(env {} _exit); exit 0"])
def test_exec_and_exit_are_ordinary_endings(work, program, script, option, view):
    work.run("gmon-run", option, "sh", "-c", script.format(program))
    result = work.view(view, program)
    assert "serve" in result.stdout and "up to then" not in result.stderr


@pytest.mark.parametrize("how, number", [("abort", signal.SIGABRT), ("9", signal.SIGKILL)])
def test_the_signal_of_the_first_process_is_named(work, program, how, number):
    work.run("gmon-run", "sh", "-c", f"exec {program} {how}", status=-number)
    notes = work.read(program).notes
    assert f"did not finish: it got signal {number:d};" in notes and "more)" not in notes


def test_a_child_that_is_killed_is_told_from_its_shell(work, program):
    work.run("gmon-run", "sh", "-c", f"{program} 9; true")
    notes = work.read(program).notes
    assert "did not finish: it ended by a signal" in notes and "more)" not in notes


def test_an_exec_that_is_not_followed_is_told(work, program):
    work.run("gmon-run", "--no-children", program, "exec")
    notes = work.read(program).notes
    assert "went on by exec" in notes and "did not finish" not in notes


@pytest.mark.parametrize("status", [0, -9])
def test_waiting_after_the_last_sample_is_known(work, status):
    (work / "wait.c").write_text(
        "#include <signal.h>\n#include <unistd.h>\nint main(void) { usleep(300000); "
        + ("raise(9);" if status else "_exit(0);") + " }\n")
    work.compile_plain(work / "wait.c")
    work.run("gmon-run", "--trace", "./prog", status=status)
    notes = work.read("--verbose", "prog").notes
    assert float(re.search(r"in ([\d.]+) s of wall time", notes)[1]) >= 0.3
    stacks = work.view("stacks").stdout
    assert " waiting" in stacks and "at least" not in stacks


def test_the_exit_of_a_child_of_vfork_is_not_its_parent_s(work):
    (work / "spawn.c").write_text("#include <signal.h>\n#include <unistd.h>\n"
                                  "int main(void) { if (!vfork()) _exit(0); return raise(9); }\n")
    work.compile(work / "spawn.c")
    work.run("./prog", status=-9)
    assert "did not finish" in work.read().notes
