# SPDX-License-Identifier: MIT
"""Run by "make check", which installs the product under tests/stage first."""
import os
import signal

import pytest

pytest.register_assert_rewrite("workspace", "report", "made_up", "views")

from targets import FOREIGN, NATIVE  # noqa: E402
from workspace import Workspace  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "portable(*but): runs on all targets but those named")
    config.addinivalue_line("markers", "targets(*names): runs on those, or on all foreign ones")
    # A shell starts its background jobs with these ignored, and programs would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)


def pytest_generate_tests(metafunc):
    portable, only = map(metafunc.definition.get_closest_marker, ("portable", "targets"))
    if os.environ.get("ALLT"):
        chosen = [each for each in FOREIGN if each.name in os.environ["ALLT"].split()]
    elif portable:
        chosen = [NATIVE] + [each for each in FOREIGN if each.name not in portable.args]
    elif only:
        chosen = [each for each in FOREIGN if each.name in only.args or not only.args]
    else:
        return
    metafunc.parametrize("target", chosen, ids=lambda each: each.name, indirect=True,
                         scope="module")


@pytest.fixture(scope="module")
def target(request):
    return getattr(request, "param", NATIVE)


@pytest.fixture
def work(tmp_path, target):
    return Workspace(tmp_path, target=target)


@pytest.fixture(scope="module")
def shared_work(tmp_path_factory, target):
    """For what a whole module builds once."""
    return Workspace(tmp_path_factory.mktemp("shared"), target=target)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    result = (yield).get_result()
    if result.skipped and os.environ.get("GMON_TEST_NO_SKIPS"):
        result.outcome = "failed"
