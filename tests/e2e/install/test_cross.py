# SPDX-License-Identifier: MIT
"""What is particular to other targets.  Tests that are marked portable run on them too."""
import re
import shutil
import signal
import struct

import pytest

from report import Report
from suites import slow
from targets import SOURCE
from workspace import source_of


@pytest.mark.targets("i386")
def test_threads_count_exactly_without_samples(work):
    work.compile("threads.c")
    work.run("./prog", "same_function", env=work.target.safe_clock)
    report = work.read_both()
    assert report.callers("tick") == {"worker": 8_000_000}
    assert report.percent("<unsampled>") == 100


@pytest.mark.portable
def test_a_count_carries_past_32_bits(work):
    work.compile("wide_count.c")
    with work.start("./prog") as process:
        process.stdin.write(b"123457\n")
        process.stdout.readline()
        [name] = work.names("gmon-live-*.rec")
        (work / name).chmod(0o600)  # only root may write to a live record as it is
        with open(work / name, "r+b") as record:
            record.seek(record.read().index(struct.pack("<QQ", 123457, 0)))
            record.write(struct.pack("<Q", 2**32 - 3))
        process.communicate(b"10\n")
    assert work.read().calls["tick"] == 2**32 + 7
    (work / "gmon-out.rec").unlink()
    assert work.read_both().calls["tick"] == 2**32 + 7


def weigh_stacks(work):
    """The time in whole stacks and in broken ones, none of which may have a false caller."""
    report = work.read()
    counted = {(caller, name) for name in report.calls
               for caller, calls in report.callers(name).items() if calls}
    whole = broken = 0
    for line in work.view("folded").stdout.splitlines():
        stack, weight = line.rsplit(" ", 1)
        names = stack.split(";")
        pairs = {pair for pair in zip(names, names[1:]) if set(pair) <= set(report.calls)}
        assert pairs <= counted, line
        if set(names) & set(report.calls):
            whole += int(weight) * (names[0] == "main")
            broken += int(weight) * (names[0] != "main")
    return whole, broken


@pytest.mark.portable("musl")
@pytest.mark.parametrize("cc, level", [slow("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")])
def test_no_sample_has_a_false_caller(work, cc, level):
    work.compile("frames.c", level, cc=cc)
    work.run("./prog", env={"GMON_RATE": "10000"})
    whole, broken = weigh_stacks(work)
    assert whole > 10 * broken


@pytest.mark.portable("musl")
@pytest.mark.slow
def test_lazy_binding_has_no_false_caller(work):
    work.compile("frames.c", "-O0", "-Wl,-z,lazy")
    work.run("./prog", env={"LD_BIND_NOT": "1"})
    whole, broken = weigh_stacks(work)
    assert whole > 2 * broken and "ld-linux" in work.text("--format=folded", "prog")


@pytest.mark.targets("aarch64", "arm", "thumb", "riscv64")
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_stacks_are_right_at_every_instruction(work, cc):
    """Unless it steps, QEMU takes signals only at branches, and so never within an epilogue."""
    work.compile("frames.c", "-DRUN_MS=5000", cc=cc)
    work.run("./prog", env={"QEMU_SINGLESTEP": "1", "QEMU_ONE_INSN_PER_TB": "1"})
    whole, broken = weigh_stacks(work)
    assert whole > 100 * broken


@pytest.mark.targets("riscv64")
def test_lazy_binder_without_a_table_has_no_false_caller(work):
    work.compile("frames.c", "-DRUN_MS=5000", "-Wl,-z,lazy")
    work.run("./prog", env={"QEMU_SINGLESTEP": "1", "QEMU_ONE_INSN_PER_TB": "1",
                            "LD_BIND_NOT": "1", "GMON_RATE": "10000"})
    whole, _ = weigh_stacks(work)
    assert whole and "ld-linux" in work.text("--format=folded", "prog")


@pytest.mark.targets("aarch64", "riscv64")
@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_plain_pg_takes_no_argument_for_a_caller(work, cc, level):
    work.compile_plain("odd_arguments.c", level, "-pg", *work.link_flags(), cc=cc)
    work.run("./prog")
    report = work.read()
    assert report.callers("takes_number") == {"main": 20000}
    assert report.callers("takes_function") == {"main": 1}
    assert (work / "gmon-out.rec").stat().st_size < 100_000


@pytest.mark.targets("ia32")
def test_trace_hooks_amid_mmx(work):
    work.compile_traced("mmx_state.c")
    work.run("./prog")
    assert work.stats()["amid_mmx"].calls == 100


@pytest.mark.targets("i386")
def test_a_cpu_without_fxsave(work):
    work.compile("nested_calls.c")
    work.run("./prog", env={"QEMU_CPU": "pentium2,-fxsr", **work.target.safe_clock})
    assert work.read().calls["inner"] == 6


@pytest.mark.targets("aarch64")
@pytest.mark.parametrize("size", ["16384", "65536"])
def test_large_pages(work, size):
    work.compile_traced("nested_calls.c")
    result = work.run("./prog", env={"QEMU_PAGESIZE": size}, status=None)
    if "cannot change host page size" in result.stderr:
        pytest.skip("this QEMU has only the host's page size")
    assert (result.returncode, result.stderr) == (0, "")
    assert work.read_both().calls["inner"] == work.stats()["inner"].calls == 6


@pytest.mark.needs("qemu-x86_64")
@pytest.mark.targets("musl")
def test_samples_keep_errno_without_a_vdso(work):
    work.compile("kept_errno.c")
    work.run("qemu-x86_64", "./prog")


@pytest.mark.targets("aarch64", "arm", "i386", "riscv64", "musl")
def test_the_hook_path_calls_nothing_in_libc(work):
    code = work.run(work.target.tool("objdump"), "-d", "-j", "gmon_text", work.runtime).stdout
    defined = set(re.findall(r"^[0-9a-f]+ <(.*)>:", code, re.M))
    targets = set(re.findall(r"\t(?:call|j\w*|b|blx?|b\.w)\s+(?:\w+,)?[0-9a-f]+ <([^+>]*)", code))
    of_libgcc = re.compile(r"__aeabi_u?[il]div|__u?(div|mod|divmod)[sd]i[34]|__x86.get_pc_thunk")
    assert "gmon_with_record_lock" in targets
    assert {name for name in targets - defined if not of_libgcc.match(name)} == set()


@pytest.mark.targets("aarch64")
@pytest.mark.parametrize("wrapper", [["gmon-cc"], ["gmon-cc", "--trace"]], ids=" ".join)
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_landing_pads_and_signed_return_addresses(work, cc, wrapper):
    work.compile("guarded_branches.c", "-Wl,-z,now", cc=cc, wrapper=wrapper)
    work.run("./prog", "past_the_pad", status=-signal.SIGILL)
    work.run("./prog")
    report = work.read()
    assert report.callers("inner") == {"outer": 10} and report.callers("outer") == {"main": 10}
    assert "main;outer;inner " in work.view("folded").stdout and "incomplete" not in report.notes


@pytest.mark.targets("aarch64")
def test_every_object_declares_its_protection(work):
    for name in ("lib/libgmon.a", "lib/gmon/gmon-crt.o"):
        notes = work.run("readelf", "-n", work.prefix / name).stdout
        assert notes.count("AArch64 feature: BTI, PAC") == max(1, notes.count("File: "))


@pytest.mark.targets("aarch64", "arm", "i386", "riscv64")
def test_the_example_makefile(work):
    shutil.copy(SOURCE / "examples" / "cross.mk", work.directory)
    target = work.target
    output = work.run("make", "-s", "-f", "cross.mk", f"GMON={work.prefix}", "RUN=sh -c",
                      f"TRIPLET={target.triplet}", f"EMULATOR={target.emulator}",
                      f"THERE={work / 'there'}", f"SOURCES={source_of('light_heavy.c')}")
    report = Report(output.stdout[output.stdout.index("Flat profile:"):], output.stderr)
    assert "no symbols" in work.run(target.tool("nm"), "there/stripped").stderr
    assert report.callees("main")["heavy"] == 10 and report.share("heavy") > 30
    assert "missing" not in report.notes and "changed" not in report.notes


@pytest.mark.targets("musl")
def test_musl_loads_a_profiled_library_only_beside_the_runtime(work):
    work.compile("plugin.c", "-shared", "-fPIC", output="a.so")
    work.compile_plain("plugin_host.c")
    work.run("./prog", 3, "./a.so", status=99)
    work.run("./prog", 3, "./a.so", env={"LD_PRELOAD": work.runtime})
    assert work.read().calls["inner (a.so)"] == 3


@pytest.mark.needs("musl-gcc")
@pytest.mark.portable("thumb", "ia32")
def test_gmon_cc_refuses_the_compiler_of_another_target(work):
    other = "musl-gcc" if work.target.name == "native" else "x86_64-linux-gnu-gcc"
    message = work.run("gmon-cc", other, source_of("nested_calls.c"), status=1).stderr
    assert f"which {other} does not build for" in message and "--host=" in message


@pytest.mark.slow
def test_configure_says_what_another_cpu_lacks(work):
    if (SOURCE / "config.status").exists():
        pytest.skip("this needs a source tree that is not itself configured")
    message = work.run(SOURCE / "configure", "--host=mips-linux-gnu", status=1).stderr
    assert "no port to mips-unknown-linux-gnu" in message and "libgmon/arch" in message


@pytest.mark.needs("i686-linux-gnu-gcc")
@pytest.mark.parametrize("host, cc", [("aarch64-linux-gnu", "gcc"),
                                      ("arm-linux-gnueabihf", "i686-linux-gnu-gcc")])
def test_configure_refuses_the_compiler_of_another_cpu(work, host, cc):
    if (SOURCE / "config.status").exists():
        pytest.skip("this needs a source tree that is not itself configured")
    message = work.run(SOURCE / "configure", f"--host={host}", f"CC={cc}", "--disable-reader",
                       status=1).stderr
    assert "needs a compiler for little-endian" in message
