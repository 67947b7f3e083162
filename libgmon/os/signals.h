/* SPDX-License-Identifier: MIT */
/*
 * What the runtime must know about the host's signal handlers, which can interrupt it at any
 * instruction and then call it again.  On a system without them, none of these does anything.
 */
#ifndef GMON_OS_SIGNALS_H
#define GMON_OS_SIGNALS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/range.h"

typedef uint64_t gmon_sigset;

/* Hook path.  Blocks all the calling thread's signals that can wait.  Returns what to restore. */
gmon_sigset gmon_signals_block(void);
void gmon_signals_restore(gmon_sigset mask);

/* Hook path.  The alternate stack on which the calling thread's handlers run; empty if none. */
struct gmon_range gmon_signal_stack_range(void);

/* Whether these 8 bytes of code return from a handler.  Not every libc has unwind rules there. */
bool gmon_is_signal_return(const void *code);

#endif
