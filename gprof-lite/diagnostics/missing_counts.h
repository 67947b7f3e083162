/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The counts that a report lacks, and the sentences that tell its reader of them. */
#ifndef DIAGNOSTICS_MISSING_COUNTS_H
#define DIAGNOSTICS_MISSING_COUNTS_H

#include "query/costs.h"

struct missing_counts {
	const struct costs *costs;
	uint8_t *reasons; /* by symbol; NULL if no record says what it counted */
	bool is_untold; /* gmon-run has patched the code, and some profile does not say where */
	/* The sentences leave out what nobody expects to be counted, such as libc. */
	ARRAY(char *) sentences;
	size_t expected; /* so many of them, at the start, are about the system's libraries */
};

/* The costs must outlive the result. */
void missing_counts_init(struct missing_counts *missing, const struct costs *costs);
void missing_counts_fini(struct missing_counts *missing);

/* Why calls of the symbol are missing, or NULL. */
const char *missing_counts_reason(const struct missing_counts *missing, uint32_t symbol);

/* So that a call which was only found in the code shows no count of 0 unless that is known. */
void missing_counts_mark_calls(struct costs *costs);

#endif
