/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where output goes.  A file is replaced only once the new one is whole. */
#ifndef OUTPUT_DESTINATION_H
#define OUTPUT_DESTINATION_H

#include "output/printer.h"

/* All zero is closed. */
struct destination {
	const char *path;
	char *final_path, *temporary_path; /* NULL if it is written in place */
	struct printer *out;
};

/* NULL and "-" are standard output. */
struct error *destination_open(struct destination *destination, const char *path);

/* Fails if any write did. */
struct error *destination_commit(struct destination *destination);

/* Removes what was not committed. */
void destination_fini(struct destination *destination);

#endif
