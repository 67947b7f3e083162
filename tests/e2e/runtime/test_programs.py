# SPDX-License-Identifier: MIT
"""Programs whose right profile is known."""
from pathlib import Path

import pytest

COMPILERS = pytest.mark.parametrize("cc", ["gcc", "clang"])


@COMPILERS
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.portable
def test_calls_and_callers(work, cc, level):
    report = work.profile("nested_calls.c", level, cc=cc)
    assert report.calls == {"main": 1, "outer": 3, "inner": 6}
    assert report.entries["main"].spontaneous
    assert report.callees("main") == {"outer": 3}
    assert report.callers("inner") == {"outer": 6}


def test_times_add_up_and_pass_to_the_caller(work):
    report = work.profile("light_heavy.c")
    assert sum(row.percent for row in report.rows) == pytest.approx(100, abs=0.05)
    assert report.has_seconds(0.2, 0.04)
    assert report.has_total("main", 100)
    assert work.read_gnu().percent("heavy") == pytest.approx(report.percent("heavy"), abs=0.02)


@pytest.mark.parametrize("options", [[], ["-q"]])
def test_all_the_work_in_main(work, options):
    work.compile("main_only.c")
    work.run("./prog")
    report = work.read(*options, "prog")
    assert report.has_total("main", 100)
    assert not any(entry.callers or entry.callees for entry in report.entry_list)


@COMPILERS
@pytest.mark.parametrize("flags", [[], ["-O0"], ["-static"], ["-pg"]], ids=str)
@pytest.mark.portable("-pg clang", "-pg musl")
def test_arguments_survive_the_hook(work, cc, flags):
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this CPU has no AVX2")
    if flags == ["-pg"]:
        work.compile_plain("argument_registers.c", *work.target.vector_flags, "-pg",
                           *work.link_flags(), cc=cc)
    else:
        work.compile("argument_registers.c", *work.target.vector_flags, *flags, cc=cc)
    work.run("./prog", env=work.target.safe_clock)
    report = work.read()
    found = {name.split(".")[0]: report.callers(name) for name in report.calls if name != "main"}
    names = "integers floats vector variadic realigned large_result wide_integers long_floats"
    names = (names + " nested" * (cc == "gcc")
             + " in_registers in_mmx" * work.target.triplet.startswith("i686")).split()
    assert found == {name: {"main": 1000} for name in names}


@pytest.mark.parametrize("mode", ["-pie", "-no-pie", "-static", "-static-pie"])
@pytest.mark.portable("musl", "static-pie")
def test_code_before_and_after_main(work, mode):
    work.compile("early_and_late.c", mode)
    work.run("./prog")
    report = work.read()
    assert report.callers("step") == {
        "main": 5, "constructor": 1, "destructor": 1, "exit_handler": 1}
    assert report.callers("leave") == {"ends_in_call": 1}


@pytest.mark.portable("arm")
def test_arcs_have_no_limit(work):
    report = work.profile("many_arcs.c")
    numbers = [f"{row}{column}" for row in range(1, 9) for column in range(8)]
    for number in numbers:
        assert report.calls[f"caller_{number}"] == 1
        assert report.callers(f"callee_{number}") == {f"caller_{n}": 1 for n in numbers}


def test_clones_keep_their_own_rows(work):
    work.compile("compiler_clones.c")
    work.run("./prog")
    report = work.read()
    assert report.calls == {"main": 1, "scale.constprop.0": 10, "total.isra.0": 10}
    assert report.has_share("scale.constprop.0", 50) and report.has_share("total.isra.0", 50)


def test_time_in_libraries_is_in_the_total(work):
    work.compile("library_time.c")
    comparisons = int(work.run("./prog").stdout)
    report = work.read_both()
    assert report.has_seconds(0.3, 0.05)
    assert report.has_share("compute", 50) and report.calls["compare"] == comparisons
    (work / "gmon-out.rec").unlink()
    assert work.read().has_share("<libraries>", 50)


@pytest.mark.portable
def test_the_hosts_allocator_may_be_counted(work):
    work.environment.update(work.target.safe_clock)
    report = work.profile("own_malloc.c", "-fno-builtin")
    assert report.callers("malloc")["allocate"] == 1000


@pytest.mark.parametrize("cc", ["g++", "clang++"])
@pytest.mark.parametrize("mode", ["-pie", "-static"])
@pytest.mark.portable("clang", "static")
def test_cplusplus(work, cc, mode):
    work.compile("shapes.cpp", mode, cc=cc)
    work.run("./prog", env=work.target.safe_clock)
    calls = work.read().calls
    assert calls["shapes::Square::area(int) const"] == 20
    assert sum(n for name, n in calls.items() if "shapes::touch<double>" in name) == 2


@pytest.mark.needs("gfortran")
@pytest.mark.parametrize("mode", ["-pie", "-static", "-static-pie"])
def test_fortran(work, mode):
    work.compile("grid.f90", "-O0", mode, cc="gfortran")
    work.run("./prog")
    assert work.read().callers("__grid_MOD_relax") == {"sweep.0": 12}


def test_profil_counts_hundredths_of_a_second_in_its_range(work):
    work.compile("profil.c")
    while_on, later = map(int, work.run("./prog").stdout.split())
    assert while_on == pytest.approx(50, abs=10)
    assert later == while_on
    assert work.read().calls["in_range"] == 3
