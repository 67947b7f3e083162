# SPDX-License-Identifier: MIT
"""The flag works with every compiler, linker, mode and build system."""
import itertools
import re
import shlex
from pathlib import Path

import pytest

from targets import LINKS
from workspace import source_of

CALLS = {"main": 1, "outer": 3, "inner": 6}


def check_run(work, program="./prog"):
    assert work.run(program).stderr == ""
    assert work.read_both(program).calls == CALLS


@pytest.mark.parametrize("cc, linker, mode", LINKS)
def test_link_modes(work, cc, linker, mode):
    report = work.profile("light_heavy.c", f"-fuse-ld={linker}", mode, cc=cc)
    assert report.calls == {"main": 1, "light": 10, "heavy": 10}
    assert report.has_share("light", 25) and report.has_share("heavy", 75)


@pytest.mark.parametrize("cc, flags", [
    *itertools.product(["gcc", "clang"], [
        "-mfentry", "-pg", "-lc", "-static -lc", "-fomit-frame-pointer", "-fno-plt", "-Os",
        "-fcf-protection", "-ffunction-sections -Wl,--gc-sections", "-Wl,--as-needed",
        "-Wl,--build-id=none", "-fsanitize=address"]),
    *itertools.product(["gcc"], ["-mno-fentry", "-save-temps", "-no-integrated-cpp"])])
def test_other_flags_beside_ours(work, cc, flags):
    work.compile("nested_calls.c", *flags.split(), cc=cc)
    work.run("./prog", env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert work.read().callers("inner") == {"outer": 6}


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("mode", ["-pie", "-static"])
def test_without_the_default_libraries(work, cc, mode):
    libraries = "-Wl,--start-group -lc -lgcc -lgcc_eh -Wl,--end-group".split()
    work.compile("threads.c", "-nodefaultlibs", mode, *libraries, cc=cc)
    assert work.run("./prog", "of_three_kinds").stderr == ""
    report = work.read()
    assert report.calls.items() >= {"named": 2, "tick": 4}.items()
    # That thread runs no hook, so only the runtime's own pthread_create can have had it sampled.
    assert report.has_share("uncounted", 50)


def test_a_library_without_libc_loads_in_a_plain_program(work):
    work.compile("library.c", "-DLIBRARY", "-shared", "-fPIC", "-nostdlib", output="libback.so")
    work.compile_plain("library.c", "-L.", "-lback", "-Wl,-rpath,$ORIGIN")
    assert work.run("./prog").stderr == ""


def test_the_flag_extends_only_specs_that_gcc_defines(work):
    """GCC ignores any other without a word, and drops those that it leaves undefined."""
    defined = set(re.findall(r"^\*(\w+):", work.run("gcc", "-dumpspecs").stdout, re.M))
    flag = Path(work.run("gmon-cc", "--trace", "--flag", "gcc").stdout.strip().split("=", 1)[1])
    extended = set(re.findall(r"^\*(\w+):\n\+", flag.read_text(), re.M))
    assert extended and extended <= defined


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("times", [1, 2])
def test_the_bare_flag_serves_both_steps_without_a_warning(work, cc, times):
    flag = shlex.split(work.run("gmon-cc", "--flag", cc).stdout)
    command = [cc, *flag] if times == 1 else ["gmon-cc", cc, *flag]
    work.compile_plain("nested_calls.c", *flag, "-c", "-Werror", cc=cc, output="prog.o")
    assert work.run(*command, "-Werror", "prog.o", "-o", "prog").stderr == ""
    check_run(work)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("flag", ["-pg", "-pg -static", "-pg -no-pie"])
def test_pg_with_our_library(work, cc, flag):
    work.compile_plain("nested_calls.c", *flag.split(), *work.link_flags(), cc=cc)
    check_run(work)
    work.run("./prog", env={"GMON_OUT": "ours"})
    (work / "gmon.out").unlink()
    work.run("./prog", env={"GMON_OUT": "ours"})
    assert not (work / "gmon.out").exists(), "glibc's runtime wrote a profile too"


def test_p_with_our_library(work):
    work.compile_plain("nested_calls.c", "-p", *work.link_flags())
    check_run(work)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_shared_libraries(work, cc):
    work.compile("library.c", "-DLIBRARY", "-shared", "-fPIC", "-Wl,-z,defs", cc=cc,
                 output="libback.so")
    link = ["-L.", "-lback", "-Wl,-rpath,$ORIGIN"]
    work.compile_plain("library.c", *link, output="plain")
    assert work.run("./plain").stderr == ""
    report = work.profile("library.c", *link, cc=cc)
    assert report.calls["callback"] == 7
    assert report.callers("callback") == {"call_back (libback.so)": 7}
    (work / "gmon-out.rec").unlink()
    assert "1 calls to functions in shared libraries" in work.read().notes


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_steps_that_do_not_link(work, cc):
    (work / "empty.s").write_text("")
    source = source_of("nested_calls.c")
    for step in (["-E", source], ["-MM", source], ["-fsyntax-only", source], ["--version"],
                 ["-c", "empty.s"], ["-x", "c-header", source_of("work.h"), "-o", "work.pch"],
                 ["-r", source, "-o", "part.o"]):
        assert work.run("gmon-cc", cc, "-Werror", *step).stderr == "", step
    work.run("gmon-cc", cc, "part.o", "-o", "prog")
    check_run(work)


@pytest.fixture(params=["gcc", "clang"])
def project(work, request):
    work.copy_source("nested_calls.c")
    return {"CC": f"gmon-cc {request.param}"}


def test_as_cc_for_make(work, project):
    work.run("make", "nested_calls", env=project)
    check_run(work, "./nested_calls")


@pytest.mark.slow
def test_as_cc_for_autoconf(work, project):
    (work / "configure.ac").write_text(
        "AC_INIT([p], [1])\nAC_PROG_CC\nAC_CHECK_FUNCS([qsort no_such_function])\n"
        "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n")
    (work / "Makefile.in").write_text("CC = @CC@\nnested_calls:\n")
    work.run("autoconf")
    checks = work.run("./configure", env=project).stdout
    assert "qsort... yes" in checks and "no_such_function... no" in checks
    work.run("make")
    check_run(work, "./nested_calls")


@pytest.mark.needs("cmake")
def test_as_cc_for_cmake(work, project):
    (work / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_executable(prog nested_calls.c)\n")
    work.run("cmake", "-B", "out", env=project)
    work.run("cmake", "--build", "out")
    check_run(work, "out/prog")


@pytest.mark.parametrize("arguments, message", [
    (["-O2", "prog.c"], "name the compiler first"), (["prog.c"], "no such compiler"),
    (["true"], "neither GCC nor Clang"), ([], "Usage:")])
def test_gmon_cc_explains_mistakes(work, arguments, message):
    result = work.run("gmon-cc", *arguments, status=None)
    assert result.returncode != 0 and message in result.stderr


def test_a_late_trace_option_is_not_ignored(work):
    assert "--trace --flag gcc" in work.run("gmon-cc", "--flag", "gcc", "--trace", status=1).stderr
