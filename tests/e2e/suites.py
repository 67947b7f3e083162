# SPDX-License-Identifier: MIT
"""Which of the two suites a test is in.

A test is in the native suite, "./dev check", unless one of these puts it in the rest,
"./dev check --all":

- the mark needs(...), which names the commands or libraries that it needs beyond NATIVE_COMMANDS;
- a parameter that names a foreign target, Clang, lld or gold, which counts as that mark;
- the mark slow, for what takes seconds and only goes further than a native test does.
"""
import os
import re
import shutil
import subprocess
from functools import cache

import pytest

from targets import NATIVE

# What the native packages in ./dev install, and what any Debian system has.  The native suite has
# only these in its PATH, so that a test with a missing mark fails on every machine.
NATIVE_COMMANDS = """
    gcc g++ cc gcov make autoconf autom4te m4 pkg-config
    ar as gprof ld ld.bfd nm objcopy objdump ranlib readelf strip
    awk basename bash cat chmod cmp cp cut date diff dirname echo env expr find grep gzip head
    install ldd ln ls mkdir mktemp mv prlimit rm rmdir sed setpriv sh sleep sort stdbuf tail
    taskset touch tr true uname uniq wc yes""".split()


def slow(*values):
    """For one case of a test whose others are native."""
    return pytest.param(*values, marks=pytest.mark.slow)


def seeds(count, native=1):
    return [seed if seed < native else slow(seed) for seed in range(count)]


def use_only_native_commands(directory):
    for name in NATIVE_COMMANDS:
        if path := shutil.which(name):
            (directory / name).symlink_to(path)
    os.environ["PATH"] = str(directory)


def needs_of(item):
    """Without those of its target, which looks for its own compiler and emulator."""
    words = item.callspec.id if hasattr(item, "callspec") else ""
    return [*(name for mark in item.iter_markers("needs") for name in mark.args),
            *re.findall(r"\bclang(?:\+\+)?(?:-\d+\b)?", words),
            *(f"ld.{linker}" for linker in re.findall(r"\b(?:lld|gold)\b", words))]


def target_of(item):
    return item.callspec.params.get("platform", NATIVE) if hasattr(item, "callspec") else NATIVE


def suite_of(item):
    is_rest = needs_of(item) or target_of(item) is not NATIVE or item.get_closest_marker("slow")
    return "rest" if is_rest else "native"


@cache
def is_installed(name):
    """The name is a command, an absolute path, or a library such as libgmp.so."""
    if ".so" in name:
        name = subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
    return os.path.exists(name) if os.path.isabs(name) else bool(shutil.which(name))
