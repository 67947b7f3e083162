/* SPDX-License-Identifier: MIT */
#include "trace/stacks/suspended_stacks.h"

#include <stdatomic.h>

#include "os/arena.h"
#include "os/process.h"

enum { BUCKETS = 1 << 16, MOST_STACKS = 1 << 22, FIRST_CAPACITY = 4 };

_Atomic bool gmon_has_parked;

/* Untouched pages cost nothing. */
static struct gmon_parked *_Atomic buckets[BUCKETS];
static _Atomic uint32_t stack_count;

GMON_HOOK_PATH static struct gmon_parked *find(uintptr_t base, bool may_add)
{
	/* The bases of stacks differ mostly in their upper bits. */
	struct gmon_parked *_Atomic *bucket = &buckets[(uint32_t)(base / 16) * 0x9e3779b1U >> 16];
	struct gmon_parked *first = *bucket, *added = NULL;

	do {
		for (struct gmon_parked *parked = first; parked; parked = parked->next)
			if (parked->base == base)
				return parked;
		if (!added && may_add && stack_count < MOST_STACKS)
			added = gmon_arena_new(sizeof(*added));
		if (!added)
			return NULL;
		added->base = base;
		added->next = first;
	} while (!atomic_compare_exchange_strong(bucket, &first, added));
	stack_count++;
	return added;
}

GMON_HOOK_PATH static struct gmon_parked *visit(const struct gmon_lane_stack *stack,
						const struct gmon_lane *lane)
{
	bool is_coroutine = stack->kind == GMON_STACK_COROUTINE;

	if (stack->kind == GMON_STACK_THREAD || (!is_coroutine && !gmon_has_parked))
		return NULL;

	struct gmon_parked *parked = find(stack->base, stack->kind != GMON_STACK_SIGNAL);

	/* Unlike the lane itself, its buffer stays the same for as long as the thread lives. */
	if (parked)
		atomic_store_explicit(&parked->runner, lane->block, memory_order_relaxed);
	return parked;
}

GMON_HOOK_PATH void gmon_parking_visit(const struct gmon_lane_stack *stack,
				       const struct gmon_lane *lane)
{
	visit(stack, lane);
}

/* The functions have other numbers in the record of a forked child. */
GMON_HOOK_PATH static void renew_sites(struct gmon_parked *parked)
{
	for (uint32_t i = 0; i < parked->count; i++) {
		const struct gmon_site *old = parked->frames[i].site;

		parked->frames[i].site = gmon_site_at(old->address, old->kind, old->function);
		if (!parked->frames[i].site)
			parked->count = i;
	}
	parked->pid = gmon_process_id();
}

GMON_HOOK_PATH struct gmon_parked *gmon_parking_take(const struct gmon_lane_stack *stack,
						     const struct gmon_lane *lane)
{
	struct gmon_parked *parked = visit(stack, lane);

	if (!parked || atomic_exchange(&parked->is_held, true))
		return NULL;
	if (parked->pid != gmon_process_id())
		renew_sites(parked);
	if (parked->count)
		return parked;
	gmon_parking_release(parked);
	return NULL;
}

GMON_HOOK_PATH void gmon_parking_release(struct gmon_parked *parked)
{
	atomic_store_explicit(&parked->is_held, false, memory_order_release);
}

GMON_HOOK_PATH static bool make_room(struct gmon_parked *parked, uint32_t count)
{
	if (count <= parked->capacity)
		return true;

	uint32_t capacity = FIRST_CAPACITY;

	while (capacity < count)
		capacity *= 2;

	struct gmon_frame *frames = gmon_arena_new(capacity * sizeof(*frames));

	if (frames) {
		parked->frames = frames;
		parked->capacity = capacity;
	}
	return frames;
}

GMON_HOOK_PATH bool gmon_parking_keep(const struct gmon_lane_stack *stack,
				      const struct gmon_lane *lane)
{
	struct gmon_parked *parked = find(stack->base, true);
	const void *runner = parked ? parked->runner : NULL;
	uint32_t count = lane->depth - stack->first;

	if (!gmon_has_parked)
		gmon_has_parked = true;
	if (!parked || (runner && runner != lane->block) || atomic_exchange(&parked->is_held, true))
		return false;

	bool has_room = make_room(parked, count);

	parked->count = has_room ? count : 0;
	parked->pid = gmon_process_id();
	gmon_copy_words(parked->frames, lane->frames + stack->first,
			parked->count * sizeof(*parked->frames));
	gmon_parking_release(parked);
	return has_room;
}
