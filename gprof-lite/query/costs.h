/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sum of all profiles, in terms of symbols and of places in them. */
#ifndef QUERY_COSTS_H
#define QUERY_COSTS_H

#include "query/filter.h"
#include "query/stacks.h"

/* The caller of a function that was called from outside the executable. */
#define CALLER_OUTSIDE UINT32_MAX

#define NO_POSITION SIZE_MAX

/* A function, a stretch of one line, or what is inlined from one function. */
struct part {
	struct place place;
	double self_ns;
	double stackless_ns; /* the part of that which is from histograms */
	bool is_entry; /* the one that takes the function's calls */
};

struct tallied_call {
	uint32_t caller, callee;
	uint64_t count;
	bool may_lack_count; /* a stack shows it, or its callee was not counted */
};

/* The calls of one pair that come from one stretch of a line. */
struct tallied_site {
	size_t call;
	struct place place;
	uint64_t count;
	bool may_lack_count;
};

/* A frame of the stacks, at the same position. */
struct tallied_frame {
	uint32_t parent, symbol; /* the parent is FRAME_TOP where the call is deleted */
	size_t call, site; /* that lead to it, or NO_POSITION */
	double self_ns;
	bool is_cut;
};

/* Its arrays are oldest first, and have only what the selection keeps. */
struct tally {
	const struct sum *sum;
	const struct stacks *stacks;
	const struct locator *locator;
	const struct selection *selection;
	ARRAY(struct part) parts;
	ARRAY(struct tallied_call) calls;
	ARRAY(struct tallied_site) sites; /* if the locator is by line */
	ARRAY(struct tallied_frame) frames;
	double sampled_ns; /* before anything is left out */
	double counting_ns; /* in glibc's mcount, and left out */
	uint64_t calls_of_unsure_site;
	struct counter part_index, call_index, site_index;
};

/* All four must outlive it. */
void tally_init(struct tally *tally, const struct sum *sum, const struct stacks *stacks,
		const struct locator *locator, const struct selection *selection);
void tally_fini(struct tally *tally);

/* The caller is a return address. */
void tally_add_arc(struct tally *tally, const struct arc *arc);

/* Adds a part for all code that has none. */
void tally_add_unused(struct tally *tally);

/* Frees what only adding needs. */
void tally_close(struct tally *tally);

#endif
