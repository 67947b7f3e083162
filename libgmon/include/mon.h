/* SPDX-License-Identifier: MIT */
/* The System V interface for selective profiling; see monitor(3). */
#ifndef GMON_MON_H
#define GMON_MON_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#elif defined __GNUC__
/* Old programs pass functions of any signature, so there is no prototype. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#endif

typedef unsigned short WORD;

/*
 * Profile the code from low up to high; a null low stops and writes.  The
 * last three arguments are never used, and may be zero.
 */
void monitor(int (*low)(), int (*high)(), WORD *buffer, size_t size, size_t nfunc);

#ifdef __cplusplus
}
#elif defined __GNUC__
#pragma GCC diagnostic pop
#endif

#endif
