/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command line.  Parsing fills the struct and does nothing else. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdio.h>

#include "base/error.h"
#include "output/text.h"

struct options {
	bool help, version;
	bool flat, call_graph;
	bool with_unused;
	bool force;
	struct text_style style;
	const char *executable;
	struct {
		const char *const *items;
		size_t length;
	} profiles;
};

/* The options point into argv. */
struct error *options_parse(struct options *options, int argc, char **argv);
void options_write_help(FILE *out);

#endif
