/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reports that go to files of their own, and the check that no output replaces an input. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/analyses.h"
#include "output/destination.h"

/* Fails if the path is that of an input.  Only a sum may replace the profiles that it is from. */
struct error *check_output(const struct loaded *inputs, const char *path, bool is_sum);

/* Opens the path after that check. */
struct error *open_output(struct destination *destination, const struct loaded *inputs,
			  const char *path, bool is_sum);

/* -s and -y.  Their writers choose and open files, and so take the whole job as their result. */
report_analysis analyse_sum, analyse_source_files;
report_writer sum_write, source_files_write;

#endif
