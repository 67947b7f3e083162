/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/options.h"

void options_fini(struct options *options)
{
	free(options->load.profiles.items);
	free(options->load.debug_directories.items);
	free(options->selection.symspecs.items);
	free(options->selectors.items);
	free(options->selection.threads.items);
	free(options->load.gcov_files.items);
	free(options->roots.items);
	free(options->selection.own_code.items);
	free(options->selection.included_modules.items);
	free(options->selection.excluded_modules.items);
	free(options->source_directories);
	strings_fini(&options->typed);
	freeargv(options->arguments);
}

bool options_select(const struct options *options, unsigned selectors)
{
	FOR_EACH (used, options->selectors)
		if (used->selector & selectors)
			return true;
	return false;
}
