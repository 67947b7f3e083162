/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Text files from nm, as the symbols of -S and as the map of -R. */
#include "fuzz.h"

static void read_as(const char *path, bool is_map)
{
	struct options options = {
		.reports = is_map ? REPORT_FILE_ORDER : 0,
		.output_path = "/dev/null",
		.selection.range = WHOLE_RUN,
		.depth = UINT32_MAX,
		.with_unused = true,
	};
	AUTO(notes) struct notes notes = { 0 };
	AUTO(loaded) struct loaded inputs = { 0 };
	AUTO(classic_file) struct classic_file profile;
	struct nm_listing *listing = is_map ? &inputs.file_map : &inputs.symbol_table;

	fuzz_make_object(&inputs.object, 0);
	fuzz_make_profile(&profile);
	if (!fuzz_succeeds(nm_listing_read(listing, path, is_map)) ||
	    (!is_map && !fuzz_succeeds(nm_listing_replace_symbols(listing, &inputs.object))))
		return;
	load_start(&inputs, &options.load, &notes);
	fuzz_report(&inputs, &options, &profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = fuzz_file(data, size);

	read_as(path, false);
	read_as(path, true);
	return 0;
}
