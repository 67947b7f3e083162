# SPDX-License-Identifier: MIT
"""A device's profile on the workstation: finding its libraries, and choosing its compiler."""
import os
import re
import shutil

import pytest

from report import Report
from targets import SOURCE
from workspace import Workspace, source_of


@pytest.fixture(scope="module")
def device(shared_work):
    """A run with a stripped library that is gone since.  Its copies are full.so and bare.so."""
    work = shared_work
    (work / "on device").mkdir()
    work.compile("plugin.c", "-shared", "-fPIC", output="full.so")
    work.run("strip", "full.so", "-o", "on device/libw.so")
    work.compile("plugin_user.c", "-Lon device", "-lw")
    work.run("./prog", env={"LD_LIBRARY_PATH": str(work / "on device")})
    (work / "on device/libw.so").rename(work / "bare.so")
    return work


@pytest.fixture
def desk(device, work):
    for name in ("prog", "gmon.out", "gmon-out.rec"):
        shutil.copy(device / name, work.directory)
    (work / "the root").mkdir()
    return work


def put(source, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, path)


def link(target, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def has_names(desk, *options):
    """Also of the functions that the library does not export."""
    return "at_unload (libw.so)" in desk.read("--sysroot=the root", *options, "prog").calls


def own_path(device):
    return (device / "on device/libw.so").relative_to("/")


@pytest.mark.parametrize("place", ["lib/libw.so", "usr/lib/libw.so", "usr/lib64/libw.so", "usr/{}"])
def test_a_sysroot_may_be_laid_out_otherwise(device, desk, place):
    put(device / "full.so", desk / "the root" / place.format(own_path(device)))
    assert has_names(desk)


@pytest.mark.parametrize("start", ["/", "../" * 30], ids=["absolute", "above the root"])
def test_links_stay_in_the_sysroot(device, desk, start):
    root = desk / "the root"
    put(device / "full.so", root / "store/libw.so.1.2")
    link("/store/./libw.so.1.2", root / "current/libw.so")
    link(f"{start}current", root / own_path(device).parent)
    assert has_names(desk)


def test_a_link_may_lead_to_a_file_of_the_workstation(device, desk):
    link(device / "full.so", desk / "the root/libw.so")
    assert has_names(desk)


def test_a_loop_of_links_is_a_missing_library(desk):
    link("/lib", desk / "the root/lib")
    notes = desk.read("--sysroot=the root", "prog").notes
    assert "libw.so is missing, also under the root" in notes


@pytest.mark.parametrize("place", [".", "build"])
def test_a_stripped_copy_does_not_hide_the_full_one(device, desk, place):
    put(device / "bare.so", desk / "the root" / own_path(device))
    assert not has_names(desk)
    (desk / "build").mkdir()
    put(device / "full.so", desk / place / "libw.so")
    assert has_names(desk, "--debug-dir=build")


def test_a_sysroot_has_debug_files(device, desk):
    put(device / "bare.so", desk / "the root" / own_path(device))
    [digits] = re.findall(r"Build ID: (\w+)", device.run("readelf", "-n", "bare.so").stdout)
    path = desk / f"the root/usr/lib/debug/.build-id/{digits[:2]}/{digits[2:]}.debug"
    path.parent.mkdir(parents=True)
    device.run("objcopy", "--only-keep-debug", "full.so", path)
    assert has_names(desk)


@pytest.mark.needs("aarch64-linux-gnu-gcc")
def test_not_even_force_takes_a_library_of_another_cpu(desk):
    desk.run("aarch64-linux-gnu-gcc", "-shared", "-fPIC", "-D_GNU_SOURCE", source_of("plugin.c"),
             "-o", "libw.so")
    report = desk.read("--force", "prog")
    assert "libw.so is missing" in report.notes and "at_unload" not in report.text


def test_a_copy_without_a_build_id_needs_force(work):
    work.compile_plain("plugin.c", "-shared", "-fPIC", "-Wl,--build-id=none", output="a.so")
    work.compile("plugin_host.c")
    work.run("./prog", 100, "./a.so")
    put(work / "a.so", work / "root/a.so")
    os.utime(work / "root/a.so", (0, 0))
    (work / "a.so").unlink()
    assert "if it is a copy, use --force" in work.read("--sysroot=root", "prog").notes
    assert work.read("--sysroot=root", "--force", "prog").has_share("inner (a.so)", 100)


def refuses(work, *command):
    message = work.run("gmon-cc", *command, source_of("nested_calls.c"), status=1).stderr
    return message.startswith("gmon-cc: this copy is for")


@pytest.mark.targets("aarch64", "musl")
@pytest.mark.parametrize("cc", ["gcc", "g++"])
def test_a_targets_gmon_cc_refuses_the_workstations_compiler(work, cc):
    assert refuses(work, cc)


@pytest.mark.needs("aarch64-linux-gnu-gcc", "clang")
def test_gmon_cc_asks_a_compiler_whose_name_does_not_tell(work):
    link(shutil.which("aarch64-linux-gnu-gcc"), work / "aarch64-poky-linux-gcc")
    assert refuses(work, str(work / "aarch64-poky-linux-gcc"), "-c")
    assert refuses(work, "gcc", "-m32")
    assert refuses(work, "clang", "--target=aarch64-linux-gnu", "-c")


@pytest.mark.targets("musl")
def test_gmon_cc_accepts_musl_under_another_name(work):
    link(shutil.which("musl-gcc"), work / "cc")
    Workspace(work.directory, work.prefix).compile("nested_calls.c", cc=str(work / "cc"))


@pytest.mark.targets("aarch64")
def test_the_example_makefile_reads_the_latest_run_even_if_it_crashes(work):
    shutil.copy(SOURCE / "examples" / "cross.mk", work.directory)
    (work / "ticks.c").write_text("""
        #include <stdlib.h>
        __attribute__((noipa)) void tick(void) {}
        int main(int count, char **words)
        {
            for (int i = atoi(words[1]); i; i--)
                tick();
            if (count > 2)
                abort();
        }""")
    link(work.target.sysroot, work / "the root")
    for arguments in ("3", "5 crash", "7"):
        output = work.run("make", "-s", "-f", "cross.mk", f"GMON={work.prefix}", "RUN=sh -c",
                          f"TRIPLET={work.target.triplet}", f"EMULATOR={work.target.emulator}",
                          f"THERE={work / 'over there'}", "SOURCES=ticks.c", "SYSROOT=the root",
                          f"ARGS={arguments}")
        assert Report(output.stdout, output.stderr).calls["tick"] == int(arguments[0])
        assert "missing" not in output.stderr
