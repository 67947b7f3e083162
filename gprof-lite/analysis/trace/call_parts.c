/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/call_parts.h"

enum { BUCKETS = 1 << 18 };

struct split_call {
	struct split_call *next;
	uint64_t number;
	struct joined_call sum;
	uint32_t process;
	uint16_t resumed_parts, last_part; /* both wrap, as in the trace */
	bool has_first, has_last;
};

_Static_assert((1 << CALL_PART_BITS) - 1 == UINT16_MAX, "the counts of parts must wrap together");

/* Returns the link to the call, which is NULL if there is no room for a new one. */
static struct split_call **find(struct call_parts *parts, uint64_t number, uint32_t process)
{
	if (!parts->buckets)
		parts->buckets = XCNEWVEC(struct split_call *, BUCKETS);

	struct split_call **link = &parts->buckets[(number + gmon_mix(process)) % BUCKETS];

	while (*link && ((*link)->number != number || (*link)->process != process))
		link = &(*link)->next;
	if (!*link && parts->count < MOST_SPLIT_CALLS) {
		*link = XCNEW(struct split_call);
		(*link)->number = number;
		(*link)->process = process;
		parts->count++;
	}
	return link;
}

bool call_parts_add(struct call_parts *parts, const struct step *step, size_t process,
		    struct joined_call *joined)
{
	if (step->ending == ENDING_NONE || step->ending == ENDING_UNKNOWN)
		return false;

	struct split_call **link = find(parts, step->part >> CALL_PART_BITS, (uint32_t)process);
	struct split_call *call = *link;

	if (!call) {
		parts->is_cut = true;
		return false;
	}
	call->sum.duration_ns += spent_ns(step->total);
	call->resumed_parts += step->is_resumed;
	if (!step->is_resumed) {
		call->has_first = true;
		call->sum.start_ns = step->start_ns;
	}
	if (step->ending != ENDING_SWITCH) {
		call->has_last = true;
		call->last_part = (uint16_t)step->part;
	}
	if (!call->has_first || !call->has_last || call->resumed_parts != call->last_part)
		return false;
	*joined = call->sum;
	*link = call->next;
	parts->count--;
	free(call);
	return true;
}

void call_parts_fini(struct call_parts *parts)
{
	for (size_t i = 0; parts->buckets && i < BUCKETS; i++)
		for (struct split_call *call = parts->buckets[i], *next; call; call = next) {
			next = call->next;
			free(call);
		}
	free(parts->buckets);
}
