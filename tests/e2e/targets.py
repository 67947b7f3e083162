# SPDX-License-Identifier: MIT
"""The platforms that the runtime is built for, and how their programs are built and run here."""
import fcntl
import itertools
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["GMON_TEST_BUILD"])
STAGE = BUILD / "tests" / "stage"


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


@dataclass(frozen=True)
class Target:
    name: str
    triplet: str = ""
    emulator: str = ""
    flags: tuple = ()
    link_flags: tuple = ()
    is_musl: bool = False

    @property
    def sysroot(self):
        return f"/usr/{self.triplet}"

    @property
    def libc(self):
        return "ld-musl-x86_64.so.1" if self.is_musl else "libc.so.6"

    def tool(self, name):
        return f"{self.triplet}-{name}" if self.triplet else name

    def compiler(self, name):
        if self.is_musl:
            return ["musl-gcc"]
        if self.triplet and name.startswith("clang"):
            return [name, f"--target={self.triplet}", *self.flags]
        return [self.tool(name), *self.flags]

    @property
    def vector_flags(self):
        """For the widest registers that carry arguments."""
        is_x86 = not self.triplet or self.triplet.startswith("i686")
        return ["-mavx2"] if is_x86 else ["-mfpu=neon"] if self.triplet.startswith("arm") else []

    @property
    def safe_clock(self):
        """The setting for a program that has threads or floating-point numbers."""
        return {"GMON_CLOCK": "none"} if self.emulator == "qemu-i386" else {}

    def environment(self):
        # Without the second, a threaded i386 program hangs on this machine's own 32-bit libc.
        # The architecture's own cipher for pointers takes QEMU twenty times as long.
        cpu = {"QEMU_CPU": "max,pauth-impdef=on"} if self.emulator == "qemu-aarch64" else {}
        return {"QEMU_LD_PREFIX": self.sysroot, **cpu,
                "QEMU_SET_ENV": f"LD_LIBRARY_PATH={self.sysroot}/lib"} if self.emulator else {}

    def install(self):
        """The prefix of its runtime, which the first test to ask builds."""
        if self is NATIVE:
            return STAGE
        need(self.compiler("gcc")[0], self.emulator or "sh")
        if (SOURCE / "config.status").exists():
            pytest.skip("cross builds need a source tree that is not itself configured")
        build = BUILD / "tests" / "cross" / (self.triplet or self.name)
        prefix = STAGE / (self.triplet or self.name)
        choice = f"--host={self.triplet}" if self.triplet else "CC=musl-gcc"
        build.mkdir(parents=True, exist_ok=True)
        with open(build / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (build / "Makefile").exists():
                quietly(build, SOURCE / "configure", choice, "--disable-reader", "--enable-werror",
                        f"--prefix={prefix}")
            if not (prefix / "bin" / "gmon-cc").exists():
                quietly(build, "make", "-j2", "install")
        return prefix


def quietly(directory, *command):
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True,
                            env={"PATH": os.environ["PATH"]})
    assert result.returncode == 0, result.stderr


NATIVE = Target("native")
FOREIGN = [
    Target("aarch64", "aarch64-linux-gnu", "qemu-aarch64", ("-mbranch-protection=standard",)),
    Target("arm", "arm-linux-gnueabihf", "qemu-arm", ("-marm",)),
    Target("thumb", "arm-linux-gnueabihf", "qemu-arm", ("-mthumb",)),
    Target("i386", "i686-linux-gnu", "qemu-i386"),
    # The same code on the CPU itself, for what QEMU gets wrong; see docs/cross.md.
    Target("ia32", "i686-linux-gnu", link_flags=(
        "-Wl,-I/usr/i686-linux-gnu/lib/ld-linux.so.2,-rpath,/usr/i686-linux-gnu/lib",)),
    Target("riscv64", "riscv64-linux-gnu", "qemu-riscv64"),
    Target("musl", is_musl=True),
]

MODES = ["-pie", "-no-pie", "-static", "-static-pie", "-flto"]
# These do not link without the flag either.
IMPOSSIBLE = [{"gold", "-static-pie"}, {"gcc", "lld", "-flto"}]
LINKS = [link for link in itertools.product(["gcc", "clang"], ["bfd", "gold", "lld"], MODES)
         if not any(combination <= set(link) for combination in IMPOSSIBLE)]
