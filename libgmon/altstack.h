/* SPDX-License-Identifier: MIT */
/*
 * The stack on which a thread takes samples, so that a small or nearly full
 * stack of the host's never overflows because of us.
 */
#ifndef GMON_ALTSTACK_H
#define GMON_ALTSTACK_H

#include <signal.h>
#include <stdbool.h>

#include "image.h"

/* Before any thread joins.  It may change errno. */
void gmon_altstacks_init(void);

/*
 * Hook path.  Gives the calling thread *memory as its signal stack, mapping it
 * first if it is NULL, unless the thread has one that is large enough.  After a
 * failure the thread must take no samples.
 */
bool gmon_altstack_install(void **memory);

/* As sigaltstack, for a host that must not see our stack; memory may be NULL. */
int gmon_altstack_change(void *memory, const stack_t *stack, stack_t *previous);

/* Hook path.  The calling thread's, whoever set it; empty if it has none. */
struct gmon_range gmon_altstack_range(void);

#endif
