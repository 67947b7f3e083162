/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Shows on a terminal how far a long job has come, once it has taken a second. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdint.h>

void progress_start(const char *job, uint64_t total);
void progress_add(uint64_t amount);

/* Takes the line away, as before a message; it comes back with the next step. */
void progress_hide(void);
void progress_stop(void);

#endif
