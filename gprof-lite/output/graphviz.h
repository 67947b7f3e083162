/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs Graphviz's dot.  It is not linked, as its licence conflicts with ours. */
#ifndef OUTPUT_GRAPHVIZ_H
#define OUTPUT_GRAPHVIZ_H

#include "base/memory.h"
#include "output/printer.h"

/* All zero is closed. */
struct graphviz {
	struct pex_obj *pipeline;
	struct printer *source; /* for the graph */
	char *source_path; /* of a temporary file, while that exists */
	char *result;
};

struct error *graphviz_open(struct graphviz *graphviz);

/* Fills in the result.  The option names its format, as in -Tsvg. */
struct error *graphviz_run(struct graphviz *graphviz, const char *option);
void graphviz_fini(struct graphviz *graphviz);

#endif
