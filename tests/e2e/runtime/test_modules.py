# SPDX-License-Identifier: MIT
"""Libraries: linked, loaded and unloaded, in plain hosts, and changed since the run."""
import json
import re
import shutil
import sys
import sysconfig

import pytest

from record_file import drop_names
from workspace import source_of

PYTHON_HEADERS = sysconfig.get_path("include")


def library(work, name, *flags, **options):
    work.compile("plugin.c", "-shared", "-fPIC", *flags, output=name, **options)


def run_linked(work):
    (work / "lib é").mkdir()
    library(work, "lib é/libw.so")
    work.compile("plugin_user.c", "-Llib é", "-lw", "-Wl,-rpath,$ORIGIN/lib é")
    assert work.run("./prog").stderr == ""
    return work


@pytest.fixture(scope="module")
def linked(shared_work):
    return run_linked(shared_work)


@pytest.mark.portable
def test_a_linked_library(linked):
    report = linked.read()
    assert report.callers("plugin_run (libw.so)") == {"use_library": 10}
    assert report.callers("inner (libw.so)") == {"plugin_run (libw.so)": 300}
    assert report.calls["unloading (libw.so)"] == 1
    assert report.has_share("inner (libw.so)", 75) and report.has_share("local_work", 25)
    assert report.warnings == []


def test_the_summary_by_module(linked):
    rows = {row[4]: row for row in re.findall(
        r"^ *([\d.]+) +([\d.]+) +([\d.]+) +(\d*)  (\S+)", linked.text("--modules", "prog"), re.M)}
    assert (rows["libw.so"][3], rows["prog"][3]) == ("312", "12")
    functions = json.loads(linked.text("--format=json", "prog"))["functions"]
    [main_ns] = [each["total_ns"] for each in functions if each["name"] == "main"]
    library_ns = sum(each["self_ns"] for each in functions if "(libw.so)" in each["name"])
    assert float(rows["libw.so"][1]) == pytest.approx(library_ns / 1e9, abs=0.006)
    assert float(rows["prog"][2]) == pytest.approx(main_ns / 1e9, abs=0.02)


def test_module_filters_hide_rows_and_change_no_figure(linked):
    whole = linked.read()
    only = linked.read("--module=libw", "prog")
    assert only.rows == [row for row in whole.rows if row.name.endswith("(libw.so)")]
    assert linked.read("--module=libw.so,prog", "prog").rows == \
        linked.read("--module=libw", "--module=prog", "prog").rows != only.rows
    without = linked.read("--exclude-module=*.so*", "prog")
    assert not any(".so" in name for name in [*without.entries, *without.calls])
    assert without.entries["main"].children == whole.entries["main"].children
    assert "no module with time or calls is named 'libx'" in linked.refusal("--module=libx", "prog")


@pytest.mark.parametrize("spec", ["inner", "libw.so:inner", "inner (libw.so)", "plugin.c:inner"])
def test_symspecs_reach_into_libraries(linked, spec):
    assert linked.read(f"-p{spec}", "prog").calls == {"inner (libw.so)": 300}


def test_lines_of_libraries(linked):
    assert re.search(r"inner \(libw.so\) \(plugin.c:\d+ @ [0-9a-f]{4}\)",
                     linked.text("-l", "-p", "prog"))
    assert re.search(r"plugin.c:\n(.*\n)*.* 300 -> ", linked.text("-A", "prog"))


def test_a_monitor_range_keeps_the_time_of_what_it_calls(work):
    linked = run_linked(work)
    linked.run("./prog", "monitor")
    report = linked.read()
    assert report.calls == {"use_library": 1}
    assert report.has_share("inner (libw.so)", 100)
    assert "outside the range given to monitor()" in report.notes


@pytest.mark.parametrize("change, words", [("remove", "is missing"), ("rebuild", "has changed")])
def test_a_library_that_is_not_the_one_that_ran(work, change, words):
    linked = run_linked(work)
    (linked / "root").mkdir()
    shutil.move(linked / "lib é/libw.so", linked / "root")
    if change == "rebuild":
        library(linked, "lib é/libw.so", "-DINNER=added")
    report = linked.read()
    assert re.search(f"libw.so {words}", report.notes) and "added" not in report.text
    assert report.has_share("inner (libw.so)", 75) and report.has_total("use_library", 75)
    drop_names(linked / "gmon-out.rec")
    report = linked.read()
    assert re.search(f"libw.so {words}", report.notes) and "added" not in report.text
    assert report.has_share("<unnamed> (libw.so)", 75) and report.has_total("use_library", 75)
    assert linked.read("--sysroot=root", "prog").calls["inner (libw.so)"] == 300


def test_a_sysroot_has_libraries_under_their_own_paths(work):
    linked = run_linked(work)
    copy = linked / "root" / (linked / "lib é").relative_to("/")
    shutil.move(linked / "lib é", copy)
    assert linked.read("--sysroot", "root", "prog").calls["inner (libw.so)"] == 300


def test_a_library_without_a_build_id_is_known_by_its_size_and_time(work):
    library(work, "a.so", "-Wl,--build-id=none", wrapper=())
    work.compile("plugin_host.c")
    work.run("./prog", 100, "./a.so")
    assert work.read().has_share("inner (a.so)", 100)
    library(work, "a.so", "-Wl,--build-id=none", "-DINNER=other", wrapper=())
    assert work.read().has_share("inner (a.so)", 100) and "has changed" in work.read().notes


@pytest.mark.parametrize("ending", [[], ["kill"]], ids=["exit", "kill"])
@pytest.mark.parametrize("host, plugin", [("flag", "flag"), ("plain", "flag"), ("flag", "-pg")])
def test_two_plugins_at_one_address_in_turn(work, host, plugin, ending):
    for name in "ab":
        if plugin == "flag":
            library(work, f"{name}.so", f"-DINNER={name}")
        else:
            library(work, f"{name}.so", f"-DINNER={name}", "-pg", wrapper=())
    (work.compile if host == "flag" else work.compile_plain)("plugin_host.c")
    output = work.run("stdbuf", "-oL", "./prog", 20, *["./a.so", "./b.so", "./b.so"] * 4, *ending,
                      status=-9 if ending else 0).stdout.split()
    assert output[1] == output[3]
    report = work.read()
    assert report.callers("a (a.so)") == {"plugin_run (a.so)": 80}
    assert report.callers("b (b.so)") == {"plugin_run (b.so)": 160}
    assert report.callers("plugin_run (b.so)") == {"use_plugin": 8}
    assert report.share("b (b.so)") > report.share("a (a.so)") > 5


def test_two_libraries_with_one_build_id(work):
    for name in "ab":
        library(work, f"{name}.so", f"-DINNER={name}", "-Wl,--build-id=0x0123456789abcdef")
    work.compile_plain("plugin_host.c")
    work.run("./prog", 1, "./a.so", "./b.so", "./a.so")
    calls = work.read("b.so").calls
    assert (calls["a (a.so)"], calls["b"]) == (2, 1)


def test_reloading_does_not_make_the_record_grow(work):
    library(work, "a.so")
    work.compile("plugin_host.c")
    work.run("./prog", 0, *["./a.so"] * 2000)
    assert work.read().calls["plugin_run (a.so)"] == 2000
    assert int(re.search(r"(\d+) call-graph", work.text("-i", "prog", "gmon-out.rec"))[1]) < 30


@pytest.mark.slow
def test_threads_that_load_and_unload_at_once(work):
    for name in "abcd":
        library(work, f"{name}.so", f"-DINNER={name}")
    work.compile("plugin_host.c")
    work.run("./prog", "at-once", *(f"./{name}.so" for name in "abcd"), env={"GMON_RATE": "10000"})
    calls = work.read().calls
    assert [calls[f"plugin_run ({name}.so)"] for name in "abcd"] == [3000] * 4


def test_the_library_may_be_named_in_place_of_its_host(work):
    library(work, "a.so")
    work.compile_plain("plugin_host.c", "-s")
    work.run("./prog", 100, "./a.so")
    assert work.read().calls["inner (a.so)"] == 100
    assert work.read("a.so").calls["inner"] == 100
    work.text("-s", "a.so")
    assert work.read_gnu("a.so", "gmon.sum").calls["inner"] == 100


def test_dlopen_searches_the_run_path_of_its_caller(work):
    (work / "plugins").mkdir()
    library(work, "plugins/a.so")
    work.compile("plugin_host.c", "-Wl,--enable-new-dtags,-rpath,$ORIGIN/plugins")
    work.run("./prog", 3, "a.so")
    assert work.read().calls["inner (a.so)"] == 3


@pytest.mark.needs(f"{PYTHON_HEADERS}/Python.h")
def test_a_python_extension(work):
    work.compile("python_extension.c", "-shared", "-fPIC", f"-I{PYTHON_HEADERS}", output="spin.so")
    work.run(sys.executable, "-c", "import spin\nfor _ in range(30): spin.run()")
    report = work.read(sys.executable)
    assert report.callers("in_extension (spin.so)") == {"run (spin.so)": 30}
    assert report.has_share("in_extension (spin.so)", 100)


@pytest.mark.needs("javac", "java")
def test_a_jni_library(work):
    work.compile("java_library.c", "-shared", "-fPIC", output="libspin.so")
    work.run("javac", "-d", ".", source_of("Spin.java"))
    assert work.run("java", "Spin", work / "libspin.so").stderr == ""
    report = work.read("libspin.so")
    assert report.callers("in_library") == {"Java_Spin_run": 30}
    assert report.has_share("in_library", 100)
    assert work.read("--thread=other", "libspin.so").calls["in_library"] == 15
    assert work.read(shutil.which("java")).calls["in_library (libspin.so)"] == 30
