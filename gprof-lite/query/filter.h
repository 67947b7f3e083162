/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which functions and calls the symspecs on the command line choose. */
#ifndef QUERY_FILTER_H
#define QUERY_FILTER_H

#include "base/notes.h"
#include "symbols/place.h"
#include "symbols/symspec.h"

enum topic {
	TOPIC_SAMPLES = 1 << 0,
	TOPIC_ENTRIES = 1 << 1,
	TOPIC_WEIGHTS = 1 << 2,
	TOPIC_CALLS = 1 << 3,
	TOPIC_LISTING = 1 << 4,
	TOPIC_COUNTS = 1 << 5,
};

/* Of two for one function, the later in this list holds. */
enum verdict {
	VERDICT_NONE,
	VERDICT_NOT_INCLUDED, /* though others are */
	VERDICT_EXCLUDED,
	VERDICT_EXCLUDED_WITH_DESCENDANTS,
	VERDICT_INCLUDED,
};

/* One symspec, as it was given. */
struct filter {
	char option;
	const char *text;
	unsigned topics;
	enum verdict verdict;
	bool may_name_calls; /* as FROM/TO */
};

struct filters {
	struct filter *items;
	size_t length, capacity;
};

struct selection {
	const struct locator *locator;
	ARRAY(struct rule) rules;
	unsigned topics, included_topics; /* of all its rules */
};

bool filters_name_lines(const struct filters *filters);

/* Leaves out, with a note, each filter that matches nothing. */
void selection_init(struct selection *selection, const struct filters *filters,
		    const struct locator *locator, struct notes *notes);
void selection_fini(struct selection *selection);

/* For a function as a whole, which its name, its file or one of its lines may match. */
enum verdict selection_judge(const struct selection *selection, enum topic topic, uint32_t symbol);

bool selection_keeps(const struct selection *selection, enum topic topic,
		     const struct place *place);

/* The site is NULL for a call from outside the executable. */
bool selection_keeps_call(const struct selection *selection, const struct place *site,
			  uint32_t callee);
bool selection_keeps_arc(const struct selection *selection, uint64_t return_address,
			 uint64_t callee);

#endif
