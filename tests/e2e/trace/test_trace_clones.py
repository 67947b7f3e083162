# SPDX-License-Identifier: MIT
"""Tasks that have their creator's thread-local storage do the traced program no harm."""
import pytest

import views

ROUNDS = 20_000
NOTE = "a task made by clone shared a thread's local storage"


@pytest.fixture(scope="module")
def program(shared_work):
    shared_work.compile_traced("cloned.c")
    return shared_work / "prog"


@pytest.mark.parametrize("kind", ["process", "thread"])
def test_a_task_that_runs_beside_its_creator_stops_that_trace(work, program, kind):
    for _ in range(30):
        assert work.run(program, kind).stdout == f"{3 * ROUNDS}\n"
    result = work.view("stats", program)
    assert NOTE in result.stderr
    assert ROUNDS <= views.stats(result.stdout)["leaf"].calls <= 2 * ROUNDS


@pytest.mark.parametrize("kind", ["vfork", "fork"])
def test_a_child_of_vfork_or_fork_does_not(work, program, kind):
    assert work.run(program, kind).stdout == f"{3 * ROUNDS}\n"
    result = work.view("stats", program)
    assert NOTE not in result.stderr
    assert views.stats(result.stdout)["leaf"].calls >= 2 * ROUNDS
