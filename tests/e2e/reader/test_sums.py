# SPDX-License-Identifier: MIT
"""Several profiles, and -s."""
import random
import shutil

import pytest

from made_up import CALLS, SAMPLES, assert_has_the_figures, call_shapes


@pytest.mark.parametrize("runtime", ["ours", "glibc"])
@pytest.mark.slow
def test_thirteen_doublings_do_not_wrap(work, runtime):
    if runtime == "ours":
        work.compile("blame.c")
    else:
        work.compile_plain("blame.c", "-pg")
    work.run("./prog", "many_calls")
    once = work.read()
    shutil.copy(work / "gmon.out", work / "gmon.sum")
    for _ in range(13):
        assert work.text("-s", "prog", "gmon.sum", "gmon.sum") == ""
    ours, theirs = work.read("prog", "gmon.sum"), work.read_gnu("prog", "gmon.sum")
    assert ours.calls["tick"] == theirs.calls["tick"] == 8_192_000_000
    assert ours.calls == {name: 8192 * count for name, count in once.calls.items()}
    # The total of one run is rounded to hundredths.
    assert ours.total / 8192 == pytest.approx(once.total, abs=0.00501)
    assert ours.percent("hidden") == once.percent("hidden") > 0
    assert theirs.percent("hidden") == pytest.approx(ours.percent("hidden"), abs=0.5)
    assert "changed" not in ours.notes


def test_different_rates_add_up_in_either_order(work):
    executable = call_shapes(work)
    executable.write({"burn": 150}, name="slow")
    executable.write({"burn": 1000}, name="fast", rate=1000)
    for files in (["slow", "fast"], ["fast", "slow"]):
        work.text("-s", "prog", *files)
        assert work.read("prog", *files).total == work.read_gnu("prog", "gmon.sum").total == 2.5


def test_formats_mix_and_a_sum_may_be_bsd(work):
    executable = call_shapes(work)
    (work / "bsd").write_bytes(
        executable.format.bsd_file(executable.histogram(SAMPLES), executable.arcs(CALLS)))
    assert_has_the_figures(work.read("prog", "bsd", "gmon.out"), scale=2)
    work.text("-s", "-O", "4.4bsd", "-o", "sum", "prog", "bsd", "bsd")
    assert_has_the_figures(work.read_gnu("-O", "4.4bsd", "prog", "sum"), scale=2)


@pytest.mark.parametrize("seed", range(10))
def test_a_sum_reads_as_its_parts_do(work, seed):
    rng, executable = random.Random(seed), call_shapes(work)
    names = [f"run{i}" for i in range(rng.randint(2, 6))]
    for name in names:
        executable.write(
            {function: rng.choice([1, 40, 65535]) for function in rng.sample([*SAMPLES], 5)},
            [(caller, callee, rng.choice([1, 2**32 - 1])) for caller, callee, _ in CALLS],
            name=name, rate=rng.choice([60, 100, 1000]), width=rng.choice([2, 4]))
    work.text("-s", "prog", *names)
    parts = work.read("prog", *names)
    for report in (work.read("prog", "gmon.sum"), work.read_gnu("prog", "gmon.sum")):
        assert report.calls == parts.calls
        assert {row.name: row.self for row in report.rows} == pytest.approx(
            {row.name: row.self for row in parts.rows}, abs=0.011)


def test_other_units_are_kept_and_never_mixed(work):
    executable = call_shapes(work)
    (work / "cycles").write_bytes(executable.format.file(
        executable.histogram(SAMPLES, rate=1)._replace(unit=b"cycles"), []))
    assert "Each sample counts as 1 cycles." in work.text("prog", "cycles")
    assert "counts cycles, but an earlier one" in work.refusal("prog", "gmon.out", "cycles")


def test_deleted_calls_stay_out_of_a_sum(work):
    call_shapes(work)
    work.text("-s", "-k", "dispatch/op_idle", "prog")
    assert work.read("prog", "gmon.sum").callees("dispatch") == {"op_light": 200, "op_heavy": 200}


def test_a_sum_of_foreign_profiles_is_not_vouched_for(work):
    call_shapes(work)
    work.text("-s", "prog")
    assert (work / "gmon.sum").read_bytes()[8:20] == bytes(12)
