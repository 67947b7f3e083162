/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Options and symspecs, one a line. */
#include <getopt.h>

#include "cli/command_line.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	enum { MOST_ARGUMENTS = 16 };
	AUTO(pointer) char *text = xmemdup(data, size, size + 1);
	char *argv[MOST_ARGUMENTS + 1] = { text + size }, *rest = text;
	int argc = 1;

	while (rest && *rest != '@' && argc < MOST_ARGUMENTS)
		argv[argc++] = strsep(&rest, "\n");

	AUTO(options) struct options options = { 0 };
	AUTO(notes) struct notes notes = { 0 };
	AUTO(loaded) struct loaded inputs = { 0 };
	AUTO(classic_file) struct classic_file profile;

	fuzz_make_object(&inputs.object, 0);
	fuzz_make_profile(&profile);
	optind = 0;
	if (!fuzz_succeeds(command_line_parse(&options, argc, argv)) ||
	    !fuzz_succeeds(chosen_reports_check(&options, &notes)) ||
	    (options.reports & REPORT_DIFF))
		return 0;
	/* No file that the arguments name is read or written. */
	options.reports &= ~(unsigned)(REPORT_SUM | REPORT_FILE_ORDER);
	options.output_path = "/dev/null";
	load_start(&inputs, &options.load, &notes);
	fuzz_report(&inputs, &options, &profile);
	return 0;
}
