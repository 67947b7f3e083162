/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/options.h"

void options_fini(struct options *options)
{
	free(options->profiles.items);
	free(options->debug_directories.items);
	free(options->filters.items);
	free(options->selectors.items);
	free(options->threads.items);
	free(options->gcov_files.items);
	free(options->roots.items);
	free(options->included_modules.items);
	free(options->excluded_modules.items);
	free(options->source_directories);
	freeargv(options->arguments);
}

bool options_select(const struct options *options, unsigned selectors)
{
	FOR_EACH (used, options->selectors)
		if (used->selector & selectors)
			return true;
	return false;
}
