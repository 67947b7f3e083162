/* SPDX-License-Identifier: MIT */
#include "record/chunks.h"
#include "sample/stack_tree.h"
#include "sample/timeline.h"
#include "unit.h"

enum { FUNCTIONS = 12, DEPTH = 60 };

static struct gmon_stack stack;

/* Of each frame in a stack, the frame that called its outermost occurrence. */
struct callers {
	uint64_t of[FUNCTIONS];
};

static void fill_stack(struct callers *callers)
{
	*callers = (struct callers){ { 0 } };
	stack.depth = 2 + unit_random(DEPTH);
	stack.is_cut = false;
	for (size_t i = 0; i < stack.depth; i++)
		stack.frames[i] = gmon_pin(1, unit_random(FUNCTIONS));
	for (size_t i = 0; i < stack.depth; i++)
		callers->of[gmon_pinned_offset(stack.frames[i])] = i + 1 < stack.depth ?
									   stack.frames[i + 1] :
									   1;
}

/* Fails if the stack was cut. */
static bool read_callers(uint32_t number, struct callers *callers)
{
	*callers = (struct callers){ { 0 } };
	for (const struct gmon_node *node = gmon_stack_tree_node(number), *parent; node->parent;
	     node = parent) {
		parent = gmon_stack_tree_node((uint32_t)node->parent);
		if (node->address == GMON_MARK_CUT)
			return false;
		if (node->address != GMON_MARK_FOLDED)
			callers->of[gmon_pinned_offset(node->address)] = parent->address;
	}
	return true;
}

TEST(a_full_tree_shortens_stacks_but_keeps_all_periods)
{
	uint32_t root = gmon_stack_tree_add_root(1), count = 0;
	uint64_t periods = 0, cut = 0, folded = 0;
	const struct gmon_node *node;

	for (int i = 0; i < 100000; i++) {
		struct callers expected, found;

		fill_stack(&expected);

		uint64_t leaf = stack.frames[0];
		uint32_t number = gmon_stack_tree_add(root, &stack, 3);

		if (gmon_stack_tree_node(number)->address != leaf)
			ck_abort_msg("stack %d has another innermost frame", i);
		if (!read_callers(number, &found))
			cut++;
		else if (memcmp(&expected, &found, sizeof(found)) != 0)
			ck_abort_msg("stack %d has other callers", i);
	}
	while ((node = gmon_stack_tree_node(count + 1))) {
		periods += node->periods;
		folded += node->address == GMON_MARK_FOLDED;
		count++;
	}
	ck_assert_uint_eq(periods, 300000);
	ck_assert_uint_gt(folded, 0);
	ck_assert_uint_gt(cut, 0);
	ck_assert_uint_le(count, (1 << 20) + FUNCTIONS + 1);
}

static uint64_t entries[GMON_MOST_TIMES + 2048];
static size_t entry_count;

static void collect(void *content, size_t size, void *unused)
{
	(void)unused;
	ck_assert_uint_le(entry_count * sizeof(*entries) + size, sizeof(entries));
	memcpy(entries + entry_count, content, size);
	entry_count += size / sizeof(*entries);
}

REPEATED_TEST(times_are_thinned_evenly_in_bounded_room, 4)
{
	uint64_t total = 1000 + (uint64_t)_i * _i * 700000;

	for (uint64_t period = 0; period < total; period += 4)
		gmon_timeline_add(period, 4, 1, period * GMON_TIME_UNIT_NS, false);
	gmon_chunks_visit(GMON_CHUNK_TIMES, collect, NULL);

	uint64_t stride = gmon_time_stride(total - 1);

	ck_assert(stride == 1 || total / stride >= GMON_MOST_TIMES / 2);
	for (uint64_t period = 0; period < total; period += stride)
		if (entries[period % GMON_MOST_TIMES] >> GMON_NODE_BITS != period - period % 4)
			ck_abort_msg("period %lu is missing", period);
}
