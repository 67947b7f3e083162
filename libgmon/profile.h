/* SPDX-License-Identifier: MIT */
/*
 * The open profile: what has been gathered from the threads' tallies, in the
 * terms of gmon.out.  All of it needs the lock.
 */
#ifndef GMON_PROFILE_H
#define GMON_PROFILE_H

#include "gmon_format.h"
#include "image.h"
#include "ledger.h"

/* Addresses are link-time ones, and the ledgers are settled. */
struct gmon_profile {
	uintptr_t image_start;
	struct gmon_range histogram; /* spans every range that was selected */
	unsigned rate_hz;
	uint16_t build_tag;
	struct gmon_ledger arcs, samples;
	uint64_t reserved[GMON_RESERVED_COUNT];
};

/* Drops everything gathered so far.  Recording must be off. */
void gmon_profile_reset(unsigned rate_hz);

/*
 * Chooses the code to be sampled from now on and, if filter_calls is set, to be
 * counted.  Fails when the range holds nothing of the executable.  Recording
 * must be off.
 */
bool gmon_profile_select(struct gmon_range range, bool filter_calls);

/* Turns counts and samples on or off, in all threads. */
void gmon_profile_record(bool on);

/* Everything up to now; valid until the next call.  Recording must be off. */
const struct gmon_profile *gmon_profile_gather(void);

/* For the child of a fork: the same selection, nothing gathered, recording off. */
void gmon_profile_abandon(void);

#endif
