# SPDX-License-Identifier: MIT
"""Checks the shape of the source: the direction of includes, cycles, the size of folders, and that
the runtime reaches the system only through libgmon/os/.

Usage: layers.py [TOP]
"""
import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The layers of each component, highest first.  A file may include its own folder and the rows
# below its own.  Folders on one row may not include each other.  A folder stands for its
# subfolders too, unless those are listed; "." is only the component's top.
LAYERS = {
    "libgmon": [
        ".",
        "count sample trace",
        "write",
        "record",
        "unwind",
        "base",
        "os",
        "arch",
        "include",
    ],
    "gprof-lite": [
        "cli",
        "output/html",
        "output/text output/export",
        "output",
        "analysis/page analysis/export",
        "analysis/tree analysis/compare analysis/source analysis/classic analysis/summary",
        "analysis/trace",
        "analysis/graph",
        "diagnostics",
        "load",
        "input query",
        "model",
        "symbols",
        "base",
    ],
    "gmon-run": [
        ".",
        "agent plan",
        "scan",
        "base",
    ],
    "common": [
        "settings",
        "names elf linux",
        "agent",
        "format",
        ".",
    ],
    "crt": ["."],
}

# The other components that each one may include.
USES: dict[str, set[str]] = {
    "libgmon": {"common"},
    "gprof-lite": {"common"},
    "gmon-run": {"common"},
    "common": set(),
    "crt": {"libgmon", "common"},
}

# The reader's files that may know how profiles lie on disk.  All others get the model.  The
# reasons for missing counts are words that every part shares, so that header is open to all.
KNOW_FORMATS = (
    "gprof-lite/input/",
    "gprof-lite/base/sniff.c",
    "gprof-lite/analysis/classic/sum_file.c",
    "gprof-lite/output/export/profile_file.c",
    "gprof-lite/output/export/record_sum.c",
)
FORMATS = Path("common/format")
OPEN_FORMATS = {FORMATS / "uncounted.h"}
PRIVATE_TO_INPUT = {Path("gprof-lite/input/record_chunks.h")}

# Outside its folders named "linux", the runtime may take from the system only these headers, of
# standard C, of the compiler and of its own, and nothing from such a folder but the aliases.
PORTABLE_HEADERS = set("""errno.h inttypes.h limits.h stdalign.h stdarg.h stdatomic.h stdbool.h
    stddef.h stdint.h stdio.h stdlib.h string.h cet.h gmon.h gmon_plugin.h mon.h""".split())
SYSTEM_ALIASES = "api_aliases.h"

MOST_FILES = 42
GENERATED = {"config.h"}
SOURCES = {".c", ".h", ".S", ".inc"}
UNTRACKED = {"_build", "autom4te.cache", "build-aux", "__pycache__"}
BUILD_PRODUCTS = (".o", ".lo", ".la", ".a", ".dirstamp", "~")


def folders(top: Path) -> Iterator[tuple[Path, list[str]]]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders
                               if name not in UNTRACKED and not name.startswith("."))
        yield Path(folder).relative_to(top), sorted(
            name for name in names if not name.endswith(BUILD_PRODUCTS))


def resolve(source: Path, name: str, sources: set[Path]) -> list[Path]:
    """The files that an include can mean: several where the build chooses a CPU or a system."""
    for root in source.parent, Path(source.parts[0]), Path():
        if root / name in sources:
            return [root / name]
    return sorted(path for path in sources if path.match(name))


def layer(path: Path) -> tuple[int, str] | None:
    """The row and the folder of LAYERS that a file belongs to."""
    rows = {folder: row for row, text in enumerate(LAYERS[path.parts[0]])
            for folder in text.split()}
    inside = Path(*path.parts[1:])
    for folder in map(str, inside.parents[:-1] or inside.parents):
        if folder in rows:
            return rows[folder], folder
    return None


def may_include(source: Path, target: Path) -> bool:
    if source.parts[0] != target.parts[0]:
        return target.parts[0] in USES[source.parts[0]]
    upper, lower = layer(source), layer(target)
    return not upper or not lower or upper == lower or upper[0] < lower[0]


def cycles(includes: dict[Path, list[Path]]) -> Iterator[str]:
    """Cycles between modules, where a module is the files that differ only in their suffix."""
    uses: dict[Path, set[Path]] = {}
    for source, targets in includes.items():
        module = source.with_suffix("")
        uses.setdefault(module, set()).update({path.with_suffix("") for path in targets} - {module})
    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            uses[cycle[0]].remove(cycle[1])
            yield "cycle of includes: " + " -> ".join(map(str, cycle))


def format_leaks(top: Path, includes: dict[Path, list[Path]]) -> Iterator[str]:
    """Files of the reader that include a file format, or use one of its structs."""
    headers = {path for path in includes if path.parent == FORMATS}
    closed = headers - OPEN_FORMATS | PRIVATE_TO_INPUT
    structs = {name for path in headers
               for name in re.findall(r"^struct \w+(?= {)", (top / path).read_text(), re.M)}
    for source, targets in includes.items():
        if source.parts[0] == "gprof-lite" and not str(source).startswith(KNOW_FORMATS):
            used = structs.intersection(re.findall(r"struct \w+", (top / source).read_text()))
            for leak in sorted(used | set(map(str, closed.intersection(targets)))):
                yield f"{source}: uses {leak}, which only input/ and that format's writer may know"


def system_faults(top: Path, includes: dict[Path, list[Path]]) -> Iterator[str]:
    """Where the portable part of the runtime reaches past os/, by itself or through common/."""
    for source in includes:
        if source.parts[0] != "libgmon" or "linux" in source.parts:
            continue
        reached = [source]
        for path in reached:
            reached += [target for target in includes[path]
                        if target.parts[0] == "common" and target not in reached]
            text = (top / path).read_text()
            names = set(re.findall(r"^#\s*include <([^>]+)>", text, re.M)) - PORTABLE_HEADERS
            names |= {str(target) for target in includes[path]
                      if "linux" in target.parts and target.name != SYSTEM_ALIASES}
            through = "" if path == source else f" through {path}"
            for name in sorted(names):
                yield f"{source}: includes {name}{through}; only os/ may lead to the system"


def faults(top: Path) -> Iterator[str]:
    sources = set()
    for folder, names in folders(top):
        if len(names) > MOST_FILES:
            yield f"{folder}: {len(names)} files; split it into folders of at most {MOST_FILES}"
        sources |= {folder / name for name in names}
    sources = {path for path in sources if path.parts[0] in LAYERS and path.suffix in SOURCES}

    includes: dict[Path, list[Path]] = {}
    for source in sorted(sources):
        if not layer(source):
            yield f"{source}: its folder is in no row of LAYERS, in {Path(__file__).name}"
        includes[source] = []
        text = (top / source).read_text()
        for name in re.findall(r'^#\s*include "([^"]+)"', text, re.M):
            targets = resolve(source, name, sources)
            if not targets and name not in GENERATED:
                yield f"{source}: includes {name}, which is not found"
            includes[source] += targets
        for target in includes[source]:
            if not may_include(source, target):
                yield f"{source}: includes {target}, which is not below it"
    yield from system_faults(top, includes)
    yield from cycles(includes)
    yield from format_leaks(top, includes)


def main() -> int:
    found = list(faults(Path(sys.argv[1] if sys.argv[1:] else ".")))
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
