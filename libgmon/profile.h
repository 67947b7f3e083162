/* SPDX-License-Identifier: MIT */
/* The steps of which the moves in control.h are made.  All of it needs the record lock. */
#ifndef GMON_PROFILE_H
#define GMON_PROFILE_H

#include "common/elf/image.h"

/* Drops everything gathered so far, and selects all code.  Recording must be off. */
void gmon_profile_reset(bool was_closed);

/*
 * Adds the range to the histogram of gmon.out and, if is_filter is set, profiles
 * only that from now on.  Warns if it holds no code.  Recording must be off.
 */
void gmon_profile_select(struct gmon_range range, bool is_filter);

/* Turns counts and samples on or off, in all threads. */
void gmon_profile_record(bool on);

/* Recording must be off. */
void gmon_profile_save(bool is_last);

/* For the child of a fork: the same selection, nothing gathered, recording off. */
void gmon_profile_abandon(void);

#endif
