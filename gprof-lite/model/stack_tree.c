/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "model/stack_tree.h"

void stack_tree_init(struct stack_tree *tree)
{
	*tree = (struct stack_tree){ 0 };
	stack_tree_append(tree, (struct frame){ 0 });
}

void stack_tree_fini(struct stack_tree *tree)
{
	free(tree->items);
	counter_fini(&tree->index);
}

static struct counter_key key_of(struct frame frame)
{
	return (struct counter_key){ (uint64_t)frame.function << 32 | frame.parent, frame.site,
				     (uint64_t)frame.is_cut << 1 | frame.is_from_bin };
}

uint32_t stack_tree_add(struct stack_tree *tree, struct frame frame)
{
	size_t number = counter_position(&tree->index, key_of(frame)) + 1;

	return number == tree->length ? stack_tree_append(tree, frame) : (uint32_t)number;
}

bool stack_tree_has(const struct stack_tree *tree, struct frame frame)
{
	return counter_has(&tree->index, key_of(frame));
}
