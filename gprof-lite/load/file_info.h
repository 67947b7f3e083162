/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What -i says about each file. */
#ifndef LOAD_FILE_INFO_H
#define LOAD_FILE_INFO_H

#include "model/process.h"

struct file_info {
	const char *path;
	uint32_t version;
	size_t histograms, arcs, block_records;
	const struct record *record; /* if it is one; the rest is then unused */
};

struct file_infos {
	struct file_info *items;
	size_t length, capacity;
};

#endif
