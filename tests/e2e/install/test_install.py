# SPDX-License-Identifier: MIT
"""What is installed, and what it promises."""
import re

import pytest

from interface import TRACED_CALLS
from targets import BUILD
from workspace import SOURCE, STAGE, Workspace, source_of

EXPORTS = """__cyg_profile_func_enter __cyg_profile_func_exit __fentry__ __monstartup _mcleanup
    _mcount gmon_module_attach gmon_module_detach gmon_trace_mark gmon_trace_pause
    gmon_trace_resume mcount moncontrol monitor monstartup profil""".split()
PRIVATE_EXPORTS = [f"gmon_{name}@@GMON_PRIVATE" for name in """first_copy libc_attach libc_enter
    libc_leave launch_start detours_list detour_count detour_enter detour_leave
    launch_add_library detour_tail_call detour_report detour_returned""".split()]
GLIBC_EXPORTS = ["__fentry__@GLIBC_2.13"] + [f"{name}@GLIBC_2.2.5" for name in """__monstartup
    _mcleanup _mcount mcount moncontrol monstartup profil""".split()]
WRAPPERS = """_Exit _Fork __longjmp_chk __sysv_signal _exit dlclose pthread_create
    pthread_sigmask sigaction sigaltstack sigignore signal sigprocmask sigset sysv_signal""".split()
CMAKE_PROJECT = f"""cmake_minimum_required(VERSION 3.18)
project(example C CXX)
find_package(gmon 0.1 REQUIRED)
find_package(gmon REQUIRED)
add_compile_options(-Werror)
add_library(own SHARED {source_of('library.c')})
target_compile_definitions(own PRIVATE LIBRARY)
target_link_libraries(own PUBLIC gmon::gmon)
add_executable(counted {source_of('library.c')})
target_link_libraries(counted PRIVATE own)
target_precompile_headers(counted PRIVATE <stdio.h>)
add_executable(traced {source_of('library.c')})
target_link_libraries(traced PRIVATE own gmon::trace)
add_executable(shapes {source_of('shapes.cpp')})
target_link_libraries(shapes PRIVATE gmon::trace)
add_executable(plain {source_of('nested_calls.c')})
"""


def make_under(work, goal):
    work.run("make", "-C", BUILD, goal, "DESTDIR=", *(
        f"{name}dir={work.prefix}/{place}" for name, place in [
            ("bin", "bin"), ("lib", "lib"), ("include", "include"), ("man", "man"),
            ("data", "share")]))


@pytest.fixture
def elsewhere(tmp_path):
    work = Workspace(tmp_path, tmp_path / "mes données")
    make_under(work, "install")
    return work


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.slow
def test_a_prefix_with_a_space_and_an_accent(elsewhere, cc):
    work, prefix = elsewhere, elsewhere.prefix
    assert work.profile("duplicate_monitor.c", cc=cc).calls == {"wanted": 10}
    assert str(prefix) in work.run("ldd", "prog").stdout
    for path in prefix.rglob("*"):
        if path.is_file() and path.read_bytes()[:1] not in b"\x7f!":
            assert str(SOURCE) not in path.read_text() and str(BUILD) not in path.read_text()
    make_under(work, "uninstall")
    assert [path for path in prefix.rglob("*") if not path.is_dir() or "gmon" in path.name] == []


def configure_with_cmake(work, project, status=0, **compilers):
    (work / "CMakeLists.txt").write_text(project)
    return work.run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={work.prefix}", env=compilers,
                    status=status).stderr


@pytest.mark.needs("cmake")
@pytest.mark.parametrize("cc, cxx", [("gcc", "g++"), ("clang", "clang++"), ("gcc", "clang++")])
def test_the_cmake_package(elsewhere, cc, cxx):
    work = elsewhere
    assert configure_with_cmake(work, CMAKE_PROJECT, CC=cc, CXX=cxx) == ""
    assert work.run("cmake", "--build", "out").stderr == ""
    for name in ("counted", "traced"):
        assert work.run(f"out/{name}").stderr == ""
        assert work.read(f"out/{name}").calls == {
            "main": 1, "call_back (libown.so)": 1, "callback": 7}
        assert str(work.prefix) in work.run("ldd", f"out/{name}").stdout
        assert ("libgmon-calls" in work.run("ldd", f"out/{name}").stdout) == (name == "traced")
    assert set(work.stats("out/traced")) == {"main", "callback"}
    work.run("out/shapes")
    assert "shapes::Square::area(int) const" in work.stats("out/shapes")
    assert "libgmon" not in work.run("ldd", "out/plain").stdout


@pytest.mark.needs("cmake", "gfortran")
def test_the_cmake_package_serves_fortran(work):
    configure_with_cmake(work, f"""cmake_minimum_required(VERSION 3.10)
        project(example Fortran)
        find_package(gmon REQUIRED)
        add_executable(prog {source_of('grid.f90')})
        target_link_libraries(prog PRIVATE gmon::gmon)""", FC="gfortran")
    work.run("cmake", "--build", "out")
    work.run("out/prog")
    assert "__grid_MOD_relax" in work.read("out/prog").calls


@pytest.mark.needs("cmake")
def test_the_cmake_package_is_no_later_version(work):
    assert "compatible" in configure_with_cmake(
        work, "project(example NONE)\nfind_package(gmon 99 REQUIRED)\n", status=1)


@pytest.mark.parametrize("cc, standard", [
    *((cc, f"c{year}") for cc in ("gcc", "clang") for year in ("89", "99", "11", "2x")),
    *((cc, f"c++{year}") for cc in ("g++", "clang++") for year in ("98", "11", "20"))])
def test_headers_suit_every_dialect(work, cc, standard):
    language = ["-x", "c++"] if "+" in cc else ["-Wstrict-prototypes"]
    for order in ("-DGLIBC_FIRST", "-DGLIBC_LAST"):
        result = work.run(cc, f"-std={standard}", order, "-D_DEFAULT_SOURCE", "-pedantic", "-Wall",
                          "-Wextra", *language, source_of("headers.c"), *work.link_flags())
        assert result.stderr == ""


def exports(work, library):
    lines = work.run("nm", "-D", "--defined-only", STAGE / "lib" / library).stdout.splitlines()
    return {line.split()[2] for line in lines if line.split()[1] != "A"}


def test_exports_are_the_committed_ones(work):
    assert exports(work, "libgmon.so.0") == {f"{name}@@GMON_1" for name in EXPORTS} | {
        *GLIBC_EXPORTS, *PRIVATE_EXPORTS, *WRAPPERS}
    assert exports(work, "gmon/libgmon-calls.so") == set(TRACED_CALLS)
    assert exports(work, "gmon/libgmon-run.so") == {"__gmon_start__"}


def test_the_manual_names_the_traced_calls():
    groups = (SOURCE / "man/gmon_trace.3").read_text().split("\n.RS\n")[1].split("\n.RE\n")[0]
    # The variants go without saying, and the locks are described in words.
    assert {name for name in TRACED_CALLS if not re.search("^__|64$|^pthread_.*_", name)} <= set(
        re.findall(r"\w+", groups))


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
    # The ways out: one that saves the vector registers, the kernel's clock, the hook control,
    # and the host's own tail call.
    ways_out = ("gmon_call_on_stack|gmon_with_record_lock|gmon_fast_monotonic_ns|__gmon_fentry__"
                "|gmon_detour_tail_call")
    code = re.sub(rf"<({ways_out})>:\n(.+\n)+", "", code)
    assert not re.search("%[xyz]mm", code)
    # These call the collectors, whose functions a unit test finds in the same section.
    code = re.sub(r"<gmon_(thread_(join|self)|(enter|leave)_runtime)\b.*>:\n(.+\n)+", "", code)
    assert not re.search(r"call +\*", code)
