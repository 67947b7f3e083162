# SPDX-License-Identifier: MIT
"""Libraries whose files are gone by the time of the report keep their names."""
import re
from pathlib import Path

import pytest

from record_file import drop_names

MEMFD = "memfd:copy.so"


def run(work, *words, plugin="flag", host="flag", flags=()):
    (work / "exports").write_text("{ global: plugin_run; local: *; };")
    work.compile("plugin.c", "-shared", "-fPIC", "-Wl,--version-script=exports", *flags,
                 output="plugin.so", wrapper=["gmon-cc"] * (plugin == "flag"))
    work.compile("passing_host.c", wrapper=["gmon-cc"] * (host == "flag"))
    result = work.run(*["gmon-run"] * (host == "gmon-run"), "./prog", *words,
                      status=-9 if "kill" in words else 0)
    assert host == "gmon-run" or result.stderr == ""
    (work / "copy.so").unlink(missing_ok=True)


def is_hottest(report, name):
    return max((row for row in report.rows if not row.name.startswith("<unsampled")),
               key=lambda row: row.percent).name == name


@pytest.mark.parametrize("words, module", [
    ("", "copy.so"), ("unlink", "copy.so"), ("unlink kill", "copy.so"), ("unlink fork", "copy.so"),
    ("memfd", MEMFD), ("memfd kill", MEMFD)])
def test_a_counted_library_keeps_its_names(work, words, module):
    run(work, *words.split())
    report = work.read()
    assert report.callers(f"inner ({module})") == {f"plugin_run ({module})": 60}
    assert f"{module} is missing, so only the names of its functions" in report.notes
    assert "not counted" not in report.notes and "<profiler>" not in report.callees("main")


@pytest.mark.portable("musl")
@pytest.mark.parametrize("style", ["gnu", "sysv"])
def test_a_file_that_goes_before_its_first_sample_leaves_its_exports(work, style):
    # Without startup code, no sample can come while it is being loaded.
    run(work, "unlink", plugin="plain",
        flags=["-nostartfiles", "-fasynchronous-unwind-tables", f"-Wl,--hash-style={style}"])
    report = work.read()
    assert report.entries["plugin_run (copy.so)"].percent > 0 and "inner" not in report.text
    assert "the functions that it exports" in report.notes


@pytest.mark.parametrize("words, module", [("unlink", "copy.so"), ("memfd", MEMFD)])
def test_gmon_run_takes_the_names_as_a_library_is_loaded(work, words, module):
    run(work, words, plugin="plain", host="gmon-run")
    assert is_hottest(work.read(), f"inner ({module})")


def test_a_descriptor_that_now_is_another_file_is_left_alone(work):
    work.compile_plain("plugin.c", "-shared", "-fPIC", "-DINNER=wrong", output="other.so")
    run(work, "memfd", "reuse", "lock", plugin="plain")
    report = work.read()
    assert f"plugin_run ({MEMFD})" in report.entries and "wrong" not in report.text


def test_the_host_keeps_its_lock_on_a_library(work):
    run(work, "lock", plugin="plain")
    is_sandboxed = "Seccomp:\t0" not in Path("/proc/self/status").read_text()
    assert is_sandboxed or is_hottest(work.read(), "inner (copy.so)")


def test_no_file_is_opened_for_its_names_in_a_sandbox(work):
    work.compile_plain("plugin.c", "-shared", "-fPIC", "-nostartfiles", output="plugin.so")
    work.compile("refusing.c")
    work.run("./prog", "confine_plugin")
    assert "plugin_run (plugin.so)" in work.read().entries


def test_a_copy_of_a_memfd_gives_lines(work):
    run(work, "memfd")
    (work / "plugin.so").rename(work / "copy.so")
    report = work.read("-l", "-p", "prog")
    assert f"inner ({MEMFD}) (plugin.c:" in report.text and "missing" not in report.notes


@pytest.mark.parametrize("flags", ["-pie", "-no-pie", "-static"])
def test_a_program_that_is_gone_as_it_starts(work, flags):
    work.compile("nested_calls.c", flags)
    work.run("./prog")
    expected = work.read().calls
    work.run("sh", "-c", "exec 3<prog && rm prog && exec /proc/self/fd/3")
    report = work.read("gmon.out")
    assert report.calls == expected and "only the names of its functions" in report.notes
    assert not re.search("not counted|the flag|with -g", work.read("-l", "gmon.out").notes)


def test_a_sum_keeps_the_names(work):
    run(work, "memfd")
    work.text("-s", "prog", "gmon.out", "gmon.out")
    assert work.read("prog", "gmon.sum").calls[f"inner ({MEMFD})"] == 120


def test_many_names_are_kept_once_for_a_process_and_its_children(work):
    names = [f"f{number}_{'x' * (number % 600)}" for number in range(1200)]
    (work / "many.s").write_text('.section .note.GNU-stack, ""\n.text\n' + "".join(
        f".type {name}, %function\n{name}: nop\n.size {name}, . - {name}\n" for name in names))
    run(work, "unlink", "fork", flags=["many.s"])
    assert sorted(b"f77_" in path.read_bytes() for path in work.directory.glob("*.rec")) == [
        False, True]
    assert work.read().calls["inner (copy.so)"] == 60
    assert {f"{name} (copy.so)" for name in names} <= {
        row.name for row in work.read("-z", "-p", "prog").rows}


def test_a_function_without_a_size_has_its_name_too(work):
    run(work, "unlink")
    names = {row.name for row in work.read("-z", "-p", "prog").rows}
    assert {"_init (copy.so)", "frame_dummy (copy.so)"} <= names


def test_a_record_without_names_has_one_row_for_the_library(work):
    run(work, "memfd")
    drop_names(work / "gmon-out.rec")
    report = work.read()
    assert is_hottest(report, f"<unnamed> ({MEMFD})") and "shown as unnamed" in report.notes
