/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the groups of functions that call each other, by the path-based search for strongly
 * connected components, which here does not recurse.  A group is a set of functions known to reach
 * each other; its head is the one entered first.
 */
#include "analysis/graph/passes.h"

enum { FINISHED = -1 };

struct visit {
	/* 0 before the function is entered, then its rank in that order, and at last FINISHED. */
	int64_t mark;
	size_t next_callee;
	/* A group's members are a list from its head, in the order they joined. */
	struct node *next_member, *last_member;
};

struct search {
	struct graph *graph;
	struct visit *visits;
	ARRAY(struct node *) path; /* the calls being followed */
	ARRAY(struct node *) heads; /* of the groups along the path */
	int64_t entered;
	struct node **finished;
	size_t finished_count;
};

static struct visit *visit_of(const struct search *search, const struct node *node)
{
	return &search->visits[node - search->graph->functions.items];
}

static void enter(struct search *search, struct node *node)
{
	*visit_of(search, node) = (struct visit){ .mark = ++search->entered, .last_member = node };
	ARRAY_PUSH(search->path) = node;
	ARRAY_PUSH(search->heads) = node;
}

/* A call back to an open function joins all groups since then into one. */
static void merge_groups(struct search *search, int64_t mark)
{
	while (visit_of(search, ARRAY_LAST(search->heads))->mark > mark) {
		struct node *later = search->heads.items[--search->heads.length];
		struct visit *earlier = visit_of(search, ARRAY_LAST(search->heads));

		visit_of(search, earlier->last_member)->next_member = later;
		earlier->last_member = visit_of(search, later)->last_member;
	}
}

static void finish_group(struct search *search, struct node *head)
{
	search->heads.length--;
	for (struct node *member = head; member; member = visit_of(search, member)->next_member) {
		visit_of(search, member)->mark = FINISHED;
		search->finished[search->finished_count++] = member;
		if (member != head)
			visit_of(search, member)->last_member = NULL;
	}
}

static void search_from(struct search *search, struct node *root)
{
	enter(search, root);
	while (search->path.length) {
		struct node *node = ARRAY_LAST(search->path);
		struct visit *visit = visit_of(search, node);

		if (visit->next_callee == node->callees.length) {
			search->path.length--;
			if (ARRAY_LAST(search->heads) == node)
				finish_group(search, node);
			continue;
		}

		struct node *callee = node->callees.items[visit->next_callee++]->callee;
		int64_t mark = visit_of(search, callee)->mark;

		if (!mark)
			enter(search, callee);
		else if (mark != FINISHED)
			merge_groups(search, mark);
	}
}

/* After the search, only the head of a group has a last member. */
static bool heads_a_cycle(const struct search *search, const struct node *node)
{
	const struct visit *visit = visit_of(search, node);

	return visit->last_member && visit->next_member;
}

static void count_calls(struct node *cycle)
{
	FOR_EACH (item, cycle->members) {
		const struct node *member = *item;

		cycle->outside_calls += member->outside_calls;
		cycle->calls += member->outside_calls;
		cycle->shares += member->outside_calls;
		FOR_EACH (call, member->callers) {
			if (!(*call)->is_inner) {
				cycle->calls += (*call)->count;
				cycle->shares += (*call)->shares;
			} else if ((*call)->caller != member) {
				cycle->inner_calls += (*call)->count;
			}
		}
	}
}

static void add_cycles(const struct search *search)
{
	struct graph *graph = search->graph;
	struct node **storage = XNEWVEC(struct node *, graph->functions.length);

	graph->member_storage = storage;
	FOR_EACH (head, graph->functions) {
		if (!heads_a_cycle(search, head))
			continue;

		struct node cycle = {
			.members.items = storage,
			.cycle_number = (uint32_t)graph->cycles.length + 1,
		};

		for (struct node *member = head; member;
		     member = visit_of(search, member)->next_member)
			storage[cycle.members.length++] = member;
		storage += cycle.members.length;
		ARRAY_PUSH(graph->cycles) = cycle;
	}
	FOR_EACH (cycle, graph->cycles)
		FOR_EACH (member, cycle->members)
			(*member)->cycle = cycle;
	FOR_EACH (call, graph->calls)
		call->is_inner = node_or_its_cycle(call->caller) == node_or_its_cycle(call->callee);
	FOR_EACH (cycle, graph->cycles)
		count_calls(cycle);
}

struct node **cycles_find(struct graph *graph)
{
	struct search search = {
		.graph = graph,
		.visits = XCNEWVEC(struct visit, graph->functions.length),
		.finished = XNEWVEC(struct node *, graph->functions.length),
	};

	FOR_EACH (node, graph->functions)
		if (!visit_of(&search, node)->mark)
			search_from(&search, node);
	add_cycles(&search);
	free(search.visits);
	free(search.path.items);
	free(search.heads.items);
	return search.finished;
}
