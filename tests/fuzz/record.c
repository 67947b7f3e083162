/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Records, live and sealed.  The first byte chooses the reports. */
#include "base/bytes.h"
#include "common/format/trace.h"
#include "fuzz.h"
#include "input/read.h"

/* No mutation would get past a check by chance. */
static void mend_blocks(uint8_t *bytes, size_t size)
{
	static uint32_t words[GMON_BLOCK_WORDS];
	struct gmon_block block;

	for (size_t at = 0; size - at >= sizeof(block); at += block.size) {
		memcpy(&block, bytes + at, sizeof(block));
		if (block.size > size - at || block.word_count > GMON_BLOCK_WORDS ||
		    sizeof(block) + block.word_count * sizeof(*words) > block.size)
			return;
		memcpy(words, bytes + at + sizeof(block), block.word_count * sizeof(*words));
		block.sum = gmon_block_sum(words, block.word_count);
		block.check = gmon_block_check(&block);
		memcpy(bytes + at, &block, sizeof(block));
	}
}

static void mend_checks(uint8_t *bytes, size_t size)
{
	struct gmon_record_header header;
	struct gmon_chunk chunk;

	if (size < sizeof(header))
		return;
	memcpy(&header, bytes, sizeof(header));
	header.check = gmon_header_check(&header);
	memcpy(bytes, &header, sizeof(header));
	for (size_t at = sizeof(header); size - at >= sizeof(chunk);) {
		memcpy(&chunk, bytes + at, sizeof(chunk));

		uint64_t length = chunk.label >> GMON_KIND_BITS;

		if (length > size - at - sizeof(chunk) || length % sizeof(uint64_t))
			return;

		bool has_blocks = chunk.label == gmon_chunk_label(GMON_CHUNK_BLOCKS, length);

		if (has_blocks)
			mend_blocks(bytes + at + sizeof(chunk), length);
		chunk.check =
			gmon_check_words(gmon_check_words(0, &chunk.label, sizeof(chunk.label)),
					 bytes + at + sizeof(chunk),
					 header.form == GMON_FORM_LIVE || has_blocks ? 0 : length);
		memcpy(bytes + at, &chunk, sizeof(chunk));
		at += sizeof(chunk) + length;
	}
}

static bool add_record(struct loaded *inputs, const char *path)
{
	struct record *record = NULL;

	if (!fuzz_succeeds(read_record_file(&record, path, RECORD_WHOLE, inputs->notes)))
		return false;
	ARRAY_PUSH(inputs->records) = record;
	ARRAY_PUSH(inputs->paths) = path;
	ARRAY_PUSH(inputs->files) = (struct file_info){ .path = path, .record = record };
	/* The parser is under test, not the files of this machine. */
	FOR_EACH (process, record->processes)
		FOR_EACH (mapping, process->mappings)
			for (char *slash; (slash = strchr(mapping->path, '/'));)
				*slash = '_';
	return true;
}

static void choose_format(struct options *options, uint8_t choice)
{
	static const char *const names[] = { "stats",  "nesting",   "tree",  "stacks",
					     "chrome", "folded",    "pprof", "json",
					     "csv",    "callgrind", "dot",   "html" };

	*options = (struct options){
		.format = names[(choice % 4U + choice / 32U % 4 * 4) % ARRAY_SIZE(names)],
		.output_path = "/dev/null",
		.selection.range = WHOLE_RUN,
		.depth = UINT32_MAX,
	};
	if (choice & 4) {
		options->depth = 2;
		ARRAY_PUSH(options->selectors) = (struct used_selector){ .selector = BY_STACK };
	}
	if (choice & 8) {
		options->selection.range = (struct time_range){ 20, 2e9 };
		ARRAY_PUSH(options->selectors) = (struct used_selector){ .selector = BY_TIME };
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (!size)
		return 0;

	AUTO(pointer) uint8_t *bytes = xmemdup(data + 1, size - 1, size);
	AUTO(options)
	struct options options = {
		.reports = *data & 1 ? REPORT_SUM :
			   *data & 2 ? REPORT_MODULES | REPORT_THREADS | REPORT_FILE_INFO |
					       REPORT_COUNTS | REPORT_FUNCTION_ORDER :
				       0,
		.output_path = "/dev/null",
		.sum_path = "/dev/null",
		.selection.by_line = *data & 4,
		.selection.range = WHOLE_RUN,
		.depth = UINT32_MAX,
		.per_thread = (*data & 9) == 8,
	};
	AUTO(notes) struct notes notes = { 0 };
	AUTO(loaded) struct loaded inputs = { 0 };

	if (*data & 128)
		choose_format(&options, *data);
	if (!(*data & 16))
		mend_checks(bytes, size - 1);
	fuzz_make_object(&inputs.object, 0);
	options.load.force = options.load.needs_sum = true;
	load_start(&inputs, &options.load, &notes);
	if (add_record(&inputs, fuzz_file(bytes, size - 1)))
		fuzz_write_reports(&inputs, &options);
	return 0;
}
