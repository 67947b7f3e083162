# SPDX-License-Identifier: MIT
"""The start and stop calls, in every order; the letters are control_script.c's."""
import random

import pytest

from suites import seeds


class Model:
    """The table in monitor(3).  Counts are (inside, outside)."""

    def __init__(self, start):
        self.state, self.automatic, self.start = "closed", True, start
        self.counts, self.narrow, self.file = (0, 0), False, None
        self.act("s")

    def act(self, letter):
        if letter == "s" and self.state == "closed":
            self.counts, self.narrow = (0, 0), False
            self.state = "paused" if self.automatic and not self.start else "running"
        elif letter in "pr" and self.state in ("running", "paused"):
            self.state = "paused" if letter == "p" else "running"
        elif letter in "an":
            if self.state == "closed" or self.automatic:
                self.counts = (0, 0)
            self.state, self.automatic, self.narrow = "running", False, letter == "n"
        elif letter in "xc" and self.state != "closed":
            self.file, self.automatic = self.counts, False
            self.state = "stopped" if letter == "x" else "closed"
        elif letter == "w" and self.state == "running":
            self.counts = (self.counts[0] + 1, self.counts[1] + (not self.narrow))


@pytest.fixture(scope="module")
def program(shared_work):
    shared_work.compile("control_script.c")
    return shared_work / "prog"


def counts(report):
    return report.calls.get("inside", 0), report.calls.get("outside", 0)


@pytest.mark.parametrize("seed", seeds(4))
def test_random_sequences_follow_the_model(work, program, seed):
    rng = random.Random(seed)
    for _ in range(75):
        letters = rng.choices("sprcanxw", [2, 1, 2, 1, 1, 1, 1, 7], k=rng.randrange(1, 25))
        script = "".join(letter.upper() if rng.random() < 0.2 else letter for letter in letters)
        model = Model(start=rng.random() < 0.8)
        for letter in letters + ["c"]:
            model.act(letter)
        result = work.run(program, script, env={"GMON_START": "on" if model.start else "off"})
        assert result.stderr == ""
        assert counts(work.read(program)) == model.file, script
        assert counts(work.read_gnu("-p", program)) == model.file, script
        (work / "gmon.out").unlink()


@pytest.mark.portable
def test_pause_end_and_restart(work, program):
    work.run(program, "pwwr" + "w" * 10 + "cmcrss" + "w" * 5)
    assert counts(work.read_both(program, "moved.out")) == (10, 10)
    assert counts(work.read_both(program)) == (5, 5)


def test_a_pause_stops_samples_in_all_threads(work, program):
    work.run(program, "pBrb")
    assert work.read(program).has_seconds(0.2, 0.04)


@pytest.mark.portable
def test_a_range_selects_samples_and_the_rest_is_stated(work, program):
    work.run(program, "nb")
    report = work.read_both(program)
    assert report.calls == {"burn_inside": 1}
    assert report.has_share("burn_inside", 100) and report.percent("burn_outside") == 0
    assert "outside the range given to monitor()" in report.notes


def test_a_range_without_code_is_reported(work, program):
    assert "holds no code" in work.run(program, "ew").stderr
    assert work.read(program).calls == {}


@pytest.mark.parametrize("mode", ["-pie", "-no-pie", "-static"])
def test_monitor_after_the_startup_object(work, mode):
    report = work.profile("duplicate_monitor.c", mode)
    assert report.calls == {"wanted": 10}
    assert report.has_share("wanted", 100)
    assert report.percent("before") == report.percent("after") == 0


def test_monitor_without_the_flag_gives_times_alone(work):
    work.compile_plain("duplicate_monitor.c", *work.link_flags())
    work.run("./prog")
    report = work.read_both()
    assert report.calls == {}
    assert report.has_share("wanted", 100)
