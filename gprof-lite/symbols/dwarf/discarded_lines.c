/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/dwarf/discarded_lines.h"

#include <dwarf.h>

#include "base/bytes.h"

/* What is left of some bytes.  Reading beyond their end gives zeros. */
struct bytes {
	uint8_t *at, *end;
	bool big_endian;
};

static struct bytes take(struct bytes *bytes, uint64_t size)
{
	struct bytes part = *bytes;

	if (size < (uint64_t)(bytes->end - bytes->at))
		part.end = part.at + size;
	bytes->at = part.end;
	return part;
}

static uint64_t take_number(struct bytes *bytes, unsigned size)
{
	struct bytes part = take(bytes, size);

	return part.end - part.at == size ? bytes_load(part.at, size, bytes->big_endian) : 0;
}

static uint64_t take_leb128(struct bytes *bytes)
{
	uint64_t value = 0, byte = 0x80;

	for (unsigned shift = 0; byte & 0x80; shift += 7) {
		byte = take_number(bytes, 1);
		value |= shift < 64 ? (byte & 0x7f) << shift : 0;
	}
	return value;
}

enum sequence_state { NO_ADDRESS_YET, LIVE, DISCARDED };

static enum sequence_state follow_extended(struct bytes operation, enum sequence_state state,
					   const struct object *object)
{
	uint64_t opcode = take_number(&operation, 1);
	size_t size = (size_t)(operation.end - operation.at);

	if (opcode == DW_LNE_end_sequence)
		return NO_ADDRESS_YET;
	if (opcode != DW_LNE_set_address || (size != sizeof(uint32_t) && size != sizeof(uint64_t)))
		return state;

	uint64_t address = bytes_load(operation.at, (unsigned)size, operation.big_endian);

	if (state == LIVE || (state == NO_ADDRESS_YET && object_code_at(object, address)))
		return LIVE;
	/* libdw counts on from there in 64 bits, so neither comes round to 0. */
	bytes_store(operation.at, (unsigned)size, operation.big_endian,
		    size == sizeof(uint32_t) ? UINT32_MAX : UINT64_C(1) << 63);
	return DISCARDED;
}

/* Section 6.2.4 of DWARF 5 has the header, and 6.2.5 the operations. */
static void follow_table(struct bytes table, unsigned offset_size, const struct object *object)
{
	uint64_t version = take_number(&table, sizeof(uint16_t));
	enum sequence_state state = NO_ADDRESS_YET;

	take(&table, version >= 5 ? 2 : 0);

	struct bytes header = take(&table, take_number(&table, offset_size));

	take(&header, version >= 4 ? 5 : 4);

	uint64_t first_special = take_number(&header, 1);
	struct bytes operand_counts = take(&header, first_special - 1);

	while (table.at < table.end) {
		uint8_t opcode = *table.at++;

		if (opcode > operand_counts.end - operand_counts.at)
			continue;
		if (!opcode)
			state = follow_extended(take(&table, take_leb128(&table)), state, object);
		else if (opcode == DW_LNS_fixed_advance_pc)
			take(&table, sizeof(uint16_t));
		else
			for (unsigned i = 0; i < operand_counts.at[opcode - 1]; i++)
				take_leb128(&table);
	}
}

void dwarf_move_discarded_lines(uint8_t *tables, size_t size, const struct object *object)
{
	struct bytes rest = { .end = tables + size, .big_endian = object->target.big_endian };

	for (rest.at = tables; rest.at < rest.end;) {
		uint64_t length = take_number(&rest, sizeof(uint32_t));
		bool is_wide = length == DWARF3_LENGTH_64_BIT;

		if (is_wide)
			length = take_number(&rest, sizeof(uint64_t));
		follow_table(take(&rest, length), is_wide ? sizeof(uint64_t) : sizeof(uint32_t),
			     object);
	}
}
