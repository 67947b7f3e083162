# SPDX-License-Identifier: MIT
"""--own-code, on C++ as real compilers build it, and its patterns on a made-up run."""
import json
import re
from collections import Counter

import pytest

import figures
import known_run
from known_run import IN_LIBRARY, INLINED, LIBRARY, MS
from workspace import source_of

PROGRAM = "own_code.cpp"
MARKED = {found[1]: number
          for number, line in enumerate(source_of(PROGRAM).read_text().splitlines(), 1)
          if (found := re.search(r"marked: (\w+)", line))}
SLOW = pytest.mark.slow


def export(work, *options):
    return json.loads(work.text("--format=json", *options))


@pytest.mark.parametrize("cc, flags", [
    ("g++", "-O2"), ("clang++", "-O2"), pytest.param("g++", "-O0", marks=SLOW),
    pytest.param("g++", "-O2 -flto", marks=SLOW), pytest.param("g++", "-O2 -static", marks=SLOW),
    pytest.param("g++", "-O2 -gdwarf-4", marks=SLOW),
    pytest.param("g++", "-O2 -gsplit-dwarf", marks=SLOW)])
def test_library_time_goes_to_the_line_that_asked_for_it(work, cc, flags):
    work.compile(PROGRAM, "-g", "-pthread", *flags.split(), cc=cc)
    work.run("./prog")
    data = export(work, "--own-code", "-l", "prog")
    assert data["total_ns"] == export(work, "prog")["total_ns"]
    assert {function["file"].split("/")[-1] for function in data["functions"]
            if not function["name"].startswith("<")} <= {PROGRAM, "work.h"}
    times = Counter()
    for line in data["lines"]:
        assert not line["file"] or line["file"].split("/")[-1] in (PROGRAM, "work.h")
        times[line["line"]] += line["self_ns"]
    assert {line for line, _ in times.most_common(5)} >= set(MARKED.values())
    # Without optimisation, much of each phase is the profiler's.
    if flags != "-O0":
        for line in MARKED.values():
            assert times[line] / data["total_ns"] == pytest.approx(0.25, abs=0.1)
    calls = {function["name"]: function["calls"] for function in data["functions"]}
    assert [count for name, count in calls.items() if "sort_keys" in name
            and "lambda" not in name and "$_" not in name] == [1]
    # The same lines have that time as their totals when nothing is folded.
    totals = Counter()
    for line in export(work, "-l", "prog")["lines"]:
        if line["file"] and line["file"].endswith(PROGRAM):
            totals[line["line"]] += line["total_ns"]
    assert all(totals[line] >= 0.9 * times[line] for line in MARKED.values())


@pytest.mark.parametrize("flags", ["", pytest.param("-static", marks=SLOW)])
def test_without_debug_information_the_standard_library_is_known_by_name(work, flags):
    work.compile(PROGRAM, "-O2", "-g0", "-pthread", *flags.split(), cc="g++")
    work.run("./prog")
    report = work.read("-p", "--own-code", "--names=short", "prog")
    assert "build it with -g" in report.notes
    assert not [row.name for row in report.rows if re.search(r"^std::|mem|\.so", row.name)]
    assert sum(row.self for row in report.rows if "sort_keys" in row.name) > 0.1


def test_a_file_without_debug_information_is_told_of(work):
    (work / "main.c").write_text("void burn(void);\nint main(void) { burn(); return 0; }\n")
    (work / "burn.c").write_text(f'#include "{source_of("work.h")}"\n'
                                 "void burn(void) { BURN_MS(100); }\n")
    work.run("gcc", "-c", "burn.c")
    work.run("gcc", "-g", "main.c", "burn.o", "-o", "prog")
    work.run("gmon-run", "./prog")
    report = work.read("-p", "--own-code", "prog")
    assert report.rows[0].name == "main"
    assert "without debug information, such as burn" in report.notes
    work.run("gmon-cc", "gcc", "-c", "burn.c")
    work.run("gmon-cc", "gcc", "-g", "main.c", "burn.o", "-o", "prog")
    work.run("./prog")
    assert work.read("-p", "--own-code", "prog").rows[0].name == "burn"


def test_a_library_without_debug_information_is_told_of(work):
    work.compile_plain("plugin.c", "-g0", "-shared", "-fPIC", output="libplugin.so")
    (work / "main.c").write_text("void plugin_run(int);\nint main(void) { plugin_run(100); }\n")
    work.run("gcc", "-g", "main.c", "libplugin.so", f"-Wl,-rpath,{work.directory}", "-o", "prog")
    work.run("gmon-run", "./prog")
    assert "is under libplugin.so, which has no debug" in work.read("--own-code", "prog").notes
    report = work.read("--own-code=prog,libplugin", "prog")
    assert report.rows[0].name == "inner (libplugin.so)" and "is under" not in report.notes


def test_a_tail_call_into_a_library_is_on_its_line(work):
    (work / "main.c").write_text(
        f'#include "{source_of("work.h")}"\nchar buffer[1 << 20];\n'
        "__attribute__((noipa)) void wipe(char *start, size_t size, int which)\n{\n"
        "\tif (which)\n\t\tmemset(start, 1, size);\n\telse\n\t\tputs(start);\n}\n"
        "int main(void) { FOR_MS (100) wipe(buffer, sizeof(buffer), 1); }\n")
    work.run("gcc", "-O2", "-g", "main.c", "-o", "prog")
    work.run("gmon-run", "./prog")
    assert work.read("-p", "-l", "--own-code", "prog").rows[0].name.startswith("wipe (main.c:6 ")


@pytest.fixture(scope="module")
def run(shared_work):
    known_run.write(shared_work)
    return shared_work


ALL = {"main": 10, "work": 40, "left": 110, "right": 30, "leaf": 540, INLINED: 140, IN_LIBRARY: 130}
WITHOUT_LIBRARY = {**{name: ms for name, ms in ALL.items() if name != IN_LIBRARY}, "right": 160}
ONLY_LIBRARY = {IN_LIBRARY: 290, "<libraries>": 710}


@pytest.mark.parametrize("patterns, expected", [
    ("", ALL), ("=*", ALL), ("=.", ALL), ("=prog.c,far.c", ALL), ("=!nothing", ALL),
    ("=prog", WITHOUT_LIBRARY), ("=./prog.c", WITHOUT_LIBRARY), ("=pr?g.*", WITHOUT_LIBRARY),
    ("=!far.c", WITHOUT_LIBRARY), ("=*.c,!libfar", WITHOUT_LIBRARY),
    (f"={LIBRARY}", ONLY_LIBRARY), ("=DIRECTORY/far.c", ONLY_LIBRARY),
    ("=../DIRECTORY/far.c", ONLY_LIBRARY)])
def test_patterns_choose_files_and_modules(run, patterns, expected):
    option = "--own-code" + patterns.replace("DIRECTORY", run.directory.name)
    assert {figures.function_of(function["name"]): function["self_ns"] / MS
            for function in export(run, option, "prog", "run.rec")["functions"]} == expected


@pytest.mark.parametrize("pattern", ["rog.c", "nothing", "prog.c,", "/prog.c"])
def test_a_pattern_that_matches_nothing_is_refused(run, pattern):
    assert "matches no source file" in run.refusal(f"--own-code={pattern}", "prog", "run.rec")


def test_a_callback_keeps_its_count_and_its_time_goes_to_the_own_caller(run):
    data = export(run, "--own-code=prog", "prog", "run.rec")
    ids = {function["name"]: function["id"] for function in data["functions"]}
    [call] = [call for call in data["calls"]
              if (call["caller"], call["callee"]) == (ids["right"], ids["leaf"])]
    assert (call["calls"], call["total_ns"]) == (2, 260 * MS)
    assert {function["name"]: function["calls"] for function in data["functions"]}["leaf"] == 5


def test_a_profile_without_own_code_says_so(run):
    assert "next to none of the samples" in run.read("--own-code=!*", "prog", "run.rec").notes


def test_folded_code_is_not_taken_for_code_that_never_ran(run):
    text = run.text("-z", "-C", "-A", "--own-code=prog", "prog", "run.rec")
    assert "unused" in text and "far" not in text
