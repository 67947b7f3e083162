# SPDX-License-Identifier: MIT
"""Samples never use the host's alternate stacks, and its handlers still do."""
import pytest

SCENARIOS = pytest.mark.parametrize("scenario", """unmapped out_of_scope reused_after_overflow
    jump_down nested own_sigurg none_set read_back registers_survive""".split())


@pytest.fixture(scope="module")
def built(shared_work):
    flags = ["-pthread", "-D_FORTIFY_SOURCE=2"]
    shared_work.compile_plain("signal_stacks.c", *flags, output="plain")
    shared_work.compile("signal_stacks.c", *flags, output="counted")
    shared_work.compile_traced("signal_stacks.c", *flags, "-static", output="traced")
    return shared_work


@SCENARIOS
@pytest.mark.portable("i386", "riscv64 registers_survive")
def test_a_built_program_behaves_as_a_plain_one(work, built, scenario):
    work.run(built / "plain", scenario)
    for name in ("counted", "traced"):
        assert work.run(built / name, scenario).stderr == ""
        report = work.read(built / name)
        assert report.calls["work"] == 1 and report.percent("work") > 0


@SCENARIOS
def test_under_the_launcher(work, built, scenario):
    for name in ("plain", "counted"):
        assert work.run("gmon-run", built / name, scenario).stderr == ""
        assert work.read(built / name).percent("work") > 0


def test_a_handler_that_was_moved_has_a_whole_stack(work, built):
    work.run(built / "counted", "nested")
    report = work.read(built / "counted")
    assert report.has_total("outer", 100) and "incomplete" not in report.notes
