# SPDX-License-Identifier: MIT
"""Counts that are missing are told of, with their reason, and advice leads somewhere new."""
import csv
import gzip
import json
import os
import re
import signal

import pytest

from patched import NESTED, SKIPPED, build_arrivals, own
from workspace import source_of

EXCLUDED = "calls of heavy are not counted: the option --include-function or --exclude-function"


def uncounted(work, *arguments):
    """The reasons by function, or for a whole module by its file's name."""
    export = json.loads(work.text("--format=json", *(arguments or ["prog"])))
    return {each["name"] or os.path.basename(each["module"]): each["reason"]
            for each in export["uncounted"]}


def run_without_heavy(work, *options):
    work.compile_plain("light_heavy.c")
    work.run("gmon-run", "--count", "--exclude-function=heavy", *options, "./prog")


@pytest.fixture(scope="module")
def without_heavy(shared_work):
    run_without_heavy(shared_work)
    return shared_work


def test_the_record_has_each_function_that_could_not_be_patched(work):
    work.compile_plain("patch_shapes.c", source_of("patch_shapes.S"))
    work.run("gmon-run", "--count", "./prog")
    (work / "gmon-run.log").unlink()
    reasons, report = uncounted(work), work.read()
    assert all(words in reasons[name] for name, words in SKIPPED.items())
    assert not set(report.calls) & set(reasons)
    assert "calls of has_data are not counted: it cannot be decoded" in report.notes


@pytest.mark.parametrize("options", [
    "-p", "-q", "-C", "-A", "-l", "--per-thread",
    *(f"--format={name}" for name in "prof csv json callgrind dot".split())])
def test_every_report_with_counts_tells(work, without_heavy, options):
    work.copy_files_of(without_heavy)
    assert work.run("gprof-lite", options, "prog").stderr.count(EXCLUDED) == 1


@pytest.mark.parametrize("name", ["json", "callgrind", "dot", "pprof"])
def test_an_export_tells_without_standard_error(work, without_heavy, name):
    work.copy_files_of(without_heavy)
    work.run("gprof-lite", f"--format={name}", "-o", "export", "prog")
    content = (work / "export").read_bytes()
    assert EXCLUDED.encode() in (gzip.decompress(content) if name == "pprof" else content)


def test_tables_have_the_reason_beside_the_blank(work, without_heavy):
    work.copy_files_of(without_heavy)
    rows = csv.DictReader(work.text("--format=csv", "prog").splitlines())
    functions = json.loads(work.text("--format=json", "prog"))["functions"]
    for table in (rows, functions):
        by_name = {each["name"]: each for each in table}
        assert not by_name["heavy"]["calls"] and "leaves it out" in by_name["heavy"]["uncounted"]
        assert int(by_name["light"]["calls"]) == 10 and not by_name["light"]["uncounted"]


def test_sums_and_comparisons_tell(work):
    run_without_heavy(work, "--out=a.out")
    work.run("gmon-run", "--count", "--out=b.out", "./prog")
    assert "counted" not in work.read("prog", "b.out").notes
    assert EXCLUDED in work.run("gprof-lite", "--diff", "prog", "b.out", "a.out").stderr
    work.run("gprof-lite", "-s", "prog", "a.out", "b.out")
    report = work.read("prog", "gmon.sum")
    assert report.calls["heavy"] == 10 and report.calls["light"] == 20
    assert "calls of heavy may be counted too low" in report.notes


def test_a_live_record_tells(work):
    work.compile_plain("plugin.c", "-shared", "-fPIC", output="liba.so")
    work.compile_plain("plugin_host.c")
    work.run("gmon-run", "--count", "--exclude-function=inner", "./prog", 2, "./liba.so", "kill",
             status=-signal.SIGKILL)
    assert "calls of inner (liba.so) are not counted" in work.read().notes


def test_the_record_of_a_forked_child_tells(work):
    (work / "forks.c").write_text(
        '#include <sys/wait.h>\n#include <unistd.h>\n#include "work.h"\n'
        "FN void light(void) { KEEP(); }\nFN void heavy(void) { BURN_MS(5); }\n"
        "int main(void) { if (!fork()) { light(); heavy(); } wait(NULL); }\n")
    work.compile_plain(work / "forks.c")
    work.run("gmon-run", "--count", "--exclude-function=heavy", "./prog")
    report = work.read("prog", *work.names("gmon.out.*"))
    assert report.calls["light"] == 1 and EXCLUDED in report.notes


def test_a_profile_without_its_record_says_that_it_cannot_tell(work):
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "--count", "--exclude-function=inner", "./prog")
    (work / "gmon-out.rec").unlink()
    report = work.read("-c", "prog")
    assert "may have run uncounted" in report.notes and " 0/" not in report.text


def test_a_planner_that_crashes_costs_only_the_counts(work):
    work.compile_plain("stalled_planner.c", "-shared", "-fPIC", output="stall.so")
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "--count", "./prog", 7, status=7,
             env={"LD_PRELOAD": str(work / "stall.so"), "CRASH": "1"})
    notes = work.read().notes
    assert re.search("prog.* are not counted.*: the planner was killed or crashed", notes)
    assert "--count" not in notes


@pytest.mark.needs("unshare")
def test_out_of_the_planners_reach_only_the_users_code_is_named(work):
    if work.run("unshare", "-n", "true", status=None).returncode:
        pytest.skip("there are no network namespaces")
    work.compile_plain("light_heavy.c")
    result = work.run("gmon-run", "--count", "--report", "unshare", "-n", "./prog")
    assert "calls in prog are not counted: the process could not reach" in result.stderr


def test_a_module_that_the_agent_declines_is_named(work):
    build_arrivals(work, "-nostartfiles")
    work.run("gmon-run", "--count", "./prog", "./libouter.so", env={"THREAD": "1"})
    assert "may be running it" in uncounted(work)["libouter.so"]
    assert re.search("libouter.so.* are not counted", work.read().notes)


@pytest.mark.parametrize("program, library, options, words", [
    ("gmon-cc", "", None, "compiled without the flag"),
    ("", "", ["--count", "--exclude-module=liba"], "--exclude-module leaves it out"),
    ("", "-nostartfiles", ["--count"], "not told of its arrival"),
    ("-pg -rdynamic", "", ["--count"], "not told of its arrival")])
def test_a_library_without_counts_is_named(work, program, library, options, words):
    work.compile_plain("plugin.c", "-shared", "-fPIC", *library.split(), output="liba.so")
    if program == "gmon-cc":
        work.compile("plugin_host.c")
    else:
        work.compile_plain("plugin_host.c", *program.split())
    work.run(*(["gmon-run", *options] if options else []), "./prog", 100, "./liba.so")
    report = work.read()
    assert report.calls["use_plugin"] == 1 and "inner (liba.so)" not in report.calls
    assert re.search(f"calls in liba.so are not counted: .*{words}", report.notes)


def test_a_plain_program_beside_a_built_library(work):
    work.compile("library.c", "-DLIBRARY", "-shared", "-fPIC", output="libown.so")
    (work / "user.c").write_text(
        '#include "work.h"\nvoid call_back(void (*)(void));\n'
        "static void slow(void) { BURN_MS(15); }\nint main(void) { call_back(slow); }\n")
    work.compile_plain(work / "user.c", "-L.", "-lown", "-Wl,-rpath,$ORIGIN")
    work.run("gmon-run", "./prog")
    assert re.search("calls in prog are not counted: .*add --count", work.read().notes)
    work.run("gmon-run", "--count", "./prog")
    report = work.read()
    assert report.calls["slow"] == 7 and "counted" not in report.notes


def test_the_advice_for_a_library_of_the_system_works(work):
    (work / "zip.py").write_text("import zlib\nzlib.compress(str(list(range(400000))).encode())\n")
    command = ["--count", "--exclude-module=python*", "/usr/bin/python3", "zip.py"]
    work.run("gmon-run", *command)
    notes = work.read("--module=libz", "/usr/bin/python3").notes
    option = re.search(r"calls in libz\b.* add (\S+) to", notes)[1]
    work.run("gmon-run", option, *command)
    report = work.read("--verbose", "/usr/bin/python3")
    assert report.calls["deflateEnd (libz.so.1)"] == 1 and option not in report.notes


@pytest.mark.slow
def test_the_advice_covers_every_library_that_is_named(work):
    (work / "two.cpp").write_text(
        '#include <cmath>\n#include <ctime>\n#include <sstream>\n'
        "static volatile double x = 1e22;\nint main() {\n"
        "while (clock() < CLOCKS_PER_SEC / 10) for (int i = 0; i < 9999; i++) x += sin(x);\n"
        "while (clock() < CLOCKS_PER_SEC / 5) for (int i = 0; i < 999; i++)\n"
        "std::ostringstream() << i; }\n")
    work.run("g++", "-O1", "two.cpp", "-o", "prog")
    work.run("gmon-run", "--count", "./prog")
    notes = work.read("--verbose", "prog").notes
    assert "libm.so.6" in notes and "libstdc++.so.6" in notes
    work.run("gmon-run", "--count", *re.search("; add (.*) to gmon-run", notes)[1].split(),
             "./prog")
    report = work.read("--verbose", "prog")
    assert "library of the system" not in report.notes
    for library in ("(libm.so.6)", "(libstdc++.so.6)"):
        assert any(name.endswith(library) for name in report.calls)


@pytest.mark.parametrize("options", [[], ["-l"]])
def test_a_function_without_a_hook_in_a_built_program(work, options):
    (work / "mixed.c").write_text(
        '#include "work.h"\n#define BARE FN __attribute__((no_instrument_function))\n'
        "BARE void slow(void) { BURN_MS(100); }\nBARE void quick(void) { KEEP(); }\n"
        "int main(void) { slow(); quick(); }\n")
    work.compile(work / "mixed.c")
    work.run("./prog")
    result = work.run("gprof-lite", "-bq", "-c", *options, "prog")
    assert re.search("calls of slow are not counted: .*no_instrument_function", result.stderr)
    assert " quick " in result.stdout and not re.search(r" 0/0 +(quick|slow) ", result.stdout)


@pytest.mark.parametrize("options", [[], ["--count"]])
def test_the_flag_on_the_link_step_alone(work, options):
    work.compile_plain("nested_calls.c", "-c", output="prog.o")
    work.run("gmon-cc", "gcc", "prog.o", "-o", "prog")
    said = work.run("gmon-run", *options, "./prog").stderr
    assert ("only in code that was also compiled for that" in said) == bool(options)
    notes = work.read().notes
    assert "left off the compile step" in notes and "--count" not in notes


def test_a_run_that_counted_nothing_is_not_told_to_count(work):
    work.compile_plain("nested_calls.c")
    result = work.run("gmon-run", "--count", "--exclude-module=prog", "--out=/dev/null",
                      "--report", "./prog")
    assert "calls in prog are not counted" in result.stderr
    assert "--count" not in result.stderr and "gmon-run.log" not in result.stderr


@pytest.mark.parametrize("flags, options", [(["-pg"], []), ([], ["--exclude-module=prog"])])
def test_a_run_that_traced_nothing_is_not_told_to_trace(work, flags, options):
    work.compile_plain("nested_calls.c", *flags)
    work.run("gmon-run", "--trace", *options, "./prog")
    message = work.refusal("--format=stats", "prog")
    assert "needs a trace" in message and "gmon-run --trace" not in message


def test_a_static_program_is_not_sent_in_a_circle(work):
    work.compile_plain("nested_calls.c", "-static")
    assert "gmon-run cannot profile it" in work.refusal("prog")
    work.compile("nested_calls.c", "-static")
    assert "needs no gmon-run" in work.run("gmon-run", "./prog", status=126).stderr
    work.run("./prog")
    assert own(work.read().calls) == NESTED


def test_a_library_that_was_a_descriptor_is_found_by_its_own_name(work):
    work.compile("plugin.c", "-shared", "-fPIC", output="liba.so")
    work.compile("plugin_host.c")
    work.run("sh", "-c", "./prog 1 /proc/self/fd/3 3<liba.so")
    assert work.read().calls["inner (liba.so)"] == 1 and "missing" not in work.read().notes
