# SPDX-License-Identifier: MIT
"""--diff and --fail-above."""
import random
import re

import pytest

from made_record import Made, build_program

NAMES = ["frequent", "costly", "crunch", "descend", "ping", "pong"]


def first_table(text):
    return text.split("\n\n")[1].splitlines()[2:]


def rows(text):
    """By name: the change of time, its mark, and the change of calls."""
    return {line[80:]: (float(line[20:29]), line[30].strip(), line[66:78].strip())
            for line in first_table(text)}


def counts(text):
    """By name: the old calls, the new ones, and their change."""
    return {line[80:]: tuple(line[at:at + 13].strip() for at in (39, 52, 65))
            for line in first_table(text)}


def diff_calls(work, *operands, status=0):
    return work.run("gprof-lite", "-b", "--diff", "--fail-above=0", "--fail-on=calls", *operands,
                    status=status)


@pytest.fixture(scope="module")
def program(shared_work):
    return build_program(shared_work)


@pytest.fixture
def made(work, program):
    def write(name, periods, calls=10):
        Made(work, program, [("main", "crunch", calls)],
             [(["main", function], count) for function, count in zip(NAMES, periods)])
        return (work / "made.rec").rename(work / name)

    def diff(old, new, *options, status=0, calls=10):
        return work.run("gprof-lite", "-b", "--diff", *options, program, write("old.rec", old),
                        write("new.rec", new, calls), status=status)
    return diff


def test_changes_are_absolute_and_marked(made):
    changes = rows(made([1000, 500, 20], [1030, 900, 0], calls=7).stdout)
    assert list(changes.items()) == [
        ("<total>", (0.41, "*", "-3")), ("costly", (0.4, "*", "")),
        ("crunch", (-0.02, "*", "-3")), ("frequent", (0.03, "", ""))]


@pytest.mark.parametrize("new, calls, options, culprit", [
    ([1000, 1300], 10, "--fail-above=10", "time of <total>"),
    ([1000, 1300], 10, "--fail-above=20%", None),
    ([600, 1400], 10, "--fail-above=10", "time of costly"),
    ([1000, 1050], 10, "--fail-above=0", None),
    ([500, 500], 11, "--fail-above=0", None),
    ([1000, 2000], 11, "--fail-above=10 --fail-on=calls", None),
    ([1000, 1000], 11, "--fail-above=9.5 --fail-on=calls", "calls of <total>")])
def test_status_2_is_a_regression(made, new, calls, options, culprit):
    result = made([1000, 1000], new, *options.split(), calls=calls, status=2 if culprit else 0)
    assert re.findall("the (.*) grew by more than", result.stderr) == [culprit] * bool(culprit)


@pytest.mark.parametrize("options", [[], ["-l"]])
@pytest.mark.parametrize("new, calls, marked", [
    ([1500, 1500, 1500], 10, set()),
    ([600, 600, 600], 10, set()),
    ([1000, 1700, 1600], 10, set()),
    ([1000, 1000, 1300], 10, {"<total>", "crunch"}),
    ([1400, 1400, 1820], 10, {"<total>", "crunch"}),
    ([1000, 1900, 2000], 20, {"<total>", "costly", "crunch"}),
    ([3000, 3000, 3000], 10, {"<total>", "frequent", "costly", "crunch"})])
def test_single_runs_allow_for_the_speed_of_the_machine(made, new, calls, marked, options):
    result = made([1000] * 3, new, "--fail-above=5", *options, calls=calls,
                  status=2 if marked else 0)
    assert {name.split()[0] for name, row in rows(result.stdout).items() if row[1]} == marked


def test_a_small_real_change_does_not_make_the_machine_s_drift_a_regression(made):
    result = made([30000, 30000, 50], [32200, 32200, 1100], "--fail-above=5")
    assert [(name, row[1]) for name, row in rows(result.stdout).items()][:2] == [
        ("<total>", ""), ("crunch", "*")]
    assert "crunch grew, but by 1.7% of the old total" in result.stderr


STEADY, UNSTEADY = [1000, 1010, 990, 1005, 995], [500, 1500, 1000, 700, 1300]


@pytest.mark.parametrize("runs, marked", [
    ((STEADY, STEADY), {"<total>", "frequent", "costly"}),
    ((STEADY, UNSTEADY), {"frequent"}),
    ((UNSTEADY, UNSTEADY), set())])
def test_sums_allow_for_the_spread_of_each_function(work, program, runs, marked):
    """Both functions take 30% longer."""
    for side, percent in ("old", 100), ("new", 130):
        for number, periods in enumerate(zip(*runs)):
            counts = [count * percent // 100 for count in periods]
            Made(work, program, [], [(["main", name], n) for name, n in zip(NAMES, counts)],
                 process={"run": 100 + number, "cpu_ns": sum(counts) * 10**6})
            (work / "made.rec").rename(work / f"{side}{number}.rec")
        work.text("-s", program, *work.names(f"{side}?.rec"))
        (work / "gmon-sum.rec").rename(work / f"{side}.rec")
    text = work.text("-b", "--diff", program, "old.rec", "new.rec")
    assert {name for name, row in rows(text).items() if row[1]} == marked


def test_sampling_alone_seldom_raises_an_alarm(made):
    rng = random.Random(1)

    def sample():
        draws = rng.choices(NAMES, [50, 25, 12, 8, 4, 1], k=int(rng.gauss(400, 20)))
        return [draws.count(name) for name in NAMES]
    assert sum("*" in made(sample(), sample(), status=None).stdout for _ in range(100)) < 5


@pytest.mark.parametrize("options", [[], ["-o", "page.html"]])
def test_notes_say_which_profile_they_concern(made, options):
    notes = made([20], [1000], "--fail-above=5", "--verbose", *options, status=2).stderr
    assert re.findall(r"note: (.*): .*; (\d+) samples", notes) == [
        ("old profile", "20"), ("new profile", "1000")]
    assert re.findall("note: (.*)the run was too short", notes) == ["old profile: "]
    assert "note: the time of <total> grew" in notes


def test_two_builds(work):
    work.compile("nested_calls.c", output="old")
    work.compile("light_heavy.c", "-O1", output="new")
    for name in ("old", "new"):
        work.run(f"./{name}", env={"GMON_OUT": f"{name}.out"})
    changes = rows(work.text("-b", "--diff", "old", "old.out", "new", "new.out"))
    assert (changes["main"][2], changes["inner"][2], changes["heavy"][1:]) == (
        "0", "-6", ("*", "+10"))
    assert "another build" in work.refusal("--diff", "old", "old.out", "new.out")


def test_an_unpatched_function_has_no_count_and_fails_nothing(work):
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "--count", "--exclude-function=inner", "--out=a.out", "./prog")
    work.run("gmon-run", "--count", "--out=b.out", "./prog")
    result = diff_calls(work, "prog", "a.out", "b.out")
    found = counts(result.stdout)
    assert (found["inner"], found["outer"]) == (("", "6", ""), ("3", "3", "0"))
    assert found["<total>"][2] == "0"
    assert "the old profile may not have counted 1 function " in result.stderr
    assert counts(diff_calls(work, "prog", "b.out", "a.out").stdout)["inner"] == ("6", "", "")


def test_a_run_without_counts_has_no_total(work):
    work.compile_plain("nested_calls.c")
    work.run("gmon-run", "--out=a.out", "./prog")
    work.run("gmon-run", "--count", "--out=b.out", "./prog")
    result = diff_calls(work, "prog", "a.out", "b.out")
    found = counts(result.stdout)
    assert (found["<total>"], found["outer"]) == (("", "", ""), ("", "3", ""))
    assert "has checked nothing" in result.stderr


RARE = "volatile int sink;\nvoid rare(void) { sink = 1; }\n"
CALLS_RARE = "void rare(void);\nint main(int n, char **v) { if (n > 1) rare(); return !v; }\n"


@pytest.fixture
def rare(work):
    """The sources of a program that calls rare if it has an argument."""
    (work / "rare.c").write_text(RARE)
    (work / "main.c").write_text(CALLS_RARE)
    return work / "main.c", work / "rare.c"


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["", "--trace", "-pg", "-pg -fno-pie -no-pie"])
def test_a_hook_proves_that_there_were_no_calls(work, rare, cc, flags):
    is_plain = "-pg" in flags
    if is_plain:
        work.compile_plain(*rare, *flags.split(), cc=cc)
    else:
        work.compile(*rare, cc=cc, wrapper=("gmon-cc", *flags.split()))
    for name, arguments in ("a.out", []), ("b.out", ["x"]):
        work.run(*["gmon-run"] * is_plain, "./prog", *arguments, env={"GMON_OUT": name})
    found = counts(diff_calls(work, "prog", "a.out", "b.out", status=2).stdout)
    assert found["rare"] == ("0", "1", "+1")


def test_glibc_does_not_count_main(work):
    work.compile_plain("nested_calls.c", "-pg")
    work.run("./prog")
    work.run("gmon-run", "--out=b.out", "./prog")
    assert counts(diff_calls(work, "prog", "gmon.out", "b.out").stdout)["main"] == ("", "1", "")


def test_a_file_without_the_flag_has_no_counts(work, rare):
    work.compile_plain(rare[1], "-c", output="rare.o")
    work.compile(rare[0], "rare.o", output="old")
    work.compile(*rare, output="new")
    for name in ("old", "new"):
        work.run(f"./{name}", "x", env={"GMON_OUT": f"{name}.out"})
    found = counts(diff_calls(work, "old", "old.out", "new", "new.out").stdout)
    assert found["rare"] == ("", "1", "")
    listed = work.text("-C", "-z", "old", "old.out")
    assert "(main:" in listed and "(rare:" not in listed
    assert "#####" not in work.text("-A", "-z", "old", "old.out")
    work.run("./new")
    assert re.search(r"\(rare:\w+\) 0 executions", work.text("-C", "-z", "new"))


@pytest.mark.parametrize("has_flag", [False, True])
def test_a_library_has_a_0_only_with_the_flag(work, rare, has_flag):
    def build(compile_with):
        compile_with(rare[1], "-shared", "-fPIC", output="librare.so")
    build(work.compile if has_flag else work.compile_plain)
    work.compile(rare[0], "-L.", "-lrare", "-Wl,-rpath,$ORIGIN")
    work.run("./prog", *["x"] * (not has_flag), env={"GMON_OUT": "a.out"})
    if not has_flag:
        build(work.compile)
    work.run("./prog", "x", env={"GMON_OUT": "b.out"})
    found = counts(diff_calls(work, "prog", "a.out", "b.out", status=2 * has_flag).stdout)
    assert found["rare (librare.so)"] == (("0", "1", "+1") if has_flag else ("", "1", ""))


def test_a_function_that_the_old_build_lacks_had_no_calls(work, rare):
    work.compile_plain("nested_calls.c", output="old")
    work.compile_plain(*rare, output="new")
    work.run("gmon-run", "--count", "--out=old.out", "./old")
    work.run("gmon-run", "--count", "--out=new.out", "./new", "x")
    found = counts(diff_calls(work, "old", "old.out", "new", "new.out", status=2).stdout)
    assert found["rare"] == ("0", "1", "+1")


@pytest.mark.parametrize("options, words", [
    ("--diff prog a", "OLD_PROFILE"), ("--fail-above=5 prog", "needs --diff"),
    ("--diff --fail-above=-1 prog a b", "cannot be"),
    ("--diff -A prog a b", "cannot be used"),
    ("--diff --fail-on=calls prog a b", "needs --fail-above")])
def test_mistakes_are_refused(work, options, words):
    assert words in work.refusal(*options.split())
