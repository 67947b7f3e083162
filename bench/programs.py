# SPDX-License-Identifier: MIT
"""The workloads, and the ways to build them."""
from pathlib import Path

from harness import BENCH, Harness

WORKLOADS = BENCH / "workloads"
DUKTAPE = Path("/usr/share/duktape")
SCRIPT = (WORKLOADS / "mixed.js").read_text()

SOURCES: dict[str, tuple[str, list[str | Path]]] = {
    "empty": ("gcc", [WORKLOADS / "empty.c"]),
    "tiny": ("gcc", [WORKLOADS / "tiny_calls.c"]),
    "duktape": ("gcc", [f"-I{DUKTAPE}", DUKTAPE / "duktape.c", WORKLOADS / "duktape_main.c",
                        "-lm"]),
    "json": ("g++", [WORKLOADS / "json_calls.cpp"]),
}
# The words before and after the compiler's name.
KINDS: dict[str, tuple[list[str], list[str | Path]]] = {
    "plain": ([], []),
    "floor": ([], ["-Wp,-p", "-mfentry", WORKLOADS / "empty_hook.S"]),
    "glibc": ([], ["-pg"]),
    "ours": (["gmon-cc"], []),
    "traced": (["gmon-cc", "--trace"], ["-g"]),
}
built: set[str] = set()


def build(harness: Harness, workload: str, kind: str) -> str:
    """The program's path.  Each is built once in a run."""
    path = f"./{workload}-{kind}"
    if path not in built:
        (compiler, sources), (wrapper, flags) = SOURCES[workload], KINDS[kind]
        harness.run([*wrapper, compiler, "-O2", *flags, *sources, "-o", path])
        built.add(path)
    return path
