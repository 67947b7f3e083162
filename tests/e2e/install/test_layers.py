# SPDX-License-Identifier: MIT
"""The lint of the source's layers finds each kind of fault."""
import sys

import pytest

from workspace import SOURCE

SOUND = {"gprof-lite/cli/main.c": '#include "model/a.h"', "gprof-lite/model/a.h": "",
         "gprof-lite/model/b.h": '#include "model/a.h"', "common/format/record.h": "",
         "libgmon/count/counter.h": "", "libgmon/os/linux/clock.c": "#include <unistd.h>"}
FAULTS = {
    "upwards": ("gprof-lite/base/x.c", '#include "model/a.h"', "which is not below it"),
    "sideways": ("libgmon/sample/x.c", '#include "count/counter.h"', "which is not below it"),
    "component": ("common/x.c", '#include "libgmon/count/counter.h"', "which is not below it"),
    "cycle": ("gprof-lite/model/a.c", '#include "model/b.h"', "cycle of includes"),
    "new folder": ("libgmon/heap/x.c", "", "in no row of LAYERS"),
    "format": ("gprof-lite/model/x.c", '#include "common/format/record.h"', "format/record.h"),
    "system": ("libgmon/count/x.c", "#include <unistd.h>", "unistd.h"),
}


def lint(work, files, status):
    for name, text in {**SOUND, **files}.items():
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(text + "\n")
    return work.run(sys.executable, SOURCE / "tests/layers.py", status=status).stdout.splitlines()


def test_a_sound_tree_passes(work):
    assert lint(work, {}, 0) == []


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault_is_named(work, kind):
    name, text, complaint = FAULTS[kind]
    line, = lint(work, {name: text}, 1)
    assert name.removesuffix(".c") in line and complaint in line


def test_a_crowded_folder_is_named(work):
    line, = lint(work, {f"docs/{number}.md": "" for number in range(43)}, 1)
    assert line.startswith("docs: 43 files")
