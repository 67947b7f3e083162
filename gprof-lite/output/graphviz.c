/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/graphviz.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static struct error *failure(const char *cause)
{
	return error_advise(error_new(NULL, "a picture needs Graphviz's dot, and %s", cause),
			    "Install graphviz, or write --format=dot and lay that out elsewhere.");
}

static struct error *file_failure(int error_number)
{
	return error_advise(error_new(NULL, "cannot write a temporary file: %s",
				      strerror(error_number)),
			    "Set TMPDIR.");
}

struct error *graphviz_open(struct graphviz *graphviz)
{
	/* libiberty would not remove a file that it named itself. */
	AUTO(pointer) char *path = concat(choose_tmpdir(), "gprof-lite-XXXXXX", NULL);
	int fd = mkstemp(path);

	if (fd < 0)
		return file_failure(errno);
	close(fd);
	graphviz->source_path = xstrdup(path);
	graphviz->pipeline = pex_init(PEX_USE_PIPES, "gprof-lite", NULL);
	graphviz->source = XCNEW(struct printer);

	FILE *input = pex_input_file(graphviz->pipeline, 0, graphviz->source_path);

	if (!input)
		return file_failure(errno);
	graphviz->source->fd = fileno(input);
	return NULL;
}

static void remove_source(struct graphviz *graphviz)
{
	if (graphviz->source_path)
		unlink(graphviz->source_path);
	free(graphviz->source_path);
	graphviz->source_path = NULL;
}

struct error *graphviz_run(struct graphviz *graphviz, const char *option)
{
	char program[] = "dot";
	AUTO(pointer) char *argument = xstrdup(option);
	int error_number = 0, status = 0;
	size_t size = 0;

	if (!printer_flush(graphviz->source))
		return file_failure(graphviz->source->error_number);
	if (pex_run(graphviz->pipeline, PEX_SEARCH, program, (char *[]){ program, argument, NULL },
		    NULL, NULL, &error_number))
		return failure("that cannot be run");
	/* dot has it open, and the user may interrupt a long layout. */
	remove_source(graphviz);

	FILE *output = pex_read_output(graphviz->pipeline, false);

	return output && getdelim(&graphviz->result, &size, '\0', output) > 0 &&
			       pex_get_status(graphviz->pipeline, 1, &status) && !status ?
		       NULL :
		       failure("that has failed");
}

void graphviz_fini(struct graphviz *graphviz)
{
	if (graphviz->pipeline)
		pex_free(graphviz->pipeline);
	remove_source(graphviz);
	free(graphviz->source);
	free(graphviz->result);
}
