/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A tree of call stacks.  Each frame points to the frame that called it, so the number of one
 * frame stands for the whole stack that ends there.
 */
#ifndef MODEL_STACK_TREE_H
#define MODEL_STACK_TREE_H

#include <stdint.h>

#include "base/counter.h"

/* The empty stack, which is the parent of every outermost frame. */
enum { FRAME_TOP = 0 };

/* A function, as it was called from one place in one chain of callers. */
struct frame {
	uint32_t parent;
	uint32_t function; /* in a profile and in the costs of a query, the id of a symbol */
	uint64_t site; /* the return address in the parent, or 0 if that is not known */
	bool is_cut; /* the stack goes on beyond this frame, but was not recorded */
	bool is_from_bin; /* it is from a histogram, which knows no callers at all */
};

/* Item 0 is FRAME_TOP, and every other frame comes after its parent. */
struct stack_tree {
	struct frame *items;
	size_t length, capacity;
	struct counter index;
};

void stack_tree_init(struct stack_tree *tree);
void stack_tree_fini(struct stack_tree *tree);

/* Returns the number of the frame that equals this one, which is added if it is new. */
uint32_t stack_tree_add(struct stack_tree *tree, struct frame frame);

bool stack_tree_has(const struct stack_tree *tree, struct frame frame);

/* Adds the frame without looking for an equal one.  A tree is built in only one of the two ways. */
static inline uint32_t stack_tree_append(struct stack_tree *tree, struct frame frame)
{
	ARRAY_PUSH(*tree) = frame;
	return (uint32_t)tree->length - 1;
}

#endif
