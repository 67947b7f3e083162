# SPDX-License-Identifier: MIT
"""A library's own names stay its own, and the runtime's reach those who ask for them."""
import pytest

from interface import TRACED_CALLS

NOT_IN_LIBC = ["monitor"]
OF_THE_RUNTIME = NOT_IN_LIBC + """moncontrol monstartup profil mcount _mcount __fentry__
    __cyg_profile_func_enter __cyg_profile_func_exit signal sigset sigignore sysv_signal""".split()
ALL = OF_THE_RUNTIME + [name for name in TRACED_CALLS if "_" not in name]
KINDS = pytest.mark.parametrize("kind", ["-DVARIABLES", "-DFUNCTIONS"])
LINKED = ["-L.", "-lown", "-Wl,-rpath,$ORIGIN"]


def make_library(work, names, kind, *flags, output="libown.so"):
    """Returns what its host prints if all is well."""
    listed = " ".join(f"OWN({name})" for name in names)
    work.compile_plain("own_names.c", "-DLIBRARY", f"-DNAMES={listed}", kind, "-fno-builtin",
                       "-w", "-fPIC", *(flags or ["-shared"]), output=output)
    return f"{len(names)}\n"


@KINDS
@pytest.mark.parametrize("options", [[], ["--trace", "--trace-libc=on"]])
def test_under_the_launcher(work, kind, options):
    expected = make_library(work, ALL, kind)
    work.compile_plain("own_names.c", kind, *LINKED)
    assert work.run("gmon-run", *options, "./prog").stdout == expected


@KINDS
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_a_library_that_is_linked_with_the_flag(work, kind, cc):
    expected = make_library(work, [name for name in ALL if "cyg" not in name], kind)
    work.compile_traced("own_names.c", kind, *LINKED, cc=cc)
    assert work.run("./prog").stdout == expected
    assert work.read().calls == {"main": 1}
    assert work.run("gmon-run", "--trace", "--trace-libc=on", "./prog").stdout == expected


@KINDS
@pytest.mark.portable("thumb", "ia32")
def test_a_plugin_of_a_program_with_the_flag(work, kind):
    expected = make_library(work, NOT_IN_LIBC, kind)
    work.compile("own_names.c", "-DLOADS")
    assert work.run("./prog", "./libown.so").stdout == expected


@KINDS
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_an_archive_in_a_static_program(work, kind, cc):
    names = "monitor moncontrol monstartup profil sigset sigignore".split()
    expected = make_library(work, names, kind, "-c", output="own.o")
    work.run("ar", "rc", "libown.a", "own.o")
    work.compile("own_names.c", kind, "-static", "-L.", "-lown", cc=cc)
    assert work.run("./prog").stdout == expected
    assert work.read().calls == {"main": 1}


@pytest.mark.parametrize("by_path", [False, True])
def test_the_documented_functions_can_be_looked_up(work, by_path):
    library = [work.runtime] if by_path else []
    work.compile("looked_up.c")
    work.run("./prog", *library)
    assert work.read().calls["counted"] == 2
    work.compile_plain("looked_up.c")
    work.run("gmon-run", "--count", "./prog", *library)
    assert work.read().calls["counted"] == 2


def test_a_name_that_a_library_has_does_not_hide_the_others(work):
    make_library(work, ["monstartup"], "-DVARIABLES")
    work.compile_plain("looked_up.c", "-Wl,--no-as-needed", *LINKED)
    work.run("gmon-run", "--count", "./prog")
    assert work.read().calls["counted"] == 2


@pytest.mark.parametrize("flags", [[], ["-fno-pie", "-no-pie"]])
def test_weak_references_reach_the_preloaded_runtime(work, flags):
    (work / "weak.c").write_text(
        '#include "work.h"\n#define WEAK __attribute__((weak))\n'
        'WEAK void moncontrol(int);\nFN void counted(void) { puts("counted"); }\n'
        "int main(void) { counted(); moncontrol(0); counted(); moncontrol(1); counted(); }\n")
    work.compile_plain(work / "weak.c", *flags)
    work.run("gmon-run", "--count", "./prog")
    assert work.read().calls["counted"] == 2


def test_a_weak_reference_marks_the_trace(work):
    (work / "weak.c").write_text("__attribute__((weak)) void gmon_trace_mark(const char *);\n"
                                 'int main(void) { gmon_trace_mark("reached"); }\n')
    work.compile_plain(work / "weak.c", "-fPIE", "-pie")
    work.run("gmon-run", "--trace", "./prog")
    assert "reached" in work.view("nesting", "prog").stdout


@pytest.mark.parametrize("scenario", ["all_default", "own_sigurg", "sigwait_sees_nothing"])
def test_a_linked_runtime_passes_its_calls_to_the_preloaded_one(work, scenario):
    work.compile("signals.c")
    assert work.run("gmon-run", "./prog", scenario).stderr == ""
    report = work.read()
    assert report.calls["work"] == 1 and report.has_share("work", 100)


def test_a_call_of_libc_is_traced_once_by_two_wrappers(work):
    work.compile_traced("signals.c", "-c", output="prog.o")
    work.run("gmon-cc", "--trace", "gcc", "prog.o", "-o", "unversioned")
    work.run("gmon-cc", "--trace", "gcc", "prog.o", "-lc", "-o", "versioned")
    for name in ("unversioned", "versioned"):
        work.run("gmon-run", "--trace", f"./{name}", "sleep_is_whole",
                 env={"GMON_TRACE_LIBC": "sleep"})
        nesting = work.view("nesting", name).stdout
        assert nesting.count("usleep") == 1 and "50 times usleep" in nesting
