/* SPDX-License-Identifier: MIT */
/* The GMON_* variables, read once; set-id programs get the defaults. */
#ifndef GMON_SETTINGS_H
#define GMON_SETTINGS_H

#include "common/settings/variables.h"

/* Needs the latch the first time.  A bad value gets one warning and the default. */
const struct gmon_settings *gmon_settings(void);

#endif
