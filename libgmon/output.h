/* SPDX-License-Identifier: MIT */
/* Puts the profile on disk, whole or not at all.  All of it needs the lock. */
#ifndef GMON_OUTPUT_H
#define GMON_OUTPUT_H

#include "profile.h"

/* Notes the starting directory and draws the run id. */
void gmon_output_init(void);

/* From now on the file's name has this process's id in it. */
void gmon_output_enter_child(void);

/* A failure gives one message, and leaves any earlier file as it was. */
void gmon_output_save(const struct gmon_profile *profile);

#endif
