/* SPDX-License-Identifier: MIT */
#include "sample/stack_tree.h"

#include <stdatomic.h>

#include "record/chunk_list.h"
#include "record/process_record.h"

enum {
	/* Recursion makes nearly every stack a new one, so beyond this many nodes it is folded. */
	MOST_NODES_UNFOLDED = 1 << 18,
	/* Beyond this many, a new stack keeps only its innermost frame, of which there are few. */
	MOST_NODES_UNCUT = 1 << 20,
};

/*
 * The runtime's word in a node holds three links.  A node's children are a
 * search tree, in which each bit of an address's hash chooses a side.
 */
enum link { LINK_LEFT, LINK_RIGHT, LINK_CHILDREN };

static char *_Atomic pieces[GMON_PIECES_FOR(GMON_MOST_NODES, struct gmon_node)];
static struct gmon_chunk_list nodes = { GMON_CHUNK_NODES, sizeof(struct gmon_node), pieces, 0 };
static _Atomic uint32_t node_count;

struct gmon_node *gmon_stack_tree_node(uint32_t number)
{
	return number && number <= node_count ? gmon_chunk_list_peek(&nodes, number - 1) : NULL;
}

static uint32_t add_node(uint32_t parent, uint64_t address, uint32_t limit)
{
	uint32_t count = node_count;
	struct gmon_node *node;

	do {
		node = count < limit ? gmon_chunk_list_item(&nodes, count) : NULL;
		if (!node)
			return 0;
	} while (!atomic_compare_exchange_weak(&node_count, &count, count + 1));
	node->parent = parent;
	__atomic_store_n(&node->address, address, __ATOMIC_RELEASE);
	return count + 1;
}

uint32_t gmon_stack_tree_add_root(uint64_t thread)
{
	return add_node(0, thread, GMON_MOST_NODES);
}

static uint32_t find_child(uint32_t parent, uint64_t address, uint32_t limit)
{
	struct gmon_node *node = gmon_stack_tree_node(parent);
	unsigned link = LINK_CHILDREN;

	for (uint64_t sides = gmon_mix(address); node; sides >>= 1) {
		unsigned shift = link * GMON_NODE_BITS;
		uint32_t number = node->runtime_word >> shift & GMON_MOST_NODES;

		if (!number) {
			number = add_node(parent, address, limit);
			node->runtime_word |= (uint64_t)number << shift;
			return number;
		}
		node = gmon_stack_tree_node(number);
		if (node && node->address == address)
			return number;
		link = sides & 1 ? LINK_RIGHT : LINK_LEFT;
	}
	return 0;
}

static bool has_frame(const uint64_t *frames, size_t count, uint64_t frame)
{
	while (count--)
		if (frames[count] == frame)
			return true;
	return false;
}

/*
 * Folds recursion: keeps the outermost of equal frames, and the caller of each frame that is kept.
 * That is all that times by function and by caller depend on.
 */
static void fold(struct gmon_stack *stack)
{
	uint64_t *frames = stack->frames, *end = frames + stack->depth, *kept = end, caller = 0;
	size_t repeats = 0;

	for (size_t i = stack->depth; i-- > 0;) {
		uint64_t frame = frames[i];

		if (i && has_frame(kept, (size_t)(end - kept), frame)) {
			caller = frame;
			repeats++;
			continue;
		}
		if (repeats > 1)
			*--kept = GMON_MARK_FOLDED;
		if (repeats)
			*--kept = caller;
		*--kept = frame;
		repeats = 0;
	}
	for (stack->depth = 0; kept < end; kept++)
		frames[stack->depth++] = *kept;
}

uint32_t gmon_stack_tree_add(uint32_t root, struct gmon_stack *stack, uint64_t periods)
{
	if (node_count > MOST_NODES_UNFOLDED)
		fold(stack);

	uint32_t number = stack->is_cut ? find_child(root, GMON_MARK_CUT, GMON_MOST_NODES) : root;

	for (size_t i = stack->depth; i-- > 0;)
		number = find_child(number, stack->frames[i],
				    stack->depth > 1 ? MOST_NODES_UNCUT : GMON_MOST_NODES);
	if (!number)
		number = find_child(find_child(root, GMON_MARK_CUT, GMON_MOST_NODES),
				    stack->frames[0], GMON_MOST_NODES);

	struct gmon_node *node = gmon_stack_tree_node(number);

	if (node)
		GMON_ADD(node->periods, periods);
	return number;
}

void gmon_stack_tree_drop(void)
{
	struct gmon_node *node;

	for (uint32_t number = 1; (node = gmon_stack_tree_node(number)); number++)
		node->periods = 0;
}

void gmon_stack_tree_forget(void)
{
	node_count = 0;
	nodes.piece_count = 0;
}
