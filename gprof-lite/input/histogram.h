/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reading and checking histograms, which all formats store alike. */
#ifndef INPUT_HISTOGRAM_H
#define INPUT_HISTOGRAM_H

#include "input/cursor.h"

struct bin_type {
	unsigned size;
	bool is_signed;
};

extern const struct bin_type usual_bin_type;

/* Checks the fields of a histogram without bins, and adds it with its bins. */
struct error *histogram_read(struct cursor *cursor, struct classic_file *file,
			     struct histogram fields, struct bin_type type);

/* The same where the bins are the rest of the file, and so are not counted. */
struct error *histogram_read_to_end(struct cursor *cursor, struct classic_file *file,
				    struct histogram fields);

/* Reads a histogram record of the tagged format, whose tag was at the offset. */
struct error *histogram_read_record(struct cursor *cursor, struct classic_file *file,
				    uint64_t offset);

/* Sorts the histograms by address.  Any two must have the same range or be disjoint. */
struct error *histograms_check_overlap(struct classic_file *file);

#endif
