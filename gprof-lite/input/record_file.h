/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes a record, live or final, as gmon.rec(5) describes it. */
#ifndef INPUT_RECORD_FILE_H
#define INPUT_RECORD_FILE_H

#include "input/cursor.h"

/* The head is the first process chunk, and the chunk of its executable. */
enum record_extent { RECORD_WHOLE, RECORD_HEAD };

/* Damage after the start is no error; the record tells of it. */
struct error *record_read(struct cursor *cursor, enum record_extent extent, struct record **out);

void record_free(struct record *record);

static inline void record_fini(struct record **record)
{
	record_free(*record);
}

/* Where the record of a gmon.out usually is; for the caller to free. */
char *record_path_of(const char *profile_path);

/* Rises from each state of a process to the next, and is never 0.  For a record of one process. */
uint64_t record_progress(const struct record *record);

/* Whether its process has since unloaded a module, which may have torn what was read. */
bool record_has_moved_on(const struct cursor *cursor, const struct record *record);

#endif
