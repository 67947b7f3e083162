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
		.profile_format = *data & 8 ? PROFILE_MON : PROFILE_ANY,
		.reports = *data & 16 ? REPORT_SUM :
			   *data & 32 ? REPORT_COUNTS | REPORT_FUNCTION_ORDER :
					0,
		.output_path = "/dev/null",
		.by_line = *data & 64,
	};
	AUTO(notes) struct notes notes = { 0 };
	AUTO(inputs) struct inputs inputs = { .notes = &notes, .options = &options };
	AUTO(profile) struct profile profile = { 0 };
	AUTO(recording) struct recording *recording = NULL;

	fuzz_make_object(&inputs.object, *data);
	symtab_init(&inputs.symtab, &inputs.object, options.symbol_rules, inputs.notes);
	if (!fuzz_succeeds(profile_load(&profile, &recording, path, inputs.object.target,
					options.profile_format, inputs.notes)) ||
	    recording)
		return 0;

	struct error *mismatch = match_profile(&inputs.symtab, &profile);

	/* It goes on regardless, as with --force. */
	if (mismatch)
		fuzz_succeeds(
			rebase_if_unambiguous(&inputs.symtab, &profile, mismatch, inputs.notes));
	fuzz_report(&inputs, &profile);
	return 0;
}
