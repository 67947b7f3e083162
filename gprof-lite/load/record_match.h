/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The records that were read, with their modules in the symbol table. */
#ifndef LOAD_RECORD_MATCH_H
#define LOAD_RECORD_MATCH_H

#include "base/notes.h"
#include "load/classic_sum.h"
#include "load/libraries.h"

struct run_thread {
	const struct process *process;
	const struct recorded_thread *thread;
};

struct run_threads {
	struct run_thread *items;
	size_t length, capacity;
};

/* All zero is empty.  It owns the recordings, and must outlive the symbol table. */
struct runs {
	ARRAY(struct recording *) recordings;
	struct libraries libraries;
	struct symtab *symtab;
	bool has_time_range;
};

#define FOR_EACH_PROCESS(process, runs)                                                            \
	FOR_EACH (recording_, (runs).recordings)                                                   \
		if (!(*recording_)->is_repeat)                                                     \
			FOR_EACH (process, (*recording_)->processes)

/* Fails unless the table's object is in every run, or the search is by force. */
struct error *runs_resolve(struct runs *runs, struct symtab *symtab,
			   const struct library_search *search, bool *is_doubtful,
			   struct notes *notes);
void runs_fini(struct runs *runs);

/* In the symbol table; 0 for a mark, and for a module that is not there. */
uint64_t runs_address(const struct runs *runs, const struct process *process, uint64_t address);

/* Adds the runs' rates and losses, but neither samples nor calls. */
struct error *runs_add_totals(const struct runs *runs, struct sum *sum);

/* Drops the others.  Times are from the start of each run. */
void runs_keep_samples(struct runs *runs, double since_ns, double until_ns);

/* Whether any is from gmon-run, which takes programs that are stripped or count no calls. */
bool runs_were_launched(const struct runs *runs);

/* The CPU time that no sample saw; of a range of time, that is not known. */
double runs_unsampled_ns(const struct runs *runs);

/* How often the process could really be sampled, in a second of CPU time. */
uint32_t process_real_rate(const struct process *process);

#endif
