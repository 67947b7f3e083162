# SPDX-License-Identifier: MIT
"""--format=summary, on made-up runs whose figures are known."""
import fcntl
import os
import pty
import re
import shutil
import struct
import termios
import unicodedata

import pytest

import known_run
from known_run import BIAS, LINES, SIZE
from record_file import PROFILER, Record, pin

LINE = {key: line for key, (_, line) in LINES.items()}


@pytest.fixture(scope="module")
def run(shared_work):
    known_run.write(shared_work)
    return shared_work


def sections(text):
    """By its heading, its rows with single spaces."""
    parts = (part.split("\n") for part in text.strip().split("\n\n")[1:])
    return {heading.split("  ")[0]: [" ".join(row.split()) for row in rows]
            for heading, *rows in parts}


def columns(line):
    return sum(1 + (unicodedata.east_asian_width(each) == "W") for each in line)


def on_terminal(work, *arguments, width=120, env=None):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, width, 0, 0))
    work.run("gprof-lite", "--format=summary", *arguments, stdout=theirs,
             env={"TERM": "xterm", "NO_COLOR": "", **(env or {})})
    os.write(theirs, b"END")
    data = b""
    while not data.endswith(b"END"):
        data += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    return data[:-3].decode().replace("\r\n", "\n")


def test_it_has_functions_path_and_lines(run):
    text = run.text("--format=summary", "--own-code=prog", "prog", "run.rec")
    parts = sections(text)
    assert text.startswith("prog: 1.00 s of CPU time in ")
    assert parts["Your functions"][:3] == [
        "self error total calls",
        f"0.540 s 54.0% ±3.1 0.680 s 68.0% 5 leaf prog.c:{LINE['own', 'leaf'] - 2}",
        f"0.160 s 16.0% ±2.3 0.420 s 42.0% 1 right prog.c:{LINE['own', 'right'] - 2}"]
    assert parts["Hot path"] == [f"0.600 s 60.0% main prog.c:{LINE['calls', 'main']}",
                                 f"0.420 s 42.0% right prog.c:{LINE['calls', 'right']}",
                                 f"0.260 s 26.0% leaf prog.c:{LINE['own', 'leaf']}"]
    assert parts["Your lines"][:4] == [
        f"0.540 s 54.0% prog.c:{LINE['own', 'leaf']} x++; /* own leaf */",
        f"0.140 s 14.0% prog.c:{LINE['own', 'tiny']} x++; /* own tiny */",
        f"0.130 s 13.0% prog.c:{LINE['calls', 'right']} x++; /* calls right */",
        "^ 100% of it in far (libfar.so)"]
    assert "\033" not in text and "█" not in text


@pytest.mark.parametrize("name", ["run.rec", "my 'run' $(x) é.rec", "long" * 25 + ".rec"])
def test_its_commands_run_as_they_stand(run, name):
    if name != "run.rec":
        shutil.copy(run / "run.rec", run / name)
    text = run.text("--format=summary", "--thread=w*", "prog", name)
    commands = re.split(r"\n  (?=gprof-lite)", text.split("To go deeper")[1])[1:]
    assert len(commands) == 3 and max(map(columns, text.splitlines())) <= 120
    listing, tree, _ = (run.run("sh", "-c", command).stdout for command in commands)
    assert re.search(r"^0\.210s .*own leaf", listing, re.M) and "tiny (inlined at" in tree
    (run / "report.html").unlink()


def test_a_terminal_gets_bars_and_colour_unless_it_asks_for_none(run):
    coloured = on_terminal(run, "prog", "run.rec")
    plain = on_terminal(run, "prog", "run.rec", env={"NO_COLOR": "1"})
    assert "\033[1;31m" in coloured and re.sub(r"\033\[[\d;]*m", "", coloured) == plain
    assert "█████▌" in plain
    assert max(map(columns, on_terminal(run, "prog", "run.rec", width=80,
                                        env={"NO_COLOR": "1"}).splitlines())) <= 80


def test_the_hot_path_adds_up_all_levels_of_a_recursion(run):
    starts, record = run.functions(run / "prog"), Record()
    record.process(100)
    record.module("/gone/prog", b"\1" * 4, BIAS, SIZE, BIAS)
    record.thread(4243, "only")
    record.stacks(1, [([pin(1, starts[name] + 8) for name in stack.split()], periods)
                      for stack, periods in [("main work left", 40), ("main work right", 25),
                                             ("main work work right", 20),
                                             ("main work left work right", 15)]])
    (run / "deep.rec").write_bytes(record.finish())
    path = sections(run.text("--format=summary", "prog", "deep.rec"))["Hot path"]
    assert [row.split(" prog.c")[0] for row in path] == [
        "0.100 s 100.0% main", "0.100 s 100.0% work (recursive)", "0.060 s 60.0% right"]


def test_without_own_code_it_shows_all_code(run):
    record = Record()
    record.process(100)
    record.module("/gone/prog", b"\1" * 4, BIAS, SIZE, BIAS)
    record.module("/usr/lib/libgone.so", b"\3" * 4, BIAS + SIZE, SIZE, BIAS + SIZE, role=0)
    record.thread(4243, "only")
    record.stacks(1, [([pin(2, 16)], 80), ([PROFILER], 20)])
    (run / "system.rec").write_bytes(record.finish())
    text = run.text("--format=summary", "prog", "system.rec")
    assert "Shares are of the 0.080 s sampled, without the profiler's 0.020 s." in text
    assert sections(text)["Functions"][1].startswith("0.080 s 100.0% ±3.3 0.080 s 100.0% <unnamed>")


def test_a_profile_without_a_record_has_estimates_and_no_path(run):
    run.text("-s", "-kleft/leaf", "-o", "classic.out", "prog", "run.rec")
    text = run.text("--format=summary", "prog", "classic.out")
    assert "totals are estimated" in text and set(sections(text)) == {
        "Functions", "Lines", "To go deeper"}


def test_it_fits_one_screen_whatever_the_profile(work):
    """Twenty programs with a deep path of long, wide names, and lines with control characters."""
    names = [f"函数{'x' * 150}_{number}" for number in range(30)]
    source = work / f"{'长' * 60}.c"
    source.write_text("volatile int x;\n" + "".join(
        f"void {name}(void)\n{{ x++; /* \033[2J\t{'宽' * 200} */ }}\n" for name in names)
        + "int main(void) { return 0; }\n")
    work.run("gcc", "-g", "-fPIE", "-pie", "-Wl,--build-id=0x01010101", source, "-o", "prog")
    starts = work.functions(work / "prog")
    path = [pin(2, starts[name] + 8) for name in names]
    for number in range(20):
        record = Record()
        record.process(3000)
        record.module(f"/gone/{'p' * 99}{number}", bytes([9, number]) * 2, BIAS + SIZE, SIZE,
                      BIAS + SIZE)
        record.module("/gone/prog", b"\1" * 4, BIAS, SIZE, BIAS, role=0)
        record.module("/gone/libgone.so", b"\3" * 4, BIAS + 2 * SIZE, SIZE, BIAS + 2 * SIZE, role=0)
        record.thread(4243, "only")
        record.stacks(1, [([*path[:depth], pin(3, 16)], 90) for depth in range(1, 31)])
        (work / f"{number}.rec").write_bytes(record.finish())
    work.text("-s", "prog", *(f"{number}.rec" for number in range(20)))
    for text in (work.text("--format=summary", "--own-code=*.c", "prog", "gmon.sum"),
                 on_terminal(work, "--own-code=*.c", "prog", "gmon.sum", env={"NO_COLOR": "1"})):
        assert 50 < len(text.splitlines()) <= 60 and max(map(columns, text.splitlines())) <= 120
        assert "\033" not in text and "16 more" in text and "xx_28 " in text
