/* SPDX-License-Identifier: MIT */
/* The system's threads, each of which has a positive id. */
#ifndef GMON_OS_THREAD_H
#define GMON_OS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#include "common/format/record.h"

/* Hook path.  These are about the calling thread.  A failure leaves the name as it was. */
int gmon_thread_id(void);
bool gmon_thread_is_main(void);
bool gmon_thread_name(char name[GMON_THREAD_NAME_SIZE]);

/* Hook path.  Whether a thread of this process has run its last instruction. */
bool gmon_thread_has_ended(int id);

/* The name of any thread of this process.  Fails if it has ended. */
bool gmon_thread_name_of(int id, char name[GMON_THREAD_NAME_SIZE]);

/* The time for which a thread has been ready to run but had no CPU.  Fails if that is not known. */
bool gmon_thread_ready_ns(int id, uint64_t *ready_ns);

#endif
