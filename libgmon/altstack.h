/* SPDX-License-Identifier: MIT */
/*
 * The stack on which a thread takes samples, so that a small or nearly full
 * stack of the host's never overflows because of us.
 */
#ifndef GMON_ALTSTACK_H
#define GMON_ALTSTACK_H

#include <signal.h>
#include <stdbool.h>

/*
 * Hook path.  Gives the calling thread *memory as its signal stack, mapping it
 * first if it is NULL, unless the thread has a signal stack already.
 */
void gmon_altstack_install(void **memory);

/* Whether the kernel's report describes the calling thread's stack from us. */
bool gmon_altstack_is_ours(const stack_t *stack);

#endif
