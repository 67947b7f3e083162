/* SPDX-License-Identifier: MIT */
/* The GMON_* variables, read once; set-id programs get the defaults. */
#ifndef GMON_BASE_SETTINGS_H
#define GMON_BASE_SETTINGS_H

#include "common/settings/variables.h"

/* Needs the record lock the first time.  A bad value gets one warning and the default. */
const struct gmon_settings *gmon_settings(void);

#endif
