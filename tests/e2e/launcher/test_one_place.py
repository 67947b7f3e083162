# SPDX-License-Identifier: MIT
"""--out-dir keeps a run in one directory, which the reader takes for all of it."""
import re

import pytest

from patched import NESTED
from workspace import source_of

COUNT = ["--count", "--exclude-module=*", "--include-module=prog"]


@pytest.fixture
def work(work):
    work.compile_plain("nested_calls.c")
    return work


def inner_calls(work, *operands):
    return sum(calls for name, calls in work.read(*operands).calls.items()
               if name.startswith("inner")) // NESTED["inner"]


@pytest.mark.parametrize("directory", ["run", "100%p d/"])
def test_a_pipeline_leaves_one_directory(work, directory):
    work.run("gmon-run", *COUNT, f"--out-dir={directory}", "sh", "-c", "./prog | cat; ./prog")
    assert work.names("*") == sorted(["prog", directory.rstrip("/")])
    assert inner_calls(work, directory) == inner_calls(work, "prog", directory) == 2
    assert "newest run" not in work.read(directory).notes


def test_every_report_takes_the_directory(work):
    work.run("gmon-run", "--trace", *COUNT, "--out-dir=run", "sh", "-c", "./prog; ./prog")
    for report in ["-C", "--diff run", *(f"--format={name}" for name in """prof stats nesting tree
                   html chrome json csv callgrind dot""".split())]:
        assert "inner" in work.text(*report.split(), "run"), report
    work.text("-s", "run")
    assert inner_calls(work, "gmon.sum") == 2


def test_a_run_replaces_the_last_but_one_and_nothing_else(work):
    work.run("gmon-run", *COUNT, "--out-dir=run", "sh", "-c", "./prog; ./prog; ./prog")
    (work / "run" / "report.html").touch()
    work.run("gmon-run", *COUNT, "--out-dir=run", "./prog")
    files = [".gmon-binaries", ".gmon-run", "gmon-out.rec", "gmon-run.log", "gmon.out"]
    assert work.names("run/*") == [*files, "previous", "report.html"]
    assert (inner_calls(work, "run/previous"), inner_calls(work, "run")) == (3, 1)
    (work / "run" / "previous" / "notes").touch()
    work.run("gmon-run", *COUNT, "--out-dir=run", "sh", "-c", "./prog; ./prog")
    assert (inner_calls(work, "run/previous"), inner_calls(work, "run")) == (1, 2)
    assert work.names("run/previous/*") == [files[0], *files[2:], "notes"]


def test_a_link_in_place_of_the_previous_run_is_not_followed(work):
    work.run("gmon-run", "--out-dir=run", "./prog")
    work.run("gmon-run", "--out-dir=other", "./prog")
    (work / "run" / "previous").symlink_to("../other")
    result = work.run("gmon-run", "--out-dir=run", "--live-dir=.", "./prog", status=125)
    assert "cannot make room" in result.stderr and "the profiles stay in" in result.stderr
    assert (work / "other" / "gmon.out").exists()


def build_with_library(work, ms):
    (work / "lib.c").write_text(
        f'#include "{source_of("work.h")}"\n'
        f"static inline __attribute__((always_inline)) void burn(void) {{ BURN_MS({ms}); }}\n"
        "void work(void) { burn(); }\n")
    (work / "main.c").write_text(f"void work(void);\nint main(void) {{ work(); return !{ms}; }}\n")
    work.run("gcc", "-g", "-O1", "-shared", "-fPIC", "lib.c", "-o", "libwork.so")
    work.run("gcc", "-g", "main.c", "libwork.so", f"-Wl,-rpath,{work.directory}", "-o", "prog")


def test_the_last_two_runs_are_compared_after_a_rebuild(work):
    for ms in 400, 40:
        build_with_library(work, ms)
        summary = work.run("gmon-run", "--summary", "./prog").stdout
        assert ("--diff" in summary) == (ms == 40)
    result = work.run("gprof-lite", "--diff", "--own-code")
    assert re.search(r"\nfaster .* burn \(inlined\)", result.stdout)
    assert "slower" not in result.stdout and "libwork" not in result.stderr
    # Without the old library, nothing may seem to have come or gone.
    (work / "gmon.run" / "previous" / ".gmon-binaries" / "libwork.so").unlink()
    assert "libwork.so has no lines in the old profile" in work.refusal("--diff", "--own-code")
    assert "burn" not in work.text("--diff", "gmon.run")


def test_runs_that_share_a_directory_in_another_way_are_told_apart(work):
    (work / "run").mkdir()
    work.run("gmon-run", *COUNT, "--out=run/", "sh", "-c", "./prog; ./prog; ./prog")
    work.run("gmon-run", *COUNT, "--out=run/", "sh", "-c", "./prog; true")
    assert inner_calls(work, "run") == 1
    assert "not the files of 1 more" in work.read("run").notes


@pytest.mark.parametrize("directory, words", [
    (".", "has other files"), ("prog", "cannot keep the run"), ("no/such", "cannot keep the run"),
    ("", "needs the name")])
def test_a_directory_that_cannot_serve_is_refused_before_the_run(work, directory, words):
    result = work.run("gmon-run", f"--out-dir={directory}", "echo", "ran", status=125)
    assert words in result.stderr and result.stdout == "" and work.names("*") == ["prog"]


def test_a_directory_in_use_is_read_but_not_shared(work):
    with work.start("gmon-run", "--out-dir=run", "cat") as process:
        process.stdin.write(b".")
        assert process.stdout.read(1) == b"."
        assert "is still running" in work.read("run").notes
        assert "another gmon-run" in work.run("gmon-run", "--out-dir=run", "true",
                                              status=125).stderr


def test_the_program_may_remove_the_directory(work):
    work.run("gmon-run", *COUNT, "--out-dir=run", "sh", "-c", "rm -r run; ./prog")
    assert inner_calls(work, "run") == 1


def test_the_last_option_on_the_place_decides(work):
    work.run("gmon-run", "--out-dir=run", "--out=a.prof", "./prog")
    work.run("gmon-run", "--out=b.prof", "--out-dir=last", "./prog")
    assert work.names("*") == ["a-prof.rec", "a.prof", "last", "prog"]
