/* SPDX-License-Identifier: MIT */
/*
 * Copies the names of a library's functions into the record, in case its file is gone or has been
 * built again by the time of a report.  All of it needs the record lock.
 */
#ifndef GMON_RECORD_MODULE_NAMES_H
#define GMON_RECORD_MODULE_NAMES_H

#include "record/module_file.h"

/*
 * The number is that of the module in the record.  A sandbox may kill the host for opening a file,
 * so in one the file is read only while the module is being loaded.
 */
void gmon_module_names_keep(uint64_t number, const struct gmon_image *image,
			    const struct gmon_module_file *file, bool is_loading);

/* For the child of a fork, whose record is empty. */
void gmon_module_names_forget(void);

#endif
