/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sends each report to its place, in the order that scripts expect. */
#ifndef CLI_REPORTS_H
#define CLI_REPORTS_H

#include "cli/results.h"

/* With --per-thread, it turns the results to each thread in turn. */
struct error *reports_write(struct results *results);

/* The HTML report; with a comparison, the results are those of its new side. */
void reports_write_page(struct printer *out, struct results *results,
			const struct comparison *comparison, const char *old_path);

#endif
