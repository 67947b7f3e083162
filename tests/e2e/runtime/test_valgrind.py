# SPDX-License-Identifier: MIT
"""Valgrind's tools say of a profiled program what they say of the plain one."""
import pytest


pytestmark = pytest.mark.needs("valgrind")

WORKERS, FORMATS = 9, 2000
FAULTS = {"memcheck": ("uninitialized", "depends on uninitialised value"),
          "helgrind": ("race", "Possible data race"), "drd": ("race", "Conflicting store")}


@pytest.fixture(scope="module")
def built(shared_work):
    shared_work.compile_plain("checked_host.c", "-pthread", output="plain")
    shared_work.compile("checked_host.c", "-pthread", output="counted")
    shared_work.compile_traced("checked_host.c", "-pthread", output="traced")
    return shared_work


# DRD mixes two versions of condition variables if it finds libgmon-calls linked in.
@pytest.mark.parametrize("tool, name", [
    (tool, name) for tool in FAULTS for name in ("plain", "counted", "traced")
    if (tool, name) != ("drd", "traced")])
def test_only_real_faults_are_reported(work, built, tool, name):
    launcher = ["gmon-run", "--quiet", "--trace", "--trace-libc=on"] if name == "plain" else []
    options = ["--leak-check=full"] if tool == "memcheck" else []
    command = [*launcher, "valgrind", "-q", f"--tool={tool}", *options, built / name]
    assert work.run(*command, "clean").stderr == ""
    assert work.read(built / name).calls["format"] == WORKERS * FORMATS
    scenario, complaint = FAULTS[tool]
    assert complaint in work.run(*command, scenario).stderr
