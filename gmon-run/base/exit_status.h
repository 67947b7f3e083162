/* SPDX-License-Identifier: MIT */
/* The statuses with which gmon-run ends when it fails, by err() or errx(). */
#ifndef GMON_RUN_BASE_EXIT_STATUS_H
#define GMON_RUN_BASE_EXIT_STATUS_H

#include <err.h>

/* The same as those of env and timeout, since any lower status may be the program's. */
enum { EXIT_OWN_FAILURE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

#endif
