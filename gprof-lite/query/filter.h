/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Which code and which calls the user has chosen, by module and by symspec.  A symspec has a say
 * only on the topics of its option: that of -p on samples, that of -k on calls, and so on.
 */
#ifndef QUERY_FILTER_H
#define QUERY_FILTER_H

#include "base/notes.h"
#include "symbols/location.h"
#include "symbols/symspec.h"

enum topic {
	TOPIC_SAMPLES = 1 << 0, /* whose samples count */
	TOPIC_ENTRIES = 1 << 1, /* who gets an entry in the call graph */
	TOPIC_WEIGHTS = 1 << 2, /* whose cost passes on to callers */
	TOPIC_CALLS = 1 << 3, /* which calls stay in the graph */
	TOPIC_LISTING = 1 << 4, /* what the annotated source shows */
	TOPIC_COUNTS = 1 << 5, /* whose counts are listed */
};

/* If several symspecs match one function, the verdict that is later in this list holds. */
enum verdict {
	VERDICT_NONE,
	VERDICT_NOT_INCLUDED, /* though others are */
	VERDICT_EXCLUDED,
	VERDICT_EXCLUDED_WITH_DESCENDANTS,
	VERDICT_INCLUDED,
};

/* One symspec, as it was given. */
struct symspec_option {
	char letter;
	const char *text;
	unsigned topics;
	enum verdict verdict;
	bool may_name_calls; /* as FROM/TO */
};

struct symspec_options {
	struct symspec_option *items;
	size_t length, capacity;
};

/* query/selection.c sets the first two fields. */
struct filter {
	bool *hides_module; /* by position in the symbol table */
	bool hides_placeholders;
	struct locator locator;
	ARRAY(struct rule) rules;
	unsigned topics, included_topics; /* of all its rules */
};

bool symspec_options_name_lines(const struct symspec_options *options);

/* Leaves out, with a note, each symspec that matches nothing. */
void filter_match(struct filter *filter, const struct symspec_options *options,
		  struct locator locator, struct notes *notes);
void filter_fini(struct filter *filter);

/* Whether its module is among those that reports show. */
static inline bool filter_shows(const struct filter *filter, const struct symbol *symbol)
{
	if (symbol->kind == SYMBOL_PLACEHOLDER)
		return !filter->hides_placeholders;
	return !filter->hides_module[symbol->module];
}

/* For a function as a whole, which its name, its file or one of its lines may match. */
enum verdict filter_judge(const struct filter *filter, enum topic topic, uint32_t symbol);

bool filter_keeps(const struct filter *filter, enum topic topic, const struct location *location);

/* The site is NULL for a call from outside the executable. */
bool filter_keeps_call(const struct filter *filter, const struct location *site, uint32_t callee);
bool filter_keeps_arc(const struct filter *filter, uint64_t return_address, uint64_t callee);

#endif
