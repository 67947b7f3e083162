/* SPDX-License-Identifier: MIT */
/*
 * The stack on which a thread takes samples.  It is the only alternate stack that the kernel
 * knows, because one of the host's may be small, or freed without a word.  The host reads back
 * the stack that it set, and its handlers are moved to where the kernel would have put them.
 *
 * There is one exception.  A stack of the host's that is large enough for samples stays with the
 * kernel if frames cannot be moved, if it has SS_AUTODISARM, or if it was set by a raw system
 * call, as Go's are.
 */
#ifndef GMON_OS_LINUX_HOST_SIGNAL_STACK_H
#define GMON_OS_LINUX_HOST_SIGNAL_STACK_H

#include "os/linux/kernel.h"

/* Once, as the runtime starts.  It may change errno. */
void gmon_signal_stacks_init(void);

/*
 * Hook path.  Gives the calling thread *memory as its signal stack, mapping it
 * first if it is NULL.  After a failure the thread must take no samples.
 */
bool gmon_signal_stack_install(void **memory);

/* As sigaltstack, for a host that must not see our stack. */
int gmon_signal_stack_change(const stack_t *stack, stack_t *previous);

/*
 * For a handler with SA_ONSTACK that the kernel has called.  Returns true if the signal came on
 * our stack and has been moved, to the host's or else to the one that it interrupted.
 */
bool gmon_signal_stack_leave(const struct gmon_delivery *delivery);

/* Whether the caller runs on the stack that the host has set, unknown to the kernel. */
bool gmon_signal_stack_is_on_hosts(void);

#endif
