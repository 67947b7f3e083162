/* SPDX-License-Identifier: MIT */
#include "trace/stacks/suspended_stacks.h"

#include <stdatomic.h>

#include "os/arena.h"
#include "os/process.h"
#include "trace/sites/site_table.h"

enum { BUCKETS = 1 << 16, MOST_STACKS = 1 << 22, FIRST_CAPACITY = 4 };

_Atomic bool gmon_has_suspended_stacks;

/* Untouched pages cost nothing. */
static struct gmon_suspended_stack *_Atomic buckets[BUCKETS];
static _Atomic uint32_t stack_count;

GMON_HOOK_PATH static struct gmon_suspended_stack *find(uintptr_t base, bool may_add)
{
	/* The bases of stacks differ mostly in their upper bits. */
	uint32_t hash = (uint32_t)(base / 16) * 0x9e3779b1U >> 16;
	struct gmon_suspended_stack *first = buckets[hash], *added = NULL;

	do {
		for (struct gmon_suspended_stack *stack = first; stack; stack = stack->next)
			if (stack->base == base)
				return stack;
		if (!added && may_add && stack_count < MOST_STACKS)
			added = gmon_arena_new(sizeof(*added));
		if (!added)
			return NULL;
		added->base = base;
		added->next = first;
	} while (!atomic_compare_exchange_strong(&buckets[hash], &first, added));
	stack_count++;
	return added;
}

GMON_HOOK_PATH struct gmon_suspended_stack *
gmon_suspended_stack_visit(const struct gmon_stack_id *id, const void *runner)
{
	if (id->kind == GMON_STACK_THREAD ||
	    (id->kind != GMON_STACK_COROUTINE && !gmon_has_suspended_stacks))
		return NULL;

	struct gmon_suspended_stack *stack = find(id->base, id->kind != GMON_STACK_SIGNAL);

	if (stack)
		atomic_store_explicit(&stack->runner, runner, memory_order_relaxed);
	return stack;
}

/* The functions have other numbers in the record of a forked child. */
GMON_HOOK_PATH static void renew_sites(struct gmon_suspended_stack *stack)
{
	for (uint32_t i = 0; i < stack->count; i++) {
		const struct gmon_site *old = stack->calls[i].site;

		stack->calls[i].site = gmon_site_at(old->address, old->kind, old->function);
		if (!stack->calls[i].site)
			stack->count = i;
	}
	stack->pid = gmon_process_id();
}

GMON_HOOK_PATH struct gmon_suspended_stack *
gmon_suspended_stack_take(const struct gmon_stack_id *id, const void *runner)
{
	struct gmon_suspended_stack *stack = gmon_suspended_stack_visit(id, runner);

	if (!stack || atomic_exchange(&stack->is_held, true))
		return NULL;
	if (stack->pid != gmon_process_id())
		renew_sites(stack);
	if (stack->count)
		return stack;
	gmon_suspended_stack_release(stack);
	return NULL;
}

GMON_HOOK_PATH void gmon_suspended_stack_release(struct gmon_suspended_stack *stack)
{
	atomic_store_explicit(&stack->is_held, false, memory_order_release);
}

GMON_HOOK_PATH static bool make_room(struct gmon_suspended_stack *stack, uint32_t count)
{
	if (count <= stack->capacity)
		return true;

	uint32_t capacity = FIRST_CAPACITY;

	while (capacity < count)
		capacity *= 2;

	struct gmon_open_call *calls = gmon_arena_new(capacity * sizeof(*calls));

	if (calls) {
		stack->calls = calls;
		stack->capacity = capacity;
	}
	return calls;
}

GMON_HOOK_PATH bool gmon_suspended_stack_save(const struct gmon_stack_id *id, const void *runner,
					      const struct gmon_open_call *calls, uint32_t count)
{
	struct gmon_suspended_stack *stack = find(id->base, true);
	const void *last_runner = stack ? stack->runner : NULL;

	/* All threads read the flag often, so its cache line is written only once. */
	if (!gmon_has_suspended_stacks)
		gmon_has_suspended_stacks = true;
	if (!stack || (last_runner && last_runner != runner) ||
	    atomic_exchange(&stack->is_held, true))
		return false;

	bool has_room = make_room(stack, count);

	stack->count = has_room ? count : 0;
	stack->pid = gmon_process_id();
	gmon_copy_words(stack->calls, calls, stack->count * sizeof(*calls));
	gmon_suspended_stack_release(stack);
	return has_room;
}
