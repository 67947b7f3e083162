/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Passes the verdicts of symspecs down the call graph, from callers to callees.  They decide which
 * functions get an entry, and give each a weight: the share of its cost that counts.
 */
#include "analysis/graph/passes.h"

/* What a function, or a cycle, has from its callers. */
struct heritage {
	bool is_selected;
	double weight;
	unsigned cut_topics; /* in which it is reached only through what -e or -E names */
};

struct pass {
	const struct graph *graph;
	const struct filter *filter;
	unsigned *cut_topics; /* for each function */
};

static unsigned *cut_topics_of(const struct pass *pass, const struct node *node)
{
	return &pass->cut_topics[node - pass->graph->functions.items];
}

static struct heritage inherit(const struct pass *pass, struct node *group)
{
	struct node_list members = group->symbol ? (struct node_list){ &group, 1 } : group->members;
	unsigned included = pass->filter->included_topics;
	struct heritage heritage = { .cut_topics = group->outside_calls ? 0 : ~0U };
	double weighted_calls = included & TOPIC_WEIGHTS ? 0 : (double)group->outside_calls;
	bool has_callers = false;

	heritage.is_selected = group->outside_calls && !(included & TOPIC_ENTRIES);
	FOR_EACH (member, members)
		FOR_EACH (call, (*member)->callers) {
			const struct node *caller = (*call)->caller;

			if ((*call)->is_inner)
				continue;
			has_callers = true;
			heritage.is_selected |= caller->is_selected;
			heritage.cut_topics &= *cut_topics_of(pass, caller);
			weighted_calls += caller->weight * (double)(*call)->shares;
		}
	if (!has_callers)
		heritage.cut_topics = 0;
	if (group->shares)
		heritage.weight = weighted_calls / (double)group->shares;
	return heritage;
}

static bool is_entered_from_outside(const struct pass *pass, const struct node *member,
				    enum topic topic)
{
	FOR_EACH (call, member->callers)
		if (!(*call)->is_inner && !(*cut_topics_of(pass, (*call)->caller) & topic))
			return true;
	return member->outside_calls;
}

static void reach(const struct pass *pass, struct node *member, enum topic topic,
		  struct node_list *pending)
{
	if (!(*cut_topics_of(pass, member) & topic) ||
	    filter_judge(pass->filter, topic, member->location.symbol) ==
		    VERDICT_EXCLUDED_WITH_DESCENDANTS)
		return;
	*cut_topics_of(pass, member) &= ~(unsigned)topic;
	pending->items[pending->length++] = member;
}

/* Within a cycle, cuts off the members that are reached only through one that is cut off. */
static void cut_inside(const struct pass *pass, const struct node *cycle, enum topic topic)
{
	if (!cycle->calls || !(pass->filter->topics & topic))
		return;

	AUTO(pointer) struct node **room = XNEWVEC(struct node *, cycle->members.length);
	struct node_list pending = { room, 0 };

	FOR_EACH (member, cycle->members)
		*cut_topics_of(pass, *member) |= topic;
	FOR_EACH (member, cycle->members)
		if (is_entered_from_outside(pass, *member, topic))
			reach(pass, *member, topic, &pending);
	while (pending.length) {
		const struct node *member = pending.items[--pending.length];

		FOR_EACH (call, member->callees)
			if ((*call)->is_inner)
				reach(pass, (*call)->callee, topic, &pending);
	}
}

/* Applies a topic's symspecs to what the node inherits: 0 or 1 for an entry, or a weight. */
static double decide(const struct pass *pass, const struct node *node, enum topic topic,
		     double inherited, unsigned inherited_cuts)
{
	enum verdict verdict = filter_judge(pass->filter, topic, node->location.symbol);
	bool is_cut = verdict == VERDICT_EXCLUDED_WITH_DESCENDANTS ||
		      (verdict != VERDICT_INCLUDED && (inherited_cuts & topic));

	if (is_cut)
		*cut_topics_of(pass, node) |= topic;
	if (is_cut || verdict == VERDICT_EXCLUDED)
		return 0;
	return inherited > 0 || verdict == VERDICT_NOT_INCLUDED ? inherited : 1;
}

void filtering_apply(struct graph *graph, struct node *const *callees_first)
{
	AUTO(pointer) unsigned *cut_topics = XCNEWVEC(unsigned, graph->functions.length);
	struct pass pass = { graph, graph->costs->selection.filter, cut_topics };
	struct heritage heritage = { 0 };
	struct node *group = NULL;

	for (size_t i = graph->functions.length; i-- > 0;) {
		struct node *node = callees_first[i];

		if (node_or_its_cycle(node) != group) {
			group = node_or_its_cycle(node);
			heritage = inherit(&pass, group);
			group->is_selected = heritage.is_selected;
			group->weight = heritage.weight;
			if (node->cycle) {
				cut_inside(&pass, group, TOPIC_ENTRIES);
				cut_inside(&pass, group, TOPIC_WEIGHTS);
			}
		}

		unsigned cuts = heritage.cut_topics | *cut_topics_of(&pass, node);

		*cut_topics_of(&pass, node) = 0;
		node->is_selected = decide(&pass, node, TOPIC_ENTRIES, heritage.is_selected, cuts) >
				    0;
		node->weight = decide(&pass, node, TOPIC_WEIGHTS, heritage.weight, cuts);
	}
}
