/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/export/profile_file.h"

#include "common/format/gmon_out.h"
#include "input/classic_formats.h"

enum { MOST_MEGABYTES = 1024 };

struct writer {
	struct printer *out;
	const struct classic_file *file;
	struct target target;
};

static void put(const struct writer *writer, unsigned size, uint64_t value)
{
	uint8_t bytes[sizeof(value)];

	bytes_store(bytes, size, writer->target.big_endian, value);
	print_bytes(writer->out, bytes, size);
}

static void put_address(const struct writer *writer, uint64_t value)
{
	put(writer, writer->target.address_size, value);
}

static uint64_t greatest(unsigned size)
{
	return UINT64_MAX >> 8 * (sizeof(uint64_t) - size);
}

/* A count is spread over records: each but its last is full. */
static uint64_t record_count(uint64_t count, unsigned size)
{
	return count ? (count - 1) / greatest(size) + 1 : 1;
}

static uint64_t share(uint64_t count, unsigned size, uint64_t record)
{
	uint64_t full = count / greatest(size);

	return record < full ? greatest(size) : record == full ? count % greatest(size) : 0;
}

static void put_bins(const struct writer *writer, const struct histogram *histogram,
		     uint64_t record)
{
	size_t next = 0;

	for (uint32_t index = 0; index < histogram->bin_count; index++) {
		bool is_used = next < histogram->bins.length &&
			       histogram->bins.items[next].index == index;

		put(writer, GMON_BIN_SIZE,
		    is_used ? share(histogram->bins.items[next++].count, GMON_BIN_SIZE, record) :
			      0);
	}
}

static void put_arcs(const struct writer *writer, unsigned count_size)
{
	bool is_tagged = writer->file->format == CLASSIC_TAGGED;

	FOR_EACH (arc, writer->file->arcs)
		for (uint64_t record = 0; record < record_count(arc->count, count_size); record++) {
			if (is_tagged)
				put(writer, 1, GMON_RECORD_ARC);
			put_address(writer, arc->caller);
			put_address(writer, arc->callee);
			put(writer, is_tagged ? count_size : writer->target.address_size,
			    share(arc->count, count_size, record));
		}
}

static void put_blocks(const struct writer *writer)
{
	unsigned size = writer->target.address_size;
	uint64_t entries = 0;

	FOR_EACH (block, writer->file->blocks)
		entries += record_count(block->count, size);
	if (!entries)
		return;
	put(writer, 1, GMON_RECORD_BLOCKS);
	put(writer, WORD_SIZE, entries);
	FOR_EACH (block, writer->file->blocks)
		for (uint64_t record = 0; record < record_count(block->count, size); record++) {
			put_address(writer, block->address);
			put_address(writer, share(block->count, size, record));
		}
}

/* The terms of all the records that the count is spread over. */
static uint64_t check_terms(uint64_t caller, uint64_t address, uint64_t count, unsigned size)
{
	uint64_t full = record_count(count, size) - 1;

	return full * gmon_check_term(caller, address, greatest(size)) +
	       gmon_check_term(caller, address, share(count, size, full));
}

static struct gmon_stamp make_stamp(const struct classic_file *file)
{
	struct gmon_stamp stamp = { .mark = GMON_STAMP_MARK };
	uint64_t check = 0;

	if (!file->stamp.present)
		return (struct gmon_stamp){ 0 };
	FOR_EACH (histogram, file->histograms) {
		check += histogram_record_count(histogram) *
			 gmon_check_term(histogram->low, histogram->high, histogram->rate);
		FOR_EACH (bin, histogram->bins)
			check += check_terms(0, histogram_bin_start(histogram, bin->index),
					     bin->count, GMON_BIN_SIZE);
	}
	FOR_EACH (arc, file->arcs)
		check += check_terms(arc->caller, arc->callee, arc->count, WORD_SIZE);
	bytes_store(stamp.profile_id, sizeof(stamp.profile_id), false, file->stamp.profile_id);
	bytes_store(stamp.build_tag, sizeof(stamp.build_tag), false, file->stamp.build_tag);
	bytes_store(stamp.content_check, sizeof(stamp.content_check), false, check);
	return stamp;
}

static void put_tagged(const struct writer *writer)
{
	const struct classic_file *file = writer->file;
	struct gmon_stamp stamp = make_stamp(file);

	print(writer->out, GMON_FILE_MAGIC);
	put(writer, WORD_SIZE, GMON_FILE_VERSION);
	print_bytes(writer->out, &stamp, sizeof(stamp));
	FOR_EACH (histogram, file->histograms)
		for (uint64_t record = 0, records = histogram_record_count(histogram);
		     record < records; record++) {
			put(writer, 1, GMON_RECORD_HISTOGRAM);
			put_address(writer, histogram->low);
			put_address(writer, histogram->high);
			put(writer, WORD_SIZE, histogram->bin_count);
			put(writer, WORD_SIZE, histogram->rate);
			print_bytes(writer->out, file->unit.name, GMON_UNIT_NAME_SIZE);
			print_bytes(writer->out, &file->unit.letter, 1);
			put_bins(writer, histogram, record);
		}
	put_arcs(writer, WORD_SIZE);
	put_blocks(writer);
}

static struct error *put_bsd(const struct writer *writer)
{
	const struct classic_file *file = writer->file;
	const struct histogram *histogram = file->histograms.items;
	unsigned address_size = writer->target.address_size;

	if (file->histograms.length != 1 || histogram_record_count(histogram) > 1 ||
	    file->blocks.length || !unit_is_seconds(&file->unit))
		return error_advise(
			error_new(
				file->path,
				"the sum does not fit the BSD format, which has one histogram of seconds, "
				"at most 65535 samples in a bin, and no basic blocks"),
			"Leave out -O, for the tagged format.");
	put_address(writer, histogram->low);
	put_address(writer, histogram->high);
	put(writer, WORD_SIZE,
	    2 * address_size + 3 * WORD_SIZE + BSD44_SPARE_SIZE +
		    (uint64_t)histogram->bin_count * GMON_BIN_SIZE);
	put(writer, WORD_SIZE, BSD44_VERSION);
	put(writer, WORD_SIZE, histogram->rate);
	print_bytes(writer->out, (uint8_t[BSD44_SPARE_SIZE]){ 0 }, BSD44_SPARE_SIZE);
	put_bins(writer, histogram, 0);
	put_arcs(writer, writer->target.has_short_long ? WORD_SIZE : address_size);
	return NULL;
}

static double size_in_bytes(const struct classic_file *file, unsigned address_size)
{
	double header = 1 + 2 * address_size + 2 * WORD_SIZE + GMON_UNIT_NAME_SIZE + 1, size = 0;

	FOR_EACH (histogram, file->histograms)
		size += (double)histogram_record_count(histogram) *
			(header + (double)histogram->bin_count * GMON_BIN_SIZE);
	FOR_EACH (arc, file->arcs)
		size += (double)record_count(arc->count, WORD_SIZE) *
			(1 + 2 * address_size + WORD_SIZE);
	FOR_EACH (block, file->blocks)
		size += (double)record_count(block->count, address_size) * 2 * address_size;
	return size;
}

struct error *profile_file_write(struct printer *out, const struct classic_file *file,
				 struct target target)
{
	struct writer writer = { out, file, target };

	if (size_in_bytes(file, target.address_size) / (1 << 20) > MOST_MEGABYTES)
		return error_advise(
			error_new(
				file->path,
				"the sum would take more than %d MB, because the format spreads large counts over many records",
				MOST_MEGABYTES),
			"Keep several sums, and name them all for a report.");
	if (file->format != CLASSIC_TAGGED)
		return put_bsd(&writer);
	put_tagged(&writer);
	return NULL;
}
