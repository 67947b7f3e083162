# SPDX-License-Identifier: MIT
"""What is installed, and what it promises."""
import re

import pytest

from targets import BUILD
from workspace import PROGRAMS, SOURCE, STAGE, Workspace, need

EXPORTS = """__cyg_profile_func_enter __cyg_profile_func_exit __fentry__ __monstartup _mcleanup
    _mcount gmon_module_attach gmon_module_detach gmon_trace_mark gmon_trace_pause
    gmon_trace_resume mcount moncontrol monitor monstartup profil""".split()
PRIVATE_EXPORTS = [f"gmon_{name}@@GMON_PRIVATE" for name in """libc_attach libc_enter libc_leave
    launch_start detours_list detour_count detour_enter detour_leave""".split()]
GLIBC_EXPORTS = ["__fentry__@GLIBC_2.13"] + [f"{name}@GLIBC_2.2.5" for name in """__monstartup
    _mcleanup _mcount mcount moncontrol monstartup profil""".split()]
WRAPPERS = """_Fork dlclose __sysv_signal pthread_create pthread_sigmask sigaction sigaltstack
    sigignore signal sigprocmask sigset sysv_signal""".split()


def manual(page):
    return (SOURCE / "man" / page).read_text().replace("\\-", "-")


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_a_prefix_with_a_space_and_an_accent(tmp_path, cc):
    prefix = tmp_path / "mes données"
    work = Workspace(tmp_path, prefix)
    places = [f"{name}={prefix}/{place}" for name, place in [
        ("bindir", "bin"), ("libdir", "lib"), ("includedir", "include"), ("mandir", "man")]]
    work.run("make", "-C", BUILD, "install", "DESTDIR=", *places)
    assert work.profile("duplicate_monitor.c", cc=cc).calls == {"wanted": 10}
    assert str(prefix) in work.run("ldd", "prog").stdout
    for path in prefix.rglob("*"):
        if path.is_file() and path.read_bytes()[:1] not in b"\x7f!":
            assert str(SOURCE) not in path.read_text() and str(BUILD) not in path.read_text()
    work.run("make", "-C", BUILD, "uninstall", "DESTDIR=", *places)
    assert [path for path in prefix.rglob("*") if not path.is_dir()] == []


@pytest.mark.parametrize("cc, standard", [
    *((cc, f"c{year}") for cc in ("gcc", "clang") for year in ("89", "99", "11", "2x")),
    *((cc, f"c++{year}") for cc in ("g++", "clang++") for year in ("98", "11", "20"))])
def test_headers_suit_every_dialect(work, cc, standard):
    need(cc)
    language = ["-x", "c++"] if "+" in cc else ["-Wstrict-prototypes"]
    for order in ("-DGLIBC_FIRST", "-DGLIBC_LAST"):
        result = work.run(cc, f"-std={standard}", order, "-D_DEFAULT_SOURCE", "-pedantic", "-Wall",
                          "-Wextra", *language, PROGRAMS / "headers.c", *work.link_flags())
        assert result.stderr == ""


def test_exports_are_the_committed_ones(work):
    lines = work.run("nm", "-D", "--defined-only", STAGE / "lib/libgmon.so").stdout.splitlines()
    names = {line.split()[2] for line in lines if line.split()[1] != "A"}
    assert names == {f"{name}@@GMON_1" for name in EXPORTS} | {
        *GLIBC_EXPORTS, *PRIVATE_EXPORTS, *WRAPPERS}


def test_the_archive_takes_no_name_from_its_host(work):
    lines = work.run("nm", "-g", "--defined-only", STAGE / "lib/libgmon.a").stdout.splitlines()
    names = {line.split()[2] for line in lines if len(line.split()) == 3}
    assert {name for name in names if not name.startswith("gmon_")} <= {
        *EXPORTS, *WRAPPERS, "__gmon_fentry__", "__return__"}


def test_the_runtime_needs_only_libc(work):
    dynamic = work.run("readelf", "-d", STAGE / "lib/libgmon.so").stdout
    assert set(re.findall(r"NEEDED.*\[(.*)\]", dynamic)) <= {"libc.so.6", "ld-linux-x86-64.so.2"}
    assert "BIND_NOW" in dynamic


def test_the_hook_path_calls_only_itself_and_has_no_vector_register(work):
    code = work.run("objdump", "-d", "-j", "gmon_text", STAGE / "lib/libgmon.so").stdout
    defined = set(re.findall(r"^[0-9a-f]+ <(.*)>:", code, re.M))
    targets = set(re.findall(r"\t(?:call|j\w+) +[0-9a-f]+ <([^+>]*)", code))
    assert "gmon_count_arc" in targets and targets <= defined
    # The ways out: one that saves the vector registers, the kernel's clock, and the gate.
    ways_out = "gmon_call_aside|gmon_latch_call|gmon_ticks_of_other_clock|__gmon_fentry__"
    code = re.sub(rf"<({ways_out})>:\n(.+\n)+", "", code)
    assert not re.search(r"%[xyz]mm|call +\*", code)


@pytest.mark.parametrize("tool", ["gprof-lite", "gmon-cc", "gmon-run"])
def test_the_manual_has_exactly_the_options_of_the_help(work, tool):
    options = re.compile(r"(?<![\w-])(--[a-z][a-z-]+|-[A-Za-z](?![A-Za-z]))")
    help_lines = re.findall(r"^ +(-.*?)(?:  |$)", work.run(tool, "--help").stdout, re.M)
    section = manual(f"{tool}.1").split(".SH OPTIONS")[1].split(".SH ")[0]
    headings = re.sub(r"\\f.", " ", " ".join(re.findall(r"^\.TP\n(.*)", section, re.M)))
    assert set(options.findall(" ".join(help_lines))) == set(options.findall(headings))


def test_the_manual_has_every_setting():
    table = (SOURCE / "libgmon/variables.c").read_text()
    assert set(re.findall(r'"(GMON_\w+)"', table)) == set(
        re.findall(r"^\.TP\n\.B (GMON_\w+)", manual("monitor.3") + manual("gmon_trace.3"), re.M))
