/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "fixture.h"
#include "unit.h"

TEST(time_passes_up_by_share_of_calls)
{
	make_functions(3);
	add_calls(0, 2, 1);
	add_calls(1, 2, 3);
	add_calls(2, 2, 50);
	add_samples(2, 400);
	analyse();
	ck_assert_double_eq(node_named("f0")->cost.children, 100e6);
	ck_assert_double_eq(node_named("f1")->cost.children, 300e6);
	ck_assert_uint_eq(node_named("f2")->calls, 4);
	ck_assert_uint_eq(node_named("f2")->inner_calls, 50);
}

TEST(a_chain_of_a_million_calls_needs_no_recursion)
{
	enum { DEPTH = 1000000 };

	make_functions(DEPTH);
	for (uint32_t i = 1; i < DEPTH; i++)
		add_calls(i - 1, i, 1);
	add_samples(DEPTH - 1, 7);
	analyse();
	ck_assert_double_eq(node_named("f0")->cost.children, 7e6);
	ck_assert_uint_eq(graph.cycles.length, 0);
}

TEST(a_cycle_of_a_hundred_thousand_functions_is_one_cycle)
{
	enum { SIZE = 100000 };

	make_functions(SIZE + 1);
	add_calls(0, 1, 1);
	for (uint32_t i = 1; i <= SIZE; i++)
		add_calls(i, i % SIZE + 1, 2);
	add_samples(SIZE, 7);
	analyse();
	ck_assert_uint_eq(graph.cycles.length, 1);
	ck_assert_uint_eq(graph.cycles.items[0].members.length, SIZE);
	ck_assert_uint_eq(graph.cycles.items[0].inner_calls, 2UL * SIZE);
	ck_assert_double_eq(node_named("f0")->cost.children, 7e6);
}

enum { NODES = 24 };

static void close_paths(bool reaches[NODES][NODES])
{
	for (int via = 0; via < NODES; via++)
		for (int from = 0; from < NODES; from++)
			for (int to = 0; to < NODES; to++)
				reaches[from][to] |= reaches[from][via] && reaches[via][to];
}

REPEATED_TEST(cycles_are_who_reach_each_other_and_no_time_is_lost, 100)
{
	static bool reaches[NODES][NODES];
	double roots_ns = 0;

	make_functions(NODES);
	for (uint32_t i = 0; i < NODES; i++)
		add_samples(i, 1 + unit_random(50));
	for (uint32_t left = unit_random(3 * NODES); left; left--) {
		uint32_t caller = unit_random(NODES);
		uint32_t callee = unit_random(NODES);

		add_calls(caller, callee, 1 + unit_random(9));
		reaches[caller][callee] = true;
	}
	close_paths(reaches);
	analyse();

	struct node *nodes = graph.functions.items;

	for (int a = 0; a < NODES; a++)
		for (int b = 0; b < a; b++)
			ck_assert((reaches[a][b] && reaches[b][a]) ==
				  (nodes[a].cycle && nodes[a].cycle == nodes[b].cycle));
	FOR_EACH (node, graph.functions)
		if (!node->cycle && !node->calls)
			roots_ns += cost_total(node->cost);
	FOR_EACH (cycle, graph.cycles)
		if (!cycle->calls)
			roots_ns += cost_total(cycle->cost);
	ck_assert_double_eq_tol(roots_ns, graph.total, 1);
}
