/* SPDX-License-Identifier: MIT */
/*
 * Stands in front of pthread_create, so that a thread is sampled from its start even if it runs no
 * counted code, and notices when a thread ends.
 */
#ifndef GMON_OS_LINUX_HOST_THREAD_WRAPPER_H
#define GMON_OS_LINUX_HOST_THREAD_WRAPPER_H

/* Ordinary, once.  Using it also pulls the wrapper into a static link. */
void gmon_thread_wrapper_init(void);

#endif
