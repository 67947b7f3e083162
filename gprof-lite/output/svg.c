/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=svg.  Graphviz is run and not linked, as its licence conflicts with ours. */
#include <errno.h>
#include <stdio.h>

#include "output/exports.h"

static struct error *failure(const char *cause)
{
	return error_advise(error_new(NULL, "a picture needs Graphviz's dot, and %s", cause),
			    "Install graphviz, or write --format=dot and lay that out elsewhere.");
}

static void pex_fini(struct pex_obj **pipeline)
{
	pex_free(*pipeline);
}

struct error *svg_write(struct printer *out, const struct graph *graph)
{
	char program[] = "dot", option[] = "-Tsvg", bytes[BUFSIZ];
	AUTO(pex) struct pex_obj *pipeline = pex_init(PEX_USE_PIPES, "gprof-lite", NULL);
	AUTO(pointer) struct printer *source = XCNEW(struct printer);
	FILE *input = pex_input_file(pipeline, 0, NULL);
	int error_number = 0, status = 0;

	if (!input)
		return error_advise(error_new(NULL, "cannot make a temporary file: %s",
					      strerror(errno)),
				    "Set TMPDIR.");
	source->fd = fileno(input);
	dot_write(source, graph);
	if (!printer_flush(source))
		return error_advise(error_new(NULL, "cannot write a temporary file: %s",
					      strerror(source->error_number)),
				    "Set TMPDIR.");
	if (pex_run(pipeline, PEX_SEARCH, program, (char *[]){ program, option, NULL }, NULL, NULL,
		    &error_number))
		return failure("that cannot be run");

	FILE *picture = pex_read_output(pipeline, false);

	for (size_t size; picture && (size = fread(bytes, 1, sizeof(bytes), picture));)
		print_bytes(out, bytes, size);
	return picture && pex_get_status(pipeline, 1, &status) && !status ?
		       NULL :
		       failure("that has failed");
}
