# SPDX-License-Identifier: MIT
"""Run by "make check", which installs the product under tests/stage first."""
import os
import signal

import pytest

pytest.register_assert_rewrite("workspace", "report", "made_up", "views")

import suites  # noqa: E402
from targets import FOREIGN, NATIVE  # noqa: E402
from workspace import Workspace  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--suite", choices=["native", "rest"], help="only that one; see suites.py")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*names): beyond the native packages; see suites.py")
    config.addinivalue_line("markers", "slow: not in the native suite")
    config.addinivalue_line("markers", "portable(*but): runs on all targets, but see is_left_out")
    config.addinivalue_line("markers", "targets(*names): runs on those, or on all foreign ones")
    # Some systems set this for everybody, and no test may use the network.
    os.environ.pop("DEBUGINFOD_URLS", None)
    # Background jobs and nohup start with these ignored, and programs would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_generate_tests(metafunc):
    portable, only = map(metafunc.definition.get_closest_marker, ("portable", "targets"))
    if portable:
        chosen = [NATIVE, *FOREIGN]
    elif only:
        chosen = [each for each in FOREIGN if each.name in only.args or not only.args]
    else:
        return
    metafunc.parametrize("platform", chosen, ids=lambda each: each.name, indirect=True,
                         scope="module")


def is_left_out(item):
    """A foreign case is, if its id has all the words of one argument of its mark."""
    if suites.target_of(item) is NATIVE:
        return False
    mark = item.get_closest_marker("portable")
    # Debian has only a C compiler for musl.
    rules = ["musl clang", "musl g++", *(mark.args if mark else ())]
    return any(all(word in item.callspec.id for word in rule.split()) for rule in rules)


def pytest_collection_modifyitems(config, items):
    suite = config.getoption("suite")
    items[:] = [item for item in items
                if not is_left_out(item) and suite in (None, suites.suite_of(item))]


def pytest_runtest_setup(item):
    for name in suites.needs_of(item):
        if not suites.is_installed(name):
            pytest.skip(f'{name} is not installed; "./dev check --all" installs it')


@pytest.fixture(scope="session", autouse=True)
def commands(pytestconfig, tmp_path_factory):
    if pytestconfig.getoption("suite") == "native":
        suites.use_only_native_commands(tmp_path_factory.mktemp("commands"))


@pytest.fixture(scope="module")
def platform(request):
    return getattr(request, "param", NATIVE)


@pytest.fixture
def work(tmp_path, platform):
    return Workspace(tmp_path, target=platform)


@pytest.fixture(scope="module")
def shared_work(tmp_path_factory, platform):
    """For what a whole module builds once."""
    return Workspace(tmp_path_factory.mktemp("shared"), target=platform)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    result = (yield).get_result()
    if result.skipped and os.environ.get("GMON_TEST_NO_SKIPS"):
        result.outcome = "failed"
