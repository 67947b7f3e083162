# SPDX-License-Identifier: MIT
"""Sanitizers say of a profiled program what they say of the plain one."""
import pytest

from suites import slow
from targets import STAGE

SANITIZERS = [slow("gcc", "thread"), ("gcc", "address"), slow("gcc", "leak"),
              *(("clang", kind) for kind in ("thread", "address", "leak", "memory"))]
FAULTS = {"thread": ("race", "data race"), "address": ("leak", "detected memory leaks"),
          "leak": ("leak", "detected memory leaks"),
          "memory": ("uninitialized", "use-of-uninitialized-value")}
WAYS = {"counted": ["./counted"], "traced": ["./traced"],
        "launched": ["gmon-run", "--quiet", "./plain"],
        "patched": ["gmon-run", "--quiet", "--trace", "--trace-libc=on", "./plain"],
        "twice": ["gmon-run", "--quiet", "./counted"]}
THREADS, FORMATS = 8, 2000


@pytest.mark.parametrize("cc, kind", SANITIZERS)
def test_only_real_faults_are_reported(work, cc, kind):
    flags = [f"-fsanitize={kind}", "-pthread"]
    work.compile_plain("checked_host.c", *flags, cc=cc, output="plain")
    work.compile("checked_host.c", *flags, cc=cc, output="counted")
    work.compile_traced("checked_host.c", *flags, cc=cc, output="traced")
    work.environment.update({f"{name}SAN_OPTIONS": "symbolize=0" for name in "ALMT"})
    scenario, complaint = FAULTS[kind]
    for way, command in WAYS.items():
        assert work.run(*command, "clean", env={"GMON_RATE": "5000"}).stderr == "", way
        report = work.read(command[-1], "gmon.out")
        assert way == "launched" or report.calls["format"] == THREADS * FORMATS, way
        assert report.percent("work") > 0, way
        assert not [name for name, count in report.calls.items()
                    if count and name.startswith(("__sanitizer::", "__lsan::", "__asan::"))], way
        assert work.run(*command, "exit_before_threads_start").stderr == "", way
        assert complaint in work.run(*command, scenario, status=None).stderr, way


@pytest.mark.parametrize("name", ["libgmon.so", "gmon/libgmon-calls.so", "gmon/libgmon-run.so"])
def test_no_string_function_can_lead_to_a_sanitizer(work, name):
    listing = work.run("nm", "-D", "--undefined-only", "-j", STAGE / "lib" / name).stdout
    needed = {line.split("@")[0] for line in listing.split()}
    assert "__errno_location" in needed
    assert {name for name in needed if name.lstrip("_").startswith(("mem", "st", "sn", "vsn"))
            } <= {"__vsnprintf", "__stack_chk_fail", "__stack_chk_guard", "strerrordesc_np",
                  "strtoull"}
