# SPDX-License-Identifier: MIT
"""Records made by hand, kept from a release, and damaged."""
import random
import re

import pytest

from made_record import ARCS, STACKS, Made, build_program
from record_file import FOLDED, LIVE, SEALED
from suites import seeds
from workspace import SOURCE


@pytest.fixture(scope="module")
def program(shared_work):
    return build_program(shared_work)


def times(report):
    return {name: (entry.self, entry.children) for name, entry in report.entries.items()}


@pytest.mark.parametrize("form", [LIVE, SEALED])
@pytest.mark.parametrize("order", "<>")
def test_the_documented_layout(work, program, order, form):
    Made(work, program, ARCS, STACKS, order=order, form=form)
    report = work.read(program, "made.rec")
    assert report.calls["crunch"] == 2**41
    assert times(report) == {"main": (0, 0.95), "crunch": (0.9, 0), "costly": (0.05, 0.75),
                             "frequent": (0, 0.15), "<profiler>": (0.05, 0)}


def test_the_sample_of_version_1_opens(work):
    samples = SOURCE / "tests" / "samples"
    work.compile_plain("main_only.c", "-Wl,--build-id=0x0123456789abcdef")
    for name in ("sealed", "live", "sum"):
        text = work.text("--force", "--threads", "-b", "prog", samples / f"version-1-{name}.rec")
        calls = dict(re.findall(r"^ *[\d.]+ +[\d.]+ +(\d+) .* (\w+)$", text, re.M))
        assert calls == {"21": "endings"}, name


def test_a_later_version_is_refused(work, program):
    Made(work, program, ARCS, STACKS, version=2)
    assert "from a later release" in work.refusal(program, "made.rec")


@pytest.mark.parametrize("seed", range(6))
def test_random_stacks_against_a_model(work, program, seed):
    rng = random.Random(seed)
    names = ["frequent", "costly", "crunch", "copy", "format", "ping", "pong", "descend"]
    stacks = []
    for _ in range(30):
        frames = rng.choices(names, k=rng.randrange(1, 7))
        if seed % 2:
            frames.sort(key=names.index)
        stacks.append((["main", *frames], 10 * rng.randrange(1, 9)))
    Made(work, program, [], stacks)
    report = work.read(program, "made.rec")
    for name in {frame for frames, _ in stacks for frame in frames}:
        own = sum(periods for frames, periods in stacks if frames[-1] == name)
        whole = sum(periods for frames, periods in stacks if name in frames)
        assert times(report)[name] == (own / 1000, (whole - own) / 1000), name
        if seed % 2 and name != "main":
            assert sum(line.self + line.children for line in report.entries[name].callers
                       ) == pytest.approx(whole / 1000)


@pytest.mark.parametrize("options, name, percent", [
    ("-n costly", "costly", 100), ("-N costly", "main", 3), ("-E frequent", "costly", 100),
    ("-k costly/crunch", "main", 3)])
def test_options_choose_among_measured_times(work, program, options, name, percent):
    Made(work, program, [("main", "frequent", 1), ("main", "costly", 1), ("frequent", "crunch", 9),
                         ("costly", "crunch", 1)],
         [(["main", "frequent", "crunch"], 30), (["main", "costly", "crunch"], 970)])
    assert work.read("-q", *options.split(), program, "made.rec").entries[name].percent == percent


@pytest.mark.parametrize("stacks", [[], [(["main"], 20)]], ids=["no samples", "few"])
def test_a_short_run(work, program, stacks):
    Made(work, program, ARCS, stacks)
    assert "too short" in work.read(program, "made.rec").notes


def test_no_call_is_made_up_across_folded_frames(work, program):
    Made(work, program, [], [(["main", "ping", "pong", FOLDED, "ping", "crunch"], 100)])
    report = work.read(program, "made.rec")
    assert report.callees("pong") == {} and times(report)["pong"] == (0, 0.1)
    assert times(report)["ping"] == (0, 0.1)


@pytest.fixture
def sealed(work, program):
    work.run(program, "short_run", env={"GMON_RATE": "10000"})
    return (work / "gmon-out.rec").read_bytes()


def assert_noticed(work, program, data):
    (work / "bad.rec").write_bytes(data)
    result = work.run("gprof-lite", "-b", program, "bad.rec", status=None)
    assert "bad.rec" in result.stderr
    if result.returncode:
        assert result.returncode == 1 and result.stdout == ""
    else:
        assert "read up to the damage" in result.stderr


@pytest.mark.parametrize("seed", seeds(2))
def test_damage_anywhere_in_a_sealed_record_is_noticed(work, program, sealed, seed):
    rng = random.Random(seed)
    for place in [*range(seed, 96, 2), *rng.sample(range(len(sealed)), 60), len(sealed) - 16]:
        assert_noticed(work, program, sealed[:place])
        assert_noticed(work, program, sealed[:place] + bytes(
            [sealed[place] ^ 1 << rng.randrange(8)]) + sealed[place + 1:])
    assert_noticed(work, program, sealed + sealed)


def test_a_cut_anywhere_in_a_live_record_is_noticed(work, program):
    Made(work, program, ARCS, STACKS, form=LIVE)
    live = (work / "made.rec").read_bytes()
    for place in range(0, len(live), 8):
        assert_noticed(work, program, live[:place])


def test_a_profile_is_read_without_its_damaged_record(work, program, sealed):
    (work / "gmon-out.rec").write_bytes(sealed[:-40])
    report = work.read(program)
    assert report.calls["crunch"] == 10 and "gmon-out.rec: at byte" in report.notes


def test_a_sum_remembers_the_damage(work, program, sealed):
    (work / "bad.rec").write_bytes(sealed[:-40])
    work.text("-s", program, "bad.rec")
    assert "came from a damaged record" in work.read(program, "gmon.sum").notes
