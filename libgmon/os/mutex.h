/* SPDX-License-Identifier: MIT */
/* A plain lock that never enters libc, whose own may be wrapped or traced.  Hook path. */
#ifndef GMON_OS_MUTEX_H
#define GMON_OS_MUTEX_H

/* 0 is free. */
typedef _Atomic int gmon_mutex;

void gmon_mutex_take(gmon_mutex *mutex);
void gmon_mutex_release(gmon_mutex *mutex);

#endif
