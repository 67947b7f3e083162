/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The JSON of --gcov, compressed or not, and the listing that is made from it. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct options options = {
		.reports = REPORT_SOURCE,
		.output_path = "/dev/null",
		.selection.range = WHOLE_RUN,
		.depth = UINT32_MAX,
		.source_directories = (char[]){ "" },
		.style = { .least_count = 1, .top_lines = 3 },
	};
	AUTO(notes) struct notes notes = { 0 };
	AUTO(loaded) struct loaded inputs = { 0 };
	AUTO(classic_file) struct classic_file profile;

	fuzz_make_object(&inputs.object, 0);
	fuzz_make_profile(&profile);
	if (!fuzz_succeeds(line_counts_read(&inputs.gcov, fuzz_file(data, size))))
		return 0;
	load_start(&inputs, &options.load, &notes);
	fuzz_report(&inputs, &options, &profile);
	return 0;
}
