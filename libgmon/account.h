/* SPDX-License-Identifier: MIT */
/*
 * A thread's part of the record, which it gets at its first call or sample.
 * Ended threads keep theirs up to a limit; after that, threads that follow each
 * other share one, so that memory follows the number of live threads.
 */
#ifndef GMON_ACCOUNT_H
#define GMON_ACCOUNT_H

#include "table.h"

/* All zero is none yet. */
struct gmon_account {
	struct gmon_thread_chunk *_Atomic chunk;
	struct gmon_table *_Atomic table;
	uint64_t number;
	uint32_t root; /* of its stacks, or 0 */
	size_t size;
	bool is_shared;
};

/* Ordinary. */
void gmon_accounts_init(void);

/* Hook path.  For a new thread, with the account of one that has ended. */
void gmon_account_inherit(struct gmon_account *account);

/* Has the calling thread's name read when it ends. */
void gmon_account_watch_end(struct gmon_account *account);

/* For the calling thread's own: threads get their names after they start. */
void gmon_account_read_name(struct gmon_account *account);

/* These need the latch, and the first two fail when memory runs out. */
bool gmon_account_open(struct gmon_account *account);
bool gmon_account_grow(struct gmon_account *account);
void gmon_account_look_up_name(struct gmon_account *account, int tid);

/* For the child of a fork. */
void gmon_accounts_forget(void);

#endif
