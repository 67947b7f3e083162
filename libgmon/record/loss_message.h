/* SPDX-License-Identifier: MIT */
/* Tells the user what was lost, in one line for each cause.  All of it needs the record lock. */
#ifndef GMON_RECORD_LOSS_MESSAGE_H
#define GMON_RECORD_LOSS_MESSAGE_H

#include <stdbool.h>

/* An error of our own, used like an error number: the path names something not to be replaced. */
enum { GMON_NOT_A_REGULAR_FILE = -1 };

void gmon_loss_of_memory(bool has_record);

/* The path is NULL if the file could not be made at all. */
void gmon_loss_of_live_file(const char *path, int error);

void gmon_loss_of_file(const char *path, int error, const char *consequence);

#endif
