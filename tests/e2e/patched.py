# SPDX-License-Identifier: MIT
"""What the tests of gmon-run expect of the programs that it patches."""
import re

# The calls of nested_calls.c.
NESTED = {"main": 1, "outer": 3, "inner": 6}
# The functions of patch_shapes.S that cannot be patched, each with words from its reason.
SKIPPED = {"loops_at_start": "its own start", "has_data": "cannot be decoded",
           "starts_with_jrcxz": "cannot be moved", "too_short": "too short",
           "jumped_into": "jumped into", "far_from_padding": "too short",
           "precedes_constants": "too short", "adds_to_label": "its own start",
           "has_wide_table": "its own start", "has_start_in_table": "its own start",
           "loops_when_cold": "its own start", "loops_to_no_op": "its own start"}


def own(calls):
    """Without the functions of the compiler's startup files."""
    return {name: count for name, count in calls.items()
            if not re.match("(de)?register_tm_clones|frame_dummy|__do_global|_dl_relocate", name)}


def build_arrivals(work, *inner_flags):
    shared = ["patch_arrivals.c", "-shared", "-fPIC"]
    outer = [*shared, "-DOUTER", "-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-linner"]
    work.compile_plain(*shared, "-DINNER", *inner_flags, output="libinner.so")
    work.compile_plain(*outer, output="libouter.so")
    work.compile_plain(*outer, "-DREPLACEMENT", output="replacement.so")
    work.compile_plain("patch_arrivals.c")
