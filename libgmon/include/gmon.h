/* SPDX-License-Identifier: MIT */
/* Starting and stopping the profile and the trace; see monitor(3) and gmon_trace(3). */
#ifndef GMON_GMON_H
#define GMON_GMON_H

#include <stddef.h>

/* C++ requires these declarations to agree with those of the C library. */
#if !defined __cplusplus
#define GMON_NOTHROW
#elif __cplusplus >= 201103L
#define GMON_NOTHROW noexcept(true)
#else
#define GMON_NOTHROW throw()
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Open a profile of the code from low up to high, unless one is open. */
void monstartup(unsigned long low, unsigned long high) GMON_NOTHROW;
void __monstartup(unsigned long low, unsigned long high) GMON_NOTHROW;

/* Pause (0) or resume (any other value) in all threads. */
void moncontrol(int on) GMON_NOTHROW;

/* Write the profile and close it. */
void _mcleanup(void) GMON_NOTHROW;

/* Count 100 samples per second of CPU time into the caller's own bins. */
int profil(unsigned short *bins, size_t size_bytes, size_t offset, unsigned int scale) GMON_NOTHROW;

/* Pause and resume the trace in all threads, but neither counts nor samples. */
void gmon_trace_pause(void) GMON_NOTHROW;
void gmon_trace_resume(void) GMON_NOTHROW;

/* Put a copy of the text into the calling thread's trace. */
void gmon_trace_mark(const char *text) GMON_NOTHROW;

#ifdef __cplusplus
}
#endif

#endif
