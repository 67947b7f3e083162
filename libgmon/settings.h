/* SPDX-License-Identifier: MIT */
/* The GMON_* variables, read once; set-id programs get the defaults. */
#ifndef GMON_SETTINGS_H
#define GMON_SETTINGS_H

#include "pattern.h"

struct gmon_settings {
	struct gmon_pattern out;
	unsigned rate_hz;
	bool start;
	bool debug;
};

/* Needs the lock.  A bad value gets one warning and the default. */
const struct gmon_settings *gmon_settings(void);

#endif
