/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which part of a profile the user asks about, and how finely its code is to be divided. */
#ifndef QUERY_SELECTION_H
#define QUERY_SELECTION_H

#include <math.h>

#include "model/profile.h"
#include "query/filter.h"
#include "symbols/code/tail_calls.h"

/*
 * Since the start of each run.  Both ends are included.  In the settings, a time with a minus sign
 * counts back from the end of each run; time_range_for turns that into the former.
 */
struct time_range {
	double since_ns, until_ns;
};

#define WHOLE_RUN ((struct time_range){ -INFINITY, INFINITY })

static inline bool time_range_is_whole(struct time_range range)
{
	return range.since_ns == -INFINITY && range.until_ns == INFINITY;
}

static inline bool time_counts_back(double time_ns)
{
	return signbit(time_ns) && isfinite(time_ns);
}

static inline struct time_range time_range_for(struct time_range range,
					       const struct process *process)
{
	if (time_counts_back(range.since_ns))
		range.since_ns += process->run_end_ns;
	if (time_counts_back(range.until_ns))
		range.until_ns += process->run_end_ns;
	return range;
}

static inline bool time_range_has(struct time_range range, double time_ns)
{
	return time_ns >= range.since_ns && time_ns <= range.until_ns;
}

/* The selection as the command line gives it. */
struct selection_settings {
	struct string_list threads; /* by id or by name; with none, all of them */
	struct string_list included_modules, excluded_modules;
	struct symspec_options symspecs;
	struct time_range range; /* it cannot divide classic files, which have no moments */
	bool by_line, by_inlining, has_inlined_functions; /* as in struct locator */
	bool is_own_code; /* fold all other code into the user's own; needs inlined functions */
	struct string_list own_code; /* the patterns that say what that is, if any */
	/*
	 * Calls have no moments, so a range of time normally has no counts.  This keeps those of
	 * the whole run, for a report that shows none of them or says what they are.
	 */
	bool keeps_whole_run_counts;
	bool with_moments, with_shares, with_thread_calls; /* see struct costs */
};

struct thread_list {
	const struct thread **items; /* those of one process are together */
	size_t length, capacity;
};

/*
 * The settings, matched against a profile.  To ask a variant of the question, as for one thread
 * or by line, change the first three fields in a copy.  Only the original is finished.
 */
struct selection {
	struct thread_list threads;
	bool with_unattributed; /* no thread was singled out, so what has no thread counts too */
	struct locator locator;

	const struct profile *profile;
	const struct selection_settings *settings;
	struct symtab *with_inlined; /* the locator's table, unless that is the profile's */
	struct filter *filter;
	struct tail_calls *tail_calls; /* remembers its answers from one query to the next */
};

/*
 * Fails if a pattern matches no thread or module, or if the profile lacks the threads that the
 * settings go by.  The selection is the caller's to finish whatever the result.
 */
struct error *selection_init(struct selection *selection, const struct profile *profile,
			     const struct selection_settings *settings, struct notes *notes);

/*
 * The second step, which needs the source if the settings name lines or divide functions.  It
 * marks in the source what it finds out about inlined calls and own code.
 */
struct error *selection_match_code(struct selection *selection, struct source *source,
				   struct notes *notes);
void selection_fini(struct selection *selection);

/* The error for a profile with classic files, which lack what is named; or else NULL. */
struct error *profile_check_records(const struct profile *profile, const char *needed);

#endif
