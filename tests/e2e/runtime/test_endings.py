# SPDX-License-Identifier: MIT
"""Nothing is lost, however a run ends, and the reader finds the run that is meant."""
import os
import random
import shutil
import signal
import time

import pytest

from suites import seeds


@pytest.fixture(scope="module")
def program(shared_work):
    shared_work.compile("endings.c")
    return shared_work / "prog"


@pytest.mark.parametrize("how, status", [
    ("_exit", 0), ("quick_exit", 0), ("exec", 0), ("abort", -signal.SIGABRT),
    ("fault", -signal.SIGSEGV), *((int(number), -number) for number in (
        signal.SIGINT, signal.SIGTERM, signal.SIGKILL))])
@pytest.mark.portable("arm", "quick", "2--2", "15--15")
def test_a_run_that_does_not_finish(work, program, how, status):
    assert work.run(program, how, status=status).stderr == ""
    report = work.read(program)
    assert report.callers("serve") == {"main": 20}
    assert report.percent("serve") > 0 if work.target.emulator else report.has_share("serve", 100)
    is_told = how != "_exit"
    assert ("did not finish" in report.notes) == is_told
    assert ("did not finish" in work.run("gprof-lite", "-s", program).stderr) == is_told
    assert work.read_gnu(program, "gmon.sum").calls["serve"] == 20
    assert ("did not finish" in work.read(program, "gmon.sum").notes) == is_told


@pytest.mark.parametrize("seed", seeds(4))
def test_runs_that_are_killed_at_random_moments(work, program, seed):
    rng = random.Random(seed)
    for _ in range(50):
        with work.start(program, "report_for_ever") as process:
            time.sleep(rng.choice([0.003, 0.06]) * rng.random())
            process.kill()
            reported = int([0, *process.stdout.read().split()][-1])
        records = work.names("*.rec")
        assert len(records) == 1 or not reported
        for record in records:
            report = work.read(program, record)
            assert reported <= report.calls.get("tick", 0) <= reported + 1001
            assert "damage" not in report.notes
            (work / record).unlink()


@pytest.mark.portable
def test_a_running_program_is_read_undisturbed(work, program):
    with work.start(program, "on_demand") as process:
        for count in range(1, 4):
            process.stdin.write(b".")
            assert process.stdout.read(1) == b"."
            report = work.read(program)
            assert report.calls["serve"] == count and "is still running" in report.notes
    assert process.returncode == 0 and sorted(os.listdir(work.directory)) == [
        "gmon-out.rec", "gmon.out"]
    assert work.read(program).calls["serve"] == 3


def test_a_range_counts_back_from_now_or_says_that_it_cannot(work, program):
    with work.start(program, "on_demand") as process:
        for _ in range(10):
            process.stdin.write(b".")
            process.stdout.read(1)
        time.sleep(0.3)
        assert not work.read("--since=-200ms", program).percent("serve")
        assert work.read("--until=-200ms", program).percent("serve")
        process.kill()
    report = work.read("--since=-200ms", program)
    assert report.percent("serve") and "count back from its last sample" in report.notes


def test_a_growing_record_is_read_without_complaint(work, program):
    with work.start(program, "report_for_ever") as process:
        counts = [0]
        for _ in range(20):
            process.stdout.read(4000)
            report = work.read(program)
            assert "damage" not in report.notes and report.calls.get("tick", 0) >= counts[-1]
            counts.append(report.calls.get("tick", 0))
        process.kill()
    assert counts[-1] > 0


def test_the_newest_run_is_taken(work, program):
    work.run(program, "on_demand", input="...")
    work.run(program, "_exit")
    assert work.read(program).calls["serve"] == 20
    assert work.read(program, "gmon.out").calls["serve"] == 3
    work.run(program, "on_demand", input=".....")
    report = work.read(program)
    assert report.calls["serve"] == 5 and "newest run" not in report.notes


def test_the_runs_of_other_programs_are_passed_over(work, program):
    work.run(program, "_exit")
    work.profile("nested_calls.c")
    assert work.read(program).calls["serve"] == 20


def test_a_later_profile_from_glibc_outdates_the_records(work):
    work.compile_plain("endings.c", "-pg")
    work.run("./prog", "_exit", env={"LD_PRELOAD": work.runtime})
    assert work.read().calls["serve"] == 20
    work.run("./prog", "on_demand", input="..")
    assert work.read().calls["serve"] == 2


def test_a_profile_and_its_record_count_once(work, program):
    work.run(program, "on_demand", input="...")
    shutil.copy(work / "gmon.out", work / "copy")
    for names, count in [(["gmon.out", "gmon-out.rec"], 3), (["gmon-out.rec", "copy"], 3),
                         (["gmon.out", "copy"], 6), (["gmon-out.rec"] * 2, 6)]:
        report = work.read(program, *names)
        assert report.calls["serve"] == count and "has no record" not in report.notes


def test_a_profile_is_not_joined_with_the_record_of_another_run(work, program):
    work.run(program, "on_demand", input="...")
    os.rename(work / "gmon.out", work / "first")
    work.run(program, "on_demand", input=".")
    report = work.read(program, "first", "gmon.out")
    assert report.calls["serve"] == 4 and "first has no record" in report.notes
    assert "threads are known only from records" in work.refusal("--threads", program, "first")


@pytest.mark.parametrize("how", ["_exit", "on_demand"])
def test_another_build_is_refused(work, how):
    work.compile("endings.c")
    work.run("./prog", how, input="..")
    work.compile("endings.c", "-O1")
    assert "another build" in work.refusal("prog")
    assert "another build" in work.refusal("prog", *work.names("*.rec"))
    assert "may be wrong" in work.read("--force", "prog").notes


def test_the_live_directory(work, program):
    (work / "live").mkdir()
    work.run(program, "on_demand", input=".", env={"GMON_LIVE_DIR": "live"})
    assert os.listdir(work / "live") == [] and work.names("*.rec") == ["gmon-out.rec"]
    work.run(program, "_exit", env={"GMON_LIVE_DIR": "live"})
    [record] = os.listdir(work / "live")
    assert work.read(program, f"live/{record}").calls["serve"] == 20
    assert work.read(program, env={"GMON_LIVE_DIR": "live"}).calls["serve"] == 20


def test_a_live_record_that_stays_gives_way_to_the_sealed_one(work, program):
    with work.start(program, "on_demand") as process:
        process.stdin.write(b".")
        process.stdout.read(1)
        os.link(work / work.names("*.rec")[0], work / "gmon-live-kept.rec")
    (work / "gmon-live-kept.rec").chmod(0o600)
    os.truncate(work / "gmon-live-kept.rec", 1024)
    assert "damage" not in work.read(program).notes and work.read(program).calls["serve"] == 1


def test_an_earlier_copy_of_a_live_record_gives_way(work, program):
    with work.start(program, "on_demand") as process:
        process.stdin.write(b".")
        process.stdout.read(1)
        shutil.copy(work / work.names("*.rec")[0], work / "early.rec")
        process.communicate(b"..")
    assert work.read(program).calls["serve"] == 3
    assert work.read(program, "gmon.out", "early.rec").calls["serve"] == 3


@pytest.fixture
def overlay(work):
    """The words that run a command in a directory on overlayfs, as in a container."""
    for name in ("lower", "upper", "scratch", "merged"):
        (work / name).mkdir()
    mount = "mount -t overlay overlay -o lowerdir=lower,upperdir=upper,workdir=scratch merged"
    with work.start("unshare", "-m", "sh", "-c", f"{mount} && echo && read -r _") as keeper:
        if not keeper.stdout.read(1):
            pytest.skip("overlayfs cannot be mounted")
        yield ["nsenter", "-m", "-t", keeper.pid, "env", "-C", work / "merged"]


# The second is a reader that cannot see the program's mappings, as in a container.
@pytest.mark.needs("unshare", "nsenter")
@pytest.mark.parametrize("reader", [[], ["setpriv", "--bounding-set=-sys_ptrace"]])
def test_a_running_program_on_overlayfs(work, program, overlay, reader):
    def notes():
        return work.run(*overlay, *reader, "gprof-lite", "-b", program).stderr

    with work.start(*overlay, program, "on_demand") as process:
        process.stdin.write(b".")
        assert process.stdout.read(1) == b"."
        assert "is still running" in notes()
        process.kill()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        assert "is still running" not in notes()
    assert "is still running" not in notes() and "did not finish" in notes()


def test_a_program_that_rewrites_its_directory(work):
    work.compile("rewriting.c")
    (work / "own").mkdir()
    (work / "own" / "notes.txt").write_text("old")
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert work.run(*as_user, "env", "-C", "own", "../prog").stderr == ""
    assert (work / "own" / "notes.txt").read_text() == "new"
    record, = (work / "own").glob("gmon-live-*.rec")
    assert record.stat().st_size > 1 << 17 and not record.stat().st_mode & 0o222
    assert work.read("prog", record).calls["step"] == 2 * 1000
