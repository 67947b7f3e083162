# SPDX-License-Identifier: MIT
"""The reader finds the program from its records, and the records of a run that still goes on."""
import contextlib
import os
import shutil

import pytest

from patched import NESTED, own
from workspace import Workspace


@pytest.fixture
def work(work, tmp_path_factory):
    work.environment["TMPDIR"] = str(tmp_path_factory.mktemp("private"))
    return work


@pytest.fixture
def ran(work):
    work.compile("nested_calls.c")
    work.run("./prog", env={"GMON_OUT": "run.out"})
    return work


@pytest.mark.parametrize("operands", [["run.out"], ["run-out.rec"], ["."], [], ["prog", "."]])
def test_the_record_names_the_program(ran, operands):
    result = ran.run("gprof-lite", "-b", *operands)
    assert result.stdout == ran.text("-b", "prog", "run.out")


def test_several_profiles_and_their_sum_name_it(ran):
    assert ran.read("run.out", "run.out").calls["inner"] == 2 * NESTED["inner"]
    ran.text("-s", "run.out", "run.out")
    assert ran.read("gmon.sum").calls["inner"] == 2 * NESTED["inner"]


def test_a_out_stays_the_default(ran):
    ran.compile("light_heavy.c", output="a.out")
    assert "a.out is built to write a profile" in ran.refusal()


@pytest.mark.parametrize("operands", [["run.out"], ["."], [], ["--diff", "run.out", "run.out"]])
def test_a_program_that_was_built_again_is_refused(ran, operands):
    ran.compile("nested_calls.c", "-O1")
    assert "another build" in ran.refusal(*operands)


def test_a_copy_beside_the_record_serves_once_the_program_has_changed_or_gone(ran):
    (ran / "kept").mkdir()
    for name in "prog", "run-out.rec":
        shutil.copy(ran / name, ran / "kept")
    ran.compile("nested_calls.c", "-O1")
    assert ran.read("kept").calls == NESTED
    (ran / "prog").unlink()
    assert ran.read("kept").calls == NESTED
    assert "prog, is no longer there" in ran.refusal("run.out")


def test_each_side_of_a_comparison_finds_its_own_build(ran):
    ran.compile("nested_calls.c", "-O1", output="newer")
    ran.run("./newer", env={"GMON_OUT": "new.out"})
    expected = ran.text("--diff", "prog", "run.out", "newer", "new.out")
    assert ran.text("--diff", "run.out", "new.out") == expected
    assert ran.text("--diff", "run.out", "newer", "new.out") == expected


def test_both_sides_put_the_same_program_first(work):
    work.compile_plain("light_heavy.c", output="a")
    work.compile_plain("light_heavy.c", "-DEDITED", output="b")
    work.run("gmon-run", "--out-dir=old", "sh", "-c", "./a & ./a & ./b; wait")
    work.run("gmon-run", "--out-dir=new", "sh", "-c", "./a & ./b & ./b; wait")
    assert "heavy (a)" in work.text("-bp", "new")
    changes = work.text("-b", "--diff", "old", "new")
    assert "heavy (b)" in changes and "heavy (a)" not in changes


def test_what_names_no_program_says_so(work):
    assert "no a.out, and no run" in work.refusal()
    (work / "empty").mkdir()
    assert "empty/: this directory has no run" in work.refusal("empty")
    work.compile("nested_calls.c")
    work.run("./prog")
    work.compile_plain("light_heavy.c", "-pg", output="classic")
    work.run("./classic")
    os.utime(work / "gmon-out.rec", (1, 1))
    for operands in [], ["gmon.out"]:
        assert "gmon.out: only a record names the program" in work.refusal(*operands)
    assert "swapped" in work.refusal("gmon.out", "classic")


def test_a_program_is_looked_for_in_path(work):
    for directory in "bin", "tool":
        (work / directory).mkdir()
    work.compile_plain("nested_calls.c", output="bin/tool")
    work.environment["PATH"] += f":{work / 'bin'}"
    work.run("gmon-run", "--count", "tool")
    assert own(work.read("tool").calls) == NESTED
    assert "nosuch: No such file" in work.refusal("nosuch")


def test_a_script_stands_for_the_program_that_did_the_work(work):
    work.compile_plain("light_heavy.c")
    (work / "shim").write_text('#!/bin/sh\nexec ./prog\n')
    (work / "shim").chmod(0o755)
    assert "this is a script" in work.refusal("./shim")
    work.run("gmon-run", "./shim")
    report = work.read("./shim")
    assert report.rows[0].name == "heavy" and "is a script" in report.notes
    work.compile_plain("light_heavy.c", "-DEDITED")
    assert "another build" in work.refusal()
    assert "gmon-run" not in work.refusal("prog")
    assert "may be wrong" in work.read("--force").notes


@contextlib.contextmanager
def serving(work, *options):
    """The program has served three times under gmon-run, and waits for more."""
    work.compile_plain("endings.c")
    with work.start("gmon-run", "--count", *options, "./prog", "on_demand") as process:
        for _ in range(3):
            process.stdin.write(b".")
            assert process.stdout.read(1) == b"."
        yield process


@pytest.mark.parametrize("options, operands", [
    ([], ["prog"]), ([], ["--top=99"]), ([], ["prog", "gmon.out"]), ([], ["."]),
    (["--out=run.out"], ["run.out"]), (["--out=run.out"], ["prog", "run-out.rec"]),
    (["--out=/dev/null", "--report=-o/dev/null"], ["prog"])])
def test_a_run_under_gmon_run_is_found_while_it_lasts(work, options, operands):
    with serving(work, *options):
        report = work.read(*operands)
        assert report.calls["serve"] == 3 and "is still running" in report.notes


def test_it_comes_before_an_earlier_run_wherever_its_files_are(work, tmp_path_factory):
    work.compile_plain("endings.c")
    work.run("gmon-run", "--count", "./prog", "on_demand", input=".")
    with serving(work, f"--live-dir={tmp_path_factory.mktemp('far')}"):
        assert work.read().calls["serve"] == 3
        assert work.read("prog", "gmon.out").calls["serve"] == 1


def test_from_another_directory_it_is_found_only_by_its_program(work, tmp_path_factory):
    elsewhere = Workspace(tmp_path_factory.mktemp("elsewhere"))
    with serving(work):
        assert elsewhere.read(work / "prog").calls["serve"] == 3
        assert "no run in this directory" in elsewhere.refusal()


def test_the_run_of_a_killed_launcher_is_found(work):
    with serving(work) as process:
        process.kill()
    assert work.read().calls["serve"] == 3
