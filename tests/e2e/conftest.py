# SPDX-License-Identifier: MIT
"""Run by "make check", which installs the product under tests/stage first."""
import os

import pytest

pytest.register_assert_rewrite("workspace", "report", "made_up", "views")

from workspace import Workspace  # noqa: E402


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="module")
def shared_work(tmp_path_factory):
    """For what a whole module builds once."""
    return Workspace(tmp_path_factory.mktemp("shared"))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    result = (yield).get_result()
    if result.skipped and os.environ.get("GMON_TEST_NO_SKIPS"):
        result.outcome = "failed"
