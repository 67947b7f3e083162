/* SPDX-License-Identifier: MIT */
/* Lines on the host's standard error.  All of it needs the record lock. */
#ifndef GMON_BASE_MESSAGE_H
#define GMON_BASE_MESSAGE_H

/* Prints one line, which is left out if it is the same as the one before. */
__attribute__((format(printf, 1, 2))) void gmon_message(const char *format, ...);

#endif
