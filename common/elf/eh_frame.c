/* SPDX-License-Identifier: MIT */
#include "common/elf/eh_frame.h"

#include "common/elf/eh_frame_hdr.h"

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
	OMITTED = 0xff,
};

enum { LONGEST_ENTRY = 16 << 20 };

struct gmon_cfi_bytes gmon_cfi_read(const struct gmon_image *image, uintptr_t address, size_t size)
{
	const uint8_t *start = gmon_memory_read(image->memory, address, size);

	if (!start)
		return (struct gmon_cfi_bytes){ .failed = true };
	return (struct gmon_cfi_bytes){ start, start + size, address - (uintptr_t)start, false };
}

static uintptr_t address_of(const struct gmon_cfi_bytes *bytes)
{
	return (uintptr_t)bytes->at + bytes->shift;
}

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
	return (struct gmon_cfi_bytes){ start, bytes->failed ? start : bytes->at, bytes->shift,
					bytes->failed };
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

uintptr_t gmon_cfi_pointer(struct gmon_cfi_bytes *bytes, uint64_t encoding)
{
	uintptr_t here = address_of(bytes);
	uintptr_t value = encoding == OMITTED ? 0 : (uintptr_t)gmon_cfi_encoded(bytes, encoding);

	return value && (encoding & FROM_HERE) ? here + value : value;
}

/* Returns what follows an entry's length.  Tools that edit binaries leave broken tables. */
static struct gmon_cfi_bytes open_entry(const struct gmon_image *image, uintptr_t address)
{
	struct gmon_cfi_bytes field = gmon_cfi_read(image, address, 4);
	uint64_t length = gmon_cfi_fixed(&field, 4);

	if (length < 4 || length > LONGEST_ENTRY)
		return (struct gmon_cfi_bytes){ .failed = true };
	return gmon_cfi_read(image, address + 4, (size_t)length);
}

/* What a common entry says about the layout of the entries that refer to it. */
struct common {
	uint64_t encoding, handlers_encoding;
	bool has_sizes; /* of the extra data that the letters of its augmentation string announce */
};

static bool read_common(struct gmon_cfi_entry *entry, struct common *common,
			struct gmon_cfi_bytes bytes)
{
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

/* Every CPU whose stacks are walked is little-endian. */
static struct gmon_eh_index index_of(const struct gmon_image *image)
{
	if (!image->unwind_table)
		return (struct gmon_eh_index){ 0 };
	return gmon_eh_index(image->memory, image->unwind_table, false);
}

static bool read_entry(struct gmon_cfi_entry *entry, const struct gmon_image *image,
		       const struct gmon_eh_index *index, size_t row)
{
	uintptr_t address = image->unwind_table + (uintptr_t)gmon_eh_index_entry(index, row);
	struct gmon_cfi_bytes bytes = open_entry(image, address);
	uintptr_t common_address = address_of(&bytes);
	struct common common;

	/* The first field is the distance from itself back to the common entry. */
	common_address -= (uintptr_t)gmon_cfi_fixed(&bytes, 4);
	if (bytes.failed || !read_common(entry, &common, open_entry(image, common_address)))
		return false;
	entry->start = image->unwind_table + (uintptr_t)gmon_eh_index_function(index, row);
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

size_t gmon_cfi_entry_count(const struct gmon_image *image)
{
	return index_of(image).count;
}

bool gmon_cfi_entry_at(struct gmon_cfi_entry *entry, const struct gmon_image *image, size_t row)
{
	struct gmon_eh_index index = index_of(image);

	return row < index.count && read_entry(entry, image, &index, row);
}

bool gmon_cfi_entry_find(struct gmon_cfi_entry *entry, const struct gmon_image *image,
			 uintptr_t address)
{
	struct gmon_eh_index index = index_of(image);
	intptr_t offset = (intptr_t)(address - image->unwind_table);
	size_t low = 0, high = index.count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (gmon_eh_index_function(&index, middle) <= offset)
			low = middle;
		else
			high = middle;
	}
	return high && read_entry(entry, image, &index, low) &&
	       address - entry->start < entry->size;
}
