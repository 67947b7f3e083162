# SPDX-License-Identifier: MIT
"""Callers are found in hand-written and unusual frames, and are never made up."""
import os
import re
import subprocess
from pathlib import Path

import pytest

from suites import slow
from targets import NATIVE, SOURCE
from workspace import source_of

# The folder in libgmon/arch, and readelf's names of the registers in order of number.
CPUS = {
    "native": ("x86_64", "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip"),
    "ia32": ("i386", "eax ecx edx ebx esp ebp esi edi eip"),
    "aarch64": ("aarch64", " ".join(f"x{number}" for number in range(31)) + " sp"),
    "riscv64": ("riscv64", "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 "
                           "s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6"),
}
SYSTEM = Path("/usr/lib/x86_64-linux-gnu")


def build_on_runtime(work, source, *libraries):
    folder = CPUS[work.target.name][0]
    work.compile_plain(source, f"-I{SOURCE}", f"-I{SOURCE}/libgmon",
                       f"-I{SOURCE}/libgmon/arch/{folder}",
                       f"-I{SOURCE}/libgmon/os/linux/{folder}",
                       work.prefix / "lib/libgmon.a", *libraries)


def run_on_listing(work, lister, *arguments):
    """Returns the lines of complaint, and the numbers of the last line."""
    with subprocess.Popen(lister, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as listing:
        *lines, last = work.run("./prog", *arguments, stdin=listing.stdout).stdout.splitlines()
    return lines, [int(word) for word in last.split()]


def has_indexed_table(path, like):
    """The sample of the same CPU has the same class and machine."""
    with open(path, "rb") as file, open(like, "rb") as sample:
        ours, theirs = file.read(20), sample.read(20)
    return ours[:5] == theirs[:5] and ours[18:] == theirs[18:] and "GNU_EH_FRAME" in subprocess.run(
        ["readelf", "-lW", path], capture_output=True, text=True).stdout


def libraries(target):
    folder = SYSTEM if target is NATIVE else Path(target.sysroot, "lib")
    if os.environ.get("GMON_TEST_ALL_LIBRARIES"):
        return [path for path in sorted(folder.rglob("*.so*"))
                if path.is_file() and not path.is_symlink()
                and has_indexed_table(path, folder / "libc.so.6")]
    names = ["libc.so.6", "libstdc++.so.6", next(folder.glob("ld-linux*")).name]
    if target is NATIVE:
        names += ["libcrypto.so.3", "libmvec.so.1"]
    return [folder / name for name in names]


def compare_rows(work):
    build_on_runtime(work, "compare_rows.c")
    paths = libraries(work.target)
    faults, rows, expressions = [], 0, 0
    for path in paths:
        lines, counts = run_on_listing(work, ["readelf", "-wN", "--debug-dump=frames-interp", path],
                                       path, *CPUS[work.target.name][1].split())
        faults += [f"{path}: {line}" for line in lines[:3]]
        rows, expressions = rows + counts[0], expressions + counts[1]
    print(f"{len(paths)} libraries, {rows} rows, {expressions} expressions")
    assert faults == [] and rows > 10000
    return expressions


@pytest.mark.needs("libcrypto.so")
def test_every_row_is_the_one_that_readelf_finds(work):
    assert compare_rows(work) > 100


@pytest.mark.targets("aarch64", "ia32", "riscv64")
def test_so_it_is_on_other_cpus(work):
    compare_rows(work)


@pytest.mark.parametrize("name", [
    slow("libc.so.6"), pytest.param("libgmp.so.10", marks=pytest.mark.needs("libgmp.so"))])
def test_code_is_read_as_objdump_and_the_tables_have_it(work, name):
    build_on_runtime(work, "compare_code.c")
    lines, (instructions, sought, found) = run_on_listing(
        work, ["objdump", "-dw", SYSTEM / name], SYSTEM / name)
    assert [line for line in lines if not line.startswith("rule")] == []
    # Some tables are wrong, and some branches lead only to code that cannot be reached.
    assert instructions > 10000 and found > 0.9 * sought and len(lines) < found / 500


@pytest.mark.needs("libcrypto.so", "libgcrypt.so", "libgmp.so")
def test_no_instruction_of_these_libraries_gets_a_false_caller(work):
    build_on_runtime(work, "every_instruction.c", "-lcrypto", "-lgcrypt", "-lgmp")
    lines = work.run("./prog").stdout.splitlines()
    assert len(lines) == 10
    for name, whole, cut, false in map(str.split, lines):
        # GMP enters some loops by computed jumps, which cannot be followed.
        assert int(false) == 0 and int(whole) > max(1000, 20 * int(cut)), name


@pytest.fixture(scope="module")
def frames(shared_work):
    shared_work.compile("unusual_frames.c", source_of("unusual_frames.S"), "-rdynamic")
    return shared_work / "prog"


@pytest.mark.parametrize("function", [
    "frame_in_saved_register", "frame_in_moved_register", "frame_in_untouched_register",
    "frame_by_expression", "return_in_register", "return_by_expression", "many_remembered_states",
    "no_table", "wrong_table"])
def test_the_caller_of_an_unusual_frame_is_found(work, frames, function):
    work.run(frames, function)
    report = work.read(frames)
    assert list(report.callers(function)) == ["caller"] and report.has_total(function, 100)
    assert report.has_total("main", 100) and "are incomplete" not in report.notes


def test_a_caller_that_cannot_be_found_is_not_made_up(work, frames):
    work.run(frames, "wrong_table_and_hidden_return")
    report = work.read(frames)
    assert report.has_share("wrong_table_and_hidden_return", 100)
    assert "bystander" not in report.text
    assert int(re.search(r"\((\d+)%\) are incomplete", report.notes)[1]) > 80


@pytest.mark.needs("libcrypto.so", "libgmp.so")
def test_callers_of_libraries_in_assembly_get_their_time(work):
    work.compile("assembly_libraries.c", "-lcrypto", "-lgmp")
    work.run("./prog")
    report = work.read()
    report.slack = 5
    for name in ("gcm", "chacha", "sha512", "power", "factorial", "print_digits"):
        assert report.has_total(name, 100 / 6), name
    assert report.has_total("main", 100)


# The longest vectors do not fit in a signal's context, and go to its extra space.
@pytest.mark.parametrize("size", [16, 64, 256])
@pytest.mark.targets("aarch64")
def test_frames_of_scalable_vectors(work, size):
    work.compile("scalable_frames.c", "-march=armv8.2-a+sve")
    tables = work.run("readelf", "--debug-dump=frames", "prog").stdout
    assert re.search(r"def_cfa_expression .*DW_OP_bregx: 46", tables)
    cpu = f"{work.environment['QEMU_CPU']},sve-default-vector-length={size}"
    assert work.run("./prog", env={"QEMU_CPU": cpu}).stdout == f"{size}\n"
    report = work.read()
    assert report.has_total("outer", 100) and "are incomplete" not in report.notes
