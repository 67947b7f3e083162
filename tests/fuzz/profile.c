/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Profiles of every format.  The first byte chooses machine, format and reports. */
#include "fuzz.h"
#include "input/read.h"
#include "load/classic_match.h"
#include "load/rebase.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (!size)
		return 0;

	const char *path = fuzz_file(data + 1, size - 1);
	struct options options = {
		.load.needs_sum = true,
		.load.format = *data & 8 ? CLASSIC_MON : CLASSIC_ANY,
		.reports = *data & 16 ? REPORT_SUM :
			   *data & 32 ? REPORT_COUNTS | REPORT_FUNCTION_ORDER :
					0,
		.output_path = "/dev/null",
		.sum_path = "/dev/null",
		.selection.range = WHOLE_RUN,
		.depth = UINT32_MAX,
		.selection.by_line = *data & 64,
	};
	AUTO(notes) struct notes notes = { 0 };
	AUTO(loaded) struct loaded inputs = { 0 };
	AUTO(classic_file) struct classic_file profile = { 0 };
	AUTO(record) struct record *record = NULL;

	fuzz_make_object(&inputs.object, *data);
	load_start(&inputs, &options.load, &notes);
	if (!fuzz_succeeds(read_any_profile(&profile, &record, path, inputs.object.target,
					    options.load.format, &notes)) ||
	    record)
		return 0;

	struct error *mismatch = match_profile(&inputs.symtab, &profile);

	/* It goes on regardless, as with --force. */
	if (mismatch)
		fuzz_succeeds(rebase_if_unambiguous(&inputs.symtab, &profile, mismatch, &notes));
	fuzz_report(&inputs, &options, &profile);
	return 0;
}
