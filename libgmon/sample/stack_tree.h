/* SPDX-License-Identifier: MIT */
/*
 * The sampled stacks, as a tree in which they share their outer frames.  Each
 * thread record has a root, and only its thread adds below that.
 */
#ifndef GMON_SAMPLE_STACK_TREE_H
#define GMON_SAMPLE_STACK_TREE_H

#include "unwind/walk.h"

/* These return the number of a node, or 0 when there is no room. */
uint32_t gmon_stack_tree_add_root(uint64_t thread);

/* Adds periods to a stack.  As the tree fills, stacks are shortened, but their periods are kept. */
uint32_t gmon_stack_tree_add(uint32_t root, struct gmon_stack *stack, uint64_t periods);

/* Nodes are numbered from 1.  Returns NULL past the last. */
struct gmon_node *gmon_stack_tree_node(uint32_t number);

/* Makes all periods 0. */
void gmon_stack_tree_drop(void);

/* For the child of a fork. */
void gmon_stack_tree_forget(void);

#endif
