# SPDX-License-Identifier: MIT
"""Caps on what a run of the reader may take, so that a runaway fails and harms nothing."""
import os
import resource

IS_SANITIZED = "GMON_TEST_SANITIZED" in os.environ


def capped(megabytes, seconds=60):
    """Options for Workspace.run.  The time is CPU time."""
    def set_limits():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds * (5 if IS_SANITIZED else 1),) * 2)
        # Nothing may recurse on its input.
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 20,) * 2)
        # AddressSanitizer maps terabytes.
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
    return {"preexec_fn": set_limits}
