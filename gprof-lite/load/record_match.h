/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides which records count, and finds the named executable among their modules. */
#ifndef LOAD_RECORD_MATCH_H
#define LOAD_RECORD_MATCH_H

#include "base/notes.h"
#include "model/profile.h"

/* A gmon.out and its record count once, and of a process's several states only the last counts. */
void records_without_repeats(struct records *kept, const struct records *all, struct notes *notes);

/*
 * Gives module 0 to the mappings of the named file, and NO_MODULE to all others.  Fails unless the
 * file is in every run.  By force it goes on regardless, and then sets the flag.
 */
struct error *records_match(struct profile *profile, bool force, bool *is_doubtful,
			    struct notes *notes);

#endif
