/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The model: everything that the input files say, in one form and at the addresses of one symbol
 * table.  load/ fills it, and nothing changes it afterwards.
 */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "model/process.h"
#include "model/stack_tree.h"
#include "model/uncounted.h"

/* How a measure was sampled in this profile. */
struct sampling {
	struct measure measure; /* a copy of its row, because a classic file names its own unit */
	uint32_t lowest_rate, highest_rate; /* samples per unit; 0 if it was not sampled */
	uint64_t bin_width; /* the most bytes of code that one sample cannot tell apart */
	double unsampled; /* no thread's samples saw so much, and it is shown as <unsampled> */
	double unselected; /* so much was outside the range given to monitor(), and is left out */
};

/* How often a basic block ran. */
struct block {
	uint64_t address, count;
};

struct blocks {
	struct block *items;
	size_t length, capacity;
};

/* Calls whose return address was rounded, so that either of two call sites may have made them. */
struct unsure_site {
	uint64_t first, last, count;
};

struct unsure_sites {
	struct unsure_site *items;
	size_t length, capacity;
};

struct profile {
	const struct symtab *symtab; /* the modules, and their functions */
	struct records records; /* the processes and their threads; each process is there once */
	/* What belongs to no known thread: all of the classic files, and the unsampled time. */
	struct thread unattributed;
	struct stack_tree stacks;
	struct sampling sampling[MEASURE_COUNT];

	/* Calls that were made, but are in no arc. */
	uint64_t library_calls, lost_calls;
	struct uncounted uncounted;
	bool is_launched; /* by gmon-run, so a function without calls may have run */
	bool only_starts_others; /* the named program, like a shell, has next to no time */

	/* These are about the classic files: those that were read without a record. */
	size_t classic_files;
	const char *first_without_record; /* of those that libgmon wrote with one, or NULL */
	bool has_foreign; /* one is not from libgmon */
	bool lacks_callers; /* all files are of a format that has none */
	struct blocks blocks;
	struct unsure_sites unsure_sites;
};

#define FOR_EACH_PROCESS(process, profile)                                                         \
	FOR_EACH (record_, (profile).records)                                                      \
		FOR_EACH (process, (*record_)->processes)

/* The symbol table, and the records that are added, must outlive the profile. */
void profile_init(struct profile *profile, const struct symtab *symtab);
void profile_fini(struct profile *profile);

/* Adds a sample of no known thread, with a stack of just this frame. */
void profile_add_unattributed(struct profile *profile, enum measure_id measure, struct frame frame,
			      struct sample sample);

void sampling_add_rate(struct sampling *sampling, uint32_t rate, uint64_t bin_width);

#endif
