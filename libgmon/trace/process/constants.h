/* SPDX-License-Identifier: MIT */
/* The numbers that the tracer's C and its assembly must agree on. */
#ifndef GMON_TRACE_PROCESS_CONSTANTS_H
#define GMON_TRACE_PROCESS_CONSTANTS_H

/* Functions are aligned, and lie close together, so this shift is enough to hash a site. */
#define GMON_SITE_SHIFT 4

/* So many zeroed calls lie before a thread's first, so that a hook may look back unchecked. */
#define GMON_SENTINELS 4

/* This factor keeps the walk cache's keys for nearby code in nearby words. */
#define GMON_DISTANCE_FACTOR 0x40000001

/* The call of an entry hook ends within so many bytes of its function's start. */
#define GMON_PROLOGUE_SIZE 16

#endif
