/* SPDX-License-Identifier: MIT */
/* The host's own histogram, as profil(3) has always filled it. */
#ifndef GMON_PROFIL_H
#define GMON_PROFIL_H

#include "os/runtime_instance.h"
#include <stdbool.h>
#include <stdint.h>

/*
 * Needs the control lock.  Null bins or a zero scale turn it off.  No handler touches
 * the earlier buffer once this returns.
 */
void gmon_profil_set(const struct gmon_profil_buffer *buffer);
bool gmon_profil_is_on(void);

/* For the child of a fork, which lacks the threads that were in a handler. */
void gmon_profil_forget_threads(void);

/* Adds time at an address.  The carry is the thread's time that has not yet made a whole count. */
void gmon_profil_sample(uintptr_t pc, uint64_t time_ns, uint64_t *carry_ns);

#endif
