# SPDX-License-Identifier: MIT
"""A damaged, foreign, empty or missing profile explains itself."""
import gzip
import os
import random
import re

import pytest

from caps import capped
from gmon_file import Arc, Tagged, split
from suites import seeds

TAGGED = Tagged()


def damage(good, executable):
    """Maps each kind of accident to the file that it leaves and the words for it."""
    histogram, arcs = split(good)
    low, high = histogram.low, histogram.high
    head, body, tail = good[:20], TAGGED.histogram(histogram), TAGGED.arcs(arcs)
    half = (high - low) // 8 * 4

    def changed(claimed_bins=None, **fields):
        return head + TAGGED.histogram(histogram._replace(**fields), claimed_bins) + tail

    return {
        "empty": (b"", "an empty file"),
        "cut-header": (good[:11], "at byte 0: the file is truncated"),
        "only-header": (head, "at byte 20: the file is truncated"),
        "cut-histogram-header": (good[:39], "at byte 20: the file is truncated"),
        "cut-bins": (good[:61 + len(histogram.bins)], "at byte 20: .*truncated"),
        "cut-arc": (good[:-9], f"at byte {len(good) - 21}: the file is truncated"),
        "joined": (good + good, f"at byte {len(good)}: a second profile starts here"),
        "two-headers": (head + good, r"at byte 20: a second .* was monitor\(\) called twice"),
        "rate-zero": (changed(rate=0), "sampling rate is zero"),
        "no-bins": (changed(bins=[]), "has no bins"),
        "empty-range": (changed(high=low), "is empty"),
        "backward-range": (changed(low=high, high=low), "is backwards"),
        "too-many-bins": (changed(len(histogram.bins) + len(good)), "but the file ends"),
        "huge-bins": (changed(0x7FFFFFFF), "claims 2147483647 bins"),
        "unknown-tag": (head + body + b"\7" + tail[1:], f"at byte {len(head + body)}: .*kind 7"),
        "version": (TAGGED.header(2) + body + tail, "at byte 4: the format version is 2"),
        "overlap": (head + body + changed(low=low + half, high=high + half)[20:], "overlap"),
        "crlf": (changed(bins=[10] + histogram.bins[1:]).replace(b"\n", b"\r\n"), "text mode"),
        "newline-added": (good + b"\n", "stray bytes"),
        "zeros-added": (good + bytes(512), "stray bytes"),
        "zeroed": (bytes(len(good)), "a file of zeros"),
        "end-zeroed": (good[:-12] + bytes(12), "has no code"),
        "bom": (b"\xef\xbb\xbf" + good, "byte order mark"),
        "report": (b"Flat profile:\n\nEach sample counts as 0.01 seconds.\n", "text of a report"),
        "executable": (executable, "an ELF executable"),
        "gzip": (gzip.compress(good), "this is gzip data"),
        "big-endian": (Tagged(">").file(histogram, arcs), "byte order"),
        "32-bit": (Tagged("<", "I").file(histogram, arcs), "not 64 bits wide"),
        "moved": (changed(low=low + 0x130, high=high + 0x130)[:-len(tail)] + TAGGED.arcs(
            Arc(a + 0x130, b + 0x130, n) for a, b, n in arcs), "from another program"),
    }


@pytest.fixture(scope="module", params=["ours", "glibc"])
def built(tmp_path_factory, shared_work, request):
    work = type(shared_work)(tmp_path_factory.mktemp(request.param))
    build, flags = (work.compile, []) if request.param == "ours" else (work.compile_plain, ["-pg"])
    build("light_heavy.c", *flags)
    build("light_heavy.c", *flags, "-DEDITED", output="rebuilt")
    build("many_arcs.c", *flags, output="other")
    work.run("./prog")
    return work


def test_damage_is_refused_with_its_cause(built):
    files = damage((built / "gmon.out").read_bytes(), (built / "prog").read_bytes())
    for kind, (data, cause) in files.items():
        (built / kind).write_bytes(data)
        message = built.refusal("prog", kind, **capped(100))
        assert re.match(f"gprof-lite: {kind}: .*{cause}.*\n  \\w.*\\.\n$", message), message


def test_a_bad_file_among_good_ones_prints_no_table(built):
    (built / "bad").write_bytes(b"")
    assert "bad: " in built.refusal("prog", "gmon.out", "bad", "gmon.out")


@pytest.mark.parametrize("executable", ["rebuilt", "other"])
def test_a_profile_of_another_build_needs_force(built, executable):
    assert "this profile is from another program" in built.refusal(executable)
    assert "may be wrong" in built.read("--force", executable).notes


@pytest.mark.parametrize("seed", seeds(4))
def test_random_damage_never_crashes(built, seed):
    rng = random.Random(seed)
    good = (built / "gmon.out").read_bytes()
    structure = [*range(61), *range(len(good) - 63, len(good))]
    for _ in range(50):
        data = bytearray(good)
        for place in rng.sample(structure, rng.randint(1, 3)):
            data[place] = rng.choice([0, 1, 255, rng.randrange(256)])
        (built / "random").write_bytes(data)
        result = built.run("gprof-lite", "--force", "prog", "random", status=None, **capped(100))
        assert (result.returncode, bool(result.stdout)) in [(0, True), (1, False)], data.hex()
        assert not re.search(r"\b(nan|inf)\b", result.stdout)


@pytest.mark.parametrize("change", [
    lambda data: data[:-21], lambda data: data[:41] + b"\1" + data[42:],
    lambda data: data[:-1] + b"\1", lambda data: data.replace(b"seconds", b"reconds"),
], ids=["cut-between-arcs", "rate", "count", "unit"])
def test_our_own_file_shows_any_change(work, change):
    work.profile("nested_calls.c")
    (work / "gmon.out").write_bytes(change((work / "gmon.out").read_bytes()))
    assert "cut or changed" in work.read().notes


def test_a_later_executable_is_noted_unless_a_build_id_vouches_for_it(built):
    (built / "old").write_bytes((built / "gmon.out").read_bytes())
    os.utime(built / "old", (1e9, 1e9))
    stamped = any((built / "old").read_bytes()[8:20])
    assert ("prog is newer than old" in built.read("prog", "old").notes) != stamped


def test_glibcs_counts_under_threads_are_not_trusted(work):
    work.compile_plain("threads.c", "-pg")
    work.run("./prog", "same_function")
    assert "lose calls when threads run" in work.read().notes


@pytest.mark.needs("clang")
def test_the_large_code_model_is_not_taken_for_another_program(work):
    work.compile_plain("light_heavy.c", "-pg", "-mcmodel=large", cc="clang")
    work.run("./prog")
    assert work.read().calls == {"light": 10, "heavy": 10}


def test_an_old_profile_does_not_hide_a_missing_flag(work):
    work.profile("nested_calls.c")
    work.compile_plain("nested_calls.c")
    assert "was not built for profiling" in work.refusal("prog")


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("mode", ["-pie", "-static"])
def test_flag_left_off_the_compile_step(work, cc, mode):
    work.compile_plain("light_heavy.c", "-c", cc=cc, output="prog.o")
    work.run("gmon-cc", cc, mode, "prog.o", "-o", "prog")
    work.run("./prog")
    report = work.read()
    assert "left off the compile step" in report.notes and report.has_share("heavy", 75)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("mode", ["-pie", "-static"])
def test_flag_left_off_the_link_step(work, cc, mode):
    work.compile("nested_calls.c", "-c", cc=cc, output="prog.o")
    work.run(cc, mode, "prog.o", "-o", "prog")
    work.run("./prog")
    assert "left off the link step" in work.refusal("prog")


def test_a_program_without_the_flag(work):
    work.compile_plain("nested_calls.c")
    assert "was not built for profiling" in work.refusal("prog")


def test_a_program_that_has_not_run(work):
    work.compile("nested_calls.c")
    assert "Run it first" in work.refusal("prog")
    work.run("./prog", env={"GMON_OUT_PREFIX": "gmon.out"})
    (work / work.names("*.rec")[0]).unlink()
    assert work.names("gmon.out.*")[0] in work.refusal("prog")


@pytest.mark.parametrize("arguments, cause", [
    (["gmon.out", "prog"], "are the arguments swapped?"),
    (["stripped"], "is stripped"),
    (["missing"], "missing: No such file"),
    (["empty"], "has no run"),
    (["prog", "empty"], "has no run of prog"),
    (["prog.o"], "an object file"),
    (["cut"], "cannot be read"),
    (["--no-such-option"], "--no-such-option"),
])
def test_wrong_arguments(work, arguments, cause):
    work.profile("nested_calls.c")
    work.compile("nested_calls.c", "-c", output="prog.o")
    work.run("strip", "prog", "-o", "stripped")
    (work / "empty").mkdir()
    (work / "cut").write_bytes((work / "prog").read_bytes()[:3000])
    assert cause in work.refusal(*arguments)


def test_a_report_that_cannot_be_written_is_an_error(built):
    with open("/dev/full", "w") as full:
        assert "No space left" in built.run("gprof-lite", "prog", stdout=full, status=1).stderr
