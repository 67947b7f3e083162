/* SPDX-License-Identifier: MIT */
#include "common/elf/eh_frame.h"
#include "os/memory.h"

/* Encodings of pointers, from the Linux Standard Base. */
enum {
	FORMAT_BITS = 0x0f,
	NATIVE = 0x00,
	UNSIGNED_LEB128 = 0x01,
	UNSIGNED_2 = 0x02,
	UNSIGNED_4 = 0x03,
	UNSIGNED_8 = 0x04,
	SIGNED_LEB128 = 0x09,
	SIGNED_2 = 0x0a,
	SIGNED_4 = 0x0b,
	SIGNED_8 = 0x0c,
	FROM_HERE = 0x10,
	FROM_TABLE = 0x30,
	OMITTED = 0xff,
};

enum { LONGEST_ENTRY = 16 << 20 };

uint64_t gmon_cfi_fixed(struct gmon_cfi_bytes *bytes, size_t size)
{
	struct gmon_cfi_bytes field = gmon_cfi_block(bytes, size);
	uint64_t value = 0;

	while (field.end > field.at)
		value = value << 8 | *--field.end;
	return value;
}

static uint64_t read_leb128(struct gmon_cfi_bytes *bytes, bool is_signed)
{
	uint64_t value = 0, byte;
	unsigned shift = 0;

	do {
		byte = gmon_cfi_fixed(bytes, 1);
		value |= (byte & 0x7f) << shift;
		shift += 7;
	} while ((byte & 0x80) && shift < 64);
	return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

uint64_t gmon_cfi_unsigned(struct gmon_cfi_bytes *bytes)
{
	return read_leb128(bytes, false);
}

int64_t gmon_cfi_signed(struct gmon_cfi_bytes *bytes)
{
	return (int64_t)read_leb128(bytes, true);
}

struct gmon_cfi_bytes gmon_cfi_block(struct gmon_cfi_bytes *bytes, uint64_t size)
{
	const uint8_t *start = bytes->at;

	bytes->failed |= size > (uint64_t)(bytes->end - start);
	bytes->at = bytes->failed ? bytes->end : start + size;
	return (struct gmon_cfi_bytes){ start, bytes->failed ? start : bytes->at, bytes->failed };
}

uint64_t gmon_cfi_encoded(struct gmon_cfi_bytes *bytes, uint64_t encoding)
{
	switch (encoding & FORMAT_BITS) {
	case NATIVE:
		return gmon_cfi_fixed(bytes, sizeof(uintptr_t));
	case UNSIGNED_LEB128:
		return gmon_cfi_unsigned(bytes);
	case SIGNED_LEB128:
		return (uint64_t)gmon_cfi_signed(bytes);
	case UNSIGNED_2:
		return gmon_cfi_fixed(bytes, 2);
	case SIGNED_2:
		return (uint64_t)(int16_t)gmon_cfi_fixed(bytes, 2);
	case UNSIGNED_4:
		return gmon_cfi_fixed(bytes, 4);
	case SIGNED_4:
		return (uint64_t)(int32_t)gmon_cfi_fixed(bytes, 4);
	case UNSIGNED_8:
	case SIGNED_8:
		return gmon_cfi_fixed(bytes, 8);
	default:
		bytes->failed = true;
		return 0;
	}
}

/* What follows an entry's length.  Tools that edit binaries leave broken tables. */
static struct gmon_cfi_bytes open_entry(const uint8_t *start)
{
	struct gmon_cfi_bytes bytes = { start, start + 4, false };
	uint64_t length = gmon_is_readable((uintptr_t)start) ? gmon_cfi_fixed(&bytes, 4) : 0;

	if (length < 4 || length > LONGEST_ENTRY ||
	    !gmon_all_readable((uintptr_t)bytes.at, (size_t)length))
		return (struct gmon_cfi_bytes){ .failed = true };
	bytes.end = bytes.at + length;
	return bytes;
}

struct common {
	uint64_t encoding, handlers_encoding;
	bool has_sizes; /* of the data that the letters announce */
};

static bool read_common(struct gmon_cfi_entry *entry, struct common *common, const uint8_t *start)
{
	struct gmon_cfi_bytes bytes = open_entry(start);
	bool is_common = !gmon_cfi_fixed(&bytes, 4);
	uint64_t version = gmon_cfi_fixed(&bytes, 1);
	const uint8_t *letters = bytes.at;

	while (gmon_cfi_fixed(&bytes, 1))
		;
	if (bytes.failed || !is_common || version > 3 || (*letters && *letters != 'z'))
		return false;
	entry->code_factor = gmon_cfi_unsigned(&bytes);
	entry->data_factor = gmon_cfi_signed(&bytes);
	entry->return_register = version == 1 ? gmon_cfi_fixed(&bytes, 1) :
						gmon_cfi_unsigned(&bytes);
	entry->is_signal_frame = false;
	*common = (struct common){ NATIVE, OMITTED, *letters == 'z' };

	struct gmon_cfi_bytes data = gmon_cfi_block(&bytes,
						    *letters ? gmon_cfi_unsigned(&bytes) : 0);

	for (; *letters; letters++) {
		if (*letters == 'R')
			common->encoding = gmon_cfi_fixed(&data, 1);
		else if (*letters == 'P')
			gmon_cfi_encoded(&data, gmon_cfi_fixed(&data, 1));
		else if (*letters == 'L')
			common->handlers_encoding = gmon_cfi_fixed(&data, 1);
		entry->is_signal_frame |= *letters == 'S';
	}
	entry->common_program = bytes;
	return !bytes.failed && !data.failed;
}

/* The sorted table that linkers put in .eh_frame_hdr. */
struct table {
	uint8_t version, frames_encoding, count_encoding, row_encoding;
	int32_t frames;
	uint32_t count;
	struct {
		int32_t start, entry;
	} rows[];
};

static bool is_usable(const struct table *table)
{
	return gmon_all_readable((uintptr_t)table, sizeof(*table)) && table->version == 1 &&
	       table->frames_encoding == (FROM_HERE | SIGNED_4) &&
	       table->count_encoding == UNSIGNED_4 &&
	       table->row_encoding == (FROM_TABLE | SIGNED_4) && table->count &&
	       gmon_is_readable((uintptr_t)&table->rows[table->count - 1]);
}

uintptr_t gmon_cfi_pointer(struct gmon_cfi_bytes *bytes, uint64_t encoding)
{
	uintptr_t here = (uintptr_t)bytes->at;
	uintptr_t value = encoding == OMITTED ? 0 : (uintptr_t)gmon_cfi_encoded(bytes, encoding);

	return value && (encoding & FROM_HERE) ? here + value : value;
}

size_t gmon_cfi_entry_count(const struct gmon_image *image)
{
	const struct table *table = (const void *)image->unwind_table;

	return is_usable(table) ? table->count : 0;
}

bool gmon_cfi_entry_at(struct gmon_cfi_entry *entry, const struct gmon_image *image, size_t index)
{
	const struct table *table = (const void *)image->unwind_table;
	struct gmon_cfi_bytes bytes = open_entry(image->unwind_table + table->rows[index].entry);
	uintptr_t link = (uintptr_t)bytes.at;
	struct common common;

	if (bytes.failed ||
	    !read_common(entry, &common,
			 (const uint8_t *)(link - (uintptr_t)gmon_cfi_fixed(&bytes, 4))))
		return false;
	entry->start = (uintptr_t)(image->unwind_table + table->rows[index].start);
	gmon_cfi_encoded(&bytes, common.encoding);
	entry->size = (uintptr_t)gmon_cfi_encoded(&bytes, common.encoding);
	entry->encoding = common.encoding;
	entry->handlers = 0;
	if (common.has_sizes) {
		struct gmon_cfi_bytes data = gmon_cfi_block(&bytes, gmon_cfi_unsigned(&bytes));

		entry->handlers = gmon_cfi_pointer(&data, common.handlers_encoding);
	}
	entry->program = bytes;
	return !bytes.failed;
}

bool gmon_cfi_entry_find(struct gmon_cfi_entry *entry, const struct gmon_image *image,
			 uintptr_t address)
{
	const struct table *table = (const void *)image->unwind_table;
	intptr_t offset = (intptr_t)(address - (uintptr_t)table);
	size_t low = 0, high = gmon_cfi_entry_count(image);

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (table->rows[middle].start <= offset)
			low = middle;
		else
			high = middle;
	}
	return high && gmon_cfi_entry_at(entry, image, low) && address - entry->start < entry->size;
}
