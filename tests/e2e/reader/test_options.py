# SPDX-License-Identifier: MIT
"""What the options do beyond GNU gprof."""
import os
import re
import resource
import shutil

import pytest

from made_up import COUNTS, SAMPLES, Executable, assert_has_the_figures, call_shapes
from workspace import line_of


@pytest.fixture
def shapes(work):
    call_shapes(work)
    return work


@pytest.fixture(scope="module")
def cplusplus(shared_work):
    shared_work.compile("shapes.cpp", "-O0", cc="g++")
    shared_work.run("./prog")
    return shared_work


@pytest.mark.parametrize("spec", [
    "shapes::Square::area", "shapes::Square::area(int) const", "_ZNK6shapes6Square4areaEi",
    "*::area", "shapes::S?uare::a*", "shapes.cpp:shapes::Square::area", "counting/*.cpp:*::area"])
def test_a_symspec_takes_demangled_names_and_globs(cplusplus, spec):
    assert cplusplus.read(f"-p{spec}", "prog").calls == {"shapes::Square::area(int) const": 20}


@pytest.mark.parametrize("option", [*"pPqQAJCZnNeEfF", "kmain/"])
def test_a_symspec_that_matches_nothing_is_reported(shapes, option):
    assert "nosuch' of -" + option[0] in shapes.run("gprof-lite", f"-{option}nosuch", "prog").stderr


def test_a_symspec_names_a_line(shapes):
    first = line_of("call_shapes.c", "void burn") + 1
    assert shapes.read(f"-pcall_shapes.c:{first}", "prog").calls == {"burn": 840}
    assert "without -l" in shapes.read(f"-pcall_shapes.c:{first + 2}", "prog").notes


def test_e_takes_what_only_the_function_calls(shapes):
    everything = shapes.read().entries
    hidden = {"dispatch", "op_light", "op_heavy", "op_idle"}
    assert set(shapes.read("-e", "dispatch", "prog").entries) == set(everything) - hidden
    left = sum(SAMPLES.values()) - sum(map(SAMPLES.get, hidden)) - SAMPLES["burn"] * 400 / 840
    main = shapes.read("-E", "dispatch", "prog").entries["main"]
    assert (main.percent, main.self + main.children) == (100, pytest.approx(left / 100, abs=0.01))


def test_static_calls_go_both_ways_and_have_no_count(shapes):
    Executable(shapes).write(calls=[])
    report = shapes.read("-c", "-z", "prog")
    assert report.callees("main") == dict.fromkeys(
        ["fib", "is_even", "expr", "dispatch", "burn"], 0)
    assert report.callees("is_even") == {"burn": 0, "is_odd": 0}


def test_top_shortens_every_table_and_changes_no_figure(shapes):
    whole, top = shapes.read(), shapes.read("--top=3", "prog")
    assert (top.rows, top.entry_list) == (whole.rows[:3], whole.entry_list[:3])
    assert len(re.findall(r"\[\d+\]", top.text.split("Index by")[1])) == 3
    assert re.findall(r"(\d+) exec", shapes.text("-C", "--top=2", "prog")) == ["840", "400"]


def test_the_table_of_prof(shapes):
    heading, first, *others = shapes.text("--format=prof", "prog").splitlines()
    assert heading.split() == "%Time Seconds Cumsecs #Calls msec/call Name".split()
    assert first.split() == ["46.5", "1.13", "1.13", "840", "1.3452", "burn"]
    assert len(others) == len(SAMPLES) - 1


def test_the_trace_shows_each_stage(shapes):
    for bit, kind, count in [(2, "sample", len(SAMPLES)), (4, "arc", 18)]:
        assert re.findall(r"^\[([a-z]+)\]", shapes.text(f"-d{bit}", "prog"), re.M) == [kind] * count
    assert re.search(r"^\[symbol\] \S+ burn$", shapes.text("-d", "prog"), re.M)


def test_a_profile_may_come_through_a_pipe(shapes):
    assert shapes.run("sh", "-c", "cat gmon.out | gprof-lite prog -").stdout == shapes.text("prog")


def test_the_defaults_are_a_out_and_gmon_out(shapes):
    shutil.copy2(shapes / "prog", shapes / "a.out")
    assert shapes.text() == shapes.text("prog", "gmon.out")


def test_symbols_from_a_file_serve_a_stripped_program(shapes):
    (shapes / "symbols").write_text(
        shapes.run("nm", "-S", "prog").stdout.replace(" fib", " renamed"))
    shapes.run("strip", "prog")
    assert shapes.read("-S", "symbols", "prog").calls["renamed"] == 1


def test_functions_that_call_each_other_most_are_neighbours(shapes):
    order = shapes.text("-r", "prog").split()
    assert set(order[:len(COUNTS)]) == set(COUNTS)
    assert order[order.index("dispatch") + 1] == "op_idle"


def test_files_are_ordered_once_each_with_the_unused_last(shapes):
    (shapes / "map").write_text("idle.o:0000 T never_called\nidle.o:  U burn\ncold.o:0000 T main\n"
                                "hot one.o:0010 T burn\nhot one.o:0020 t term\n")
    assert shapes.text("-R", "map", "prog").splitlines() == ["hot one.o", "cold.o", "idle.o"]


@pytest.mark.parametrize("arguments, cause", [
    ("-r -R symbols", "cannot be used together"),
    ("--format=prof -q", "cannot be used together"),
    ("--format=nosuch", "The formats are"),
    ("-O nosuch", "The formats are"),
    ("--demangle=nosuch", "The styles are"),
    ("--top=0", "from 1"),
    ("-w -3", "whole number"),
    ("--load-address=main", "hexadecimal"),
    ("@missing", "missing: this file of arguments"),
    ("-S missing", "missing: No such file"),
    ("-S prog", "prog: this is UTF-16 or binary data"),
    ("-S notes", "notes: line 2 is not"),
    ("-R symbols", "nm -A"),
    ("-O bsd", "not a profile in a BSD format"),
    ("-o gmon.out", "would replace this input"),
    ("-s -o prog", "would replace this input"),
    ("-o missing/report", "missing/report: cannot write"),
])
def test_a_bad_option_is_refused(shapes, arguments, cause):
    (shapes / "symbols").write_text("1000 T main\n")
    (shapes / "notes").write_text("1000 T main\nto do\n")
    assert cause in shapes.refusal(*arguments.split(), "prog")
    assert_has_the_figures(shapes.read())


@pytest.mark.parametrize("options, name", [
    ("-o report", "report"), ("-s", "gmon.sum"), ("-A -y", "call_shapes.c-ann")])
def test_a_failed_write_is_an_error_and_keeps_the_earlier_file(shapes, options, name):
    (shapes / name).write_text("earlier")
    names = shapes.names("*")
    assert f"{name}: cannot write" in shapes.refusal(
        *options.split(), "prog",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)))
    assert (shapes / name).read_text() == "earlier" and shapes.names("*") == names


def test_output_goes_through_a_link_and_keeps_the_files_mode(shapes):
    (shapes / "report").touch(0o600)
    os.symlink("report", shapes / "link")
    assert shapes.text("-o", "link", "prog") == ""
    assert (shapes / "report").read_text() == shapes.text("prog")
    assert (shapes / "report").stat().st_mode & 0o777 == 0o600
