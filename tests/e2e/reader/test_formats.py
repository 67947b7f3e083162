# SPDX-License-Identifier: MIT
"""Every format, for every machine, gives the same figures."""
import re

import pytest

from gmon_file import Histogram, split
from made_up import (CALLS, COUNTS, SAMPLES, Executable, assert_has_the_figures, call_shapes,
                     cross_built)
from workspace import line_of

ELF_TARGETS = ["i686-linux-gnu", "aarch64-linux-gnu", "aarch64_be-linux-gnu",
               "armv7-linux-gnueabihf", "armv7-linux-gnueabihf -mthumb", "powerpc-linux-gnu",
               "powerpc64le-linux-gnu", "mips-linux-gnu", "riscv64-linux-gnu -mno-relax"]
PE_TARGETS = ["x86_64-w64-mingw32", "i686-w64-mingw32"]
NEEDS_CROSS_TOOLS = pytest.mark.needs("clang", "ld.lld")


def parts(executable, bias=0):
    return executable.histogram(SAMPLES, bias=bias), executable.arcs(CALLS, bias)


@NEEDS_CROSS_TOOLS
@pytest.mark.parametrize("target", ELF_TARGETS + PE_TARGETS)
def test_every_format_for_another_machine(work, target):
    executable = cross_built(work, *target.split())
    layout, (histogram, arcs) = executable.format, parts(executable)
    for data in (layout.file(histogram, arcs), layout.bsd_file(histogram, arcs),
                 layout.bsd_file(histogram, arcs, header_end=b"")):
        (work / "gmon.out").write_bytes(data)
        assert_has_the_figures(work.read())
    work.text("-s", "prog")
    assert_has_the_figures(work.read("prog", "gmon.sum"))
    assert f"burn (call_shapes.c:{line_of('call_shapes.c', 'void burn') + 1} @" in work.text(
        "-l", "prog")
    # Inlined frames, which this format has by default, leave the lines where they are.
    assert not re.search(r"^0 [1-9]", work.text("--format=callgrind", "prog"), re.M)


@NEEDS_CROSS_TOOLS
@pytest.mark.parametrize("target", [t for t in ELF_TARGETS + PE_TARGETS if "mips" not in t])
def test_static_calls_for_another_machine(work, target):
    cross_built(work, *target.split()).write(calls=[])
    report = work.read("-c", "-z", "prog")
    assert report.callees("is_even") == {"burn": 0, "is_odd": 0}
    assert report.callers("term") == {"expr": 0}


@NEEDS_CROSS_TOOLS
def test_blocks_in_the_other_byte_order(work):
    executable = cross_built(work, "powerpc-linux-gnu")
    address = executable.address["burn"] + 8
    (work / "gmon.out").write_bytes(
        executable.format.header() + executable.format.blocks([(address, 77)]))
    assert work.text("prog").endswith(f"(burn:{address:#x}) 77 executions\n")


def test_several_histograms_in_any_order_and_of_any_scale(work):
    executable = call_shapes(work)
    layout, (whole, arcs) = executable.format, parts(executable)
    half = (executable.address["expr"] - whole.low) // 4
    middle = whole.low + 4 * half
    finer = [count for wide in whole.bins[half:] for count in (wide, 0)]
    (work / "gmon.out").write_bytes(
        layout.header() + layout.arcs(arcs[:5])
        + layout.histogram(Histogram(middle, whole.high, finer)) + layout.arcs(arcs[5:])
        + layout.histogram(Histogram(whole.low, middle, whole.bins[:half])))
    assert_has_the_figures(work.read())


@NEEDS_CROSS_TOOLS
@pytest.mark.parametrize("bias", [0, 0x7ff5_0000_0000 - 0x1_4000_0000])
def test_mingw_leaves_stray_bytes_and_moves_the_image(work, bias):
    executable = cross_built(work, "x86_64-w64-mingw32")
    layout = executable.format
    (work / "gmon.out").write_bytes(layout.bsd_file(
        *parts(executable, bias), header_end=layout.pack("IIIII", 0x51879, 100, 64, 7, 7),
        arc_end=("II", 0xdeadbeef)))
    report = work.read()
    assert_has_the_figures(report)
    assert ("loaded at 0x7ff500000000" in report.notes) == bool(bias)


@pytest.mark.parametrize("bits, bin_layout", [(16, "H"), (32, "I"), (-64, "q")])
def test_freebsd_says_how_wide_its_bins_are(work, bits, bin_layout):
    executable = call_shapes(work)
    layout = executable.format
    (work / "gmon.out").write_bytes(layout.bsd_file(
        *parts(executable), header_end=layout.pack("IIi8x", 0x51879, 100, bits),
        bin_layout=bin_layout))
    assert_has_the_figures(work.read("-O", "4.4bsd", "prog"))


def test_an_old_bsd_header_may_be_padded_and_has_no_rate(work):
    executable = call_shapes(work)
    histogram = executable.histogram(SAMPLES, width=2)
    (work / "gmon.out").write_bytes(
        executable.format.bsd_file(histogram, executable.arcs(CALLS), header_end=bytes(4)))
    report = work.read("-O", "bsd", "prog")
    assert_has_the_figures(report)
    assert "take it to be 100" in report.notes


@pytest.mark.parametrize("change, cause", [
    (lambda data: data[:-5], "truncated"), (lambda data: data[:100], "truncated"),
    (lambda data: data + data, "a second profile starts here"),
], ids=["cut-arc", "cut-bins", "joined"])
def test_a_damaged_bsd_file_is_refused(work, change, cause):
    executable = call_shapes(work)
    (work / "gmon.out").write_bytes(change(executable.format.bsd_file(*parts(executable))))
    assert cause in work.refusal("prog")


@pytest.mark.parametrize("target", [
    None, pytest.param("powerpc-linux-gnu", marks=NEEDS_CROSS_TOOLS)])
def test_mon_out_has_a_flat_profile_only(work, target):
    executable = cross_built(work, target) if target else call_shapes(work)
    (work / "mon.out").write_bytes(executable.format.mon_file(
        executable.histogram(SAMPLES),
        [(executable.address[name] + 8, count) for name, count in COUNTS.items()]))
    report = work.read("-O", "prof", "prog")
    assert_has_the_figures(report)
    assert not report.entries
    assert "no callers" in work.refusal("-O", "prof", "-q", "prog")
    assert "-O prof" in work.refusal("prog", "mon.out")


def test_the_loaders_profile_of_a_library(work):
    work.compile_plain("call_shapes.c", "-O0", "-shared", "-fPIC", "-Dmain=run",
                       "-Wl,-soname,libshapes.so", output="libshapes.so")
    (work / "user.c").write_text("int run(void);\nint main(void) { return run(); }\n")
    work.compile_plain(work / "user.c", "libshapes.so", "-Wl,-z,lazy")
    for _ in range(2):
        work.run("./prog", env={"LD_LIBRARY_PATH": ".", "LD_PROFILE": "libshapes.so",
                                "LD_PROFILE_OUTPUT": "."})
    report = work.read("libshapes.so", "libshapes.so.profile")
    assert report.calls == {"run": 2, **{
        name: 2 * COUNTS[name] for name in ("burn", "fib", "is_even", "is_odd", "dispatch")}}
    assert report.callers("is_odd") == {"is_even": 600}


def test_a_pie_profile_with_run_time_addresses_is_rebased(work):
    work.compile_plain("call_shapes.c", "-O0", "-pg")
    work.run("./prog")
    expected, bias = work.text("prog"), 0x5555_5555_4000
    histogram, arcs = split((work / "gmon.out").read_bytes())
    (work / "gmon.out").write_bytes(Executable(work).format.file(
        histogram._replace(low=histogram.low + bias, high=histogram.high + bias),
        [(caller + bias, callee + bias, count) for caller, callee, count in arcs]))
    assert work.text("prog") == work.text(f"--load-address={bias:#x}", "prog") == expected


def test_a_load_address_that_cannot_be_told_must_be_given(work):
    call_shapes(work, "-no-pie").write(bias=0x1000_0000)
    assert "--load-address" in work.refusal("prog")
    assert_has_the_figures(work.read("--load-address=10400000", "prog"))
