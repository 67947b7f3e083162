/* SPDX-License-Identifier: MIT */
#include "common/x86_encoding.h"

/* What follows an opcode.  A "word" has 16 or 32 bits, as the operands have. */
enum form {
	NOTHING = '.',
	MODRM = 'm',
	BYTE = 'b',
	MODRM_BYTE = 'B',
	TWO_BYTES = '2',
	THREE_BYTES = '3',
	WORD = 'w',
	MODRM_WORD = 'W',
	FULL_VALUE = 'v', /* as wide as the operands */
	ADDRESS = 'a',
	SHORT_DISTANCE = 'j',
	LONG_DISTANCE = 'J',
	BYTE_IF_TEST = 't', /* after a ModRM byte, which says whether it is a test */
	WORD_IF_TEST = 'T',
	MODRM_TWO_BYTES = 'X',
	REFUSED = '-', /* a prefix, an escape, not valid, or not the same on every CPU */
};

/* A row for each value of the opcode's high four bits. */
static const char one_byte_forms[16][17] = {
	"mmmmbw--mmmmbw--", /* 00 */
	"mmmmbw--mmmmbw--", /* 10 */
	"mmmmbw--mmmmbw--", /* 20 */
	"mmmmbw--mmmmbw--", /* 30 */
	"----------------", /* 40 */
	"................", /* 50 */
	"---m----wWbB....", /* 60 */
	"jjjjjjjjjjjjjjjj", /* 70 */
	"BW-Bmmmmmmmmmmmm", /* 80 */
	"..........-.....", /* 90 */
	"aaaa....bw......", /* a0 */
	"bbbbbbbbvvvvvvvv", /* b0 */
	"BB2.--BW3.2..b-.", /* c0 */
	"mmmm---.mmmmmmmm", /* d0 */
	"jjjjbbbbJJ-j....", /* e0 */
	"-.--..tT......mm", /* f0 */
};

static const char forms_after_0f[16][17] = {
	"mmmm-.....-.-m.B", /* 00 */
	"mmmmmmmmmmmmmmmm", /* 10 */
	"--------mmmmmmmm", /* 20 */
	"......-.--------", /* 30 */
	"mmmmmmmmmmmmmmmm", /* 40 */
	"mmmmmmmmmmmmmmmm", /* 50 */
	"mmmmmmmmmmmmmmmm", /* 60 */
	"BBBBmmm.mm--mmmm", /* 70 */
	"JJJJJJJJJJJJJJJJ", /* 80 */
	"mmmmmmmmmmmmmmmm", /* 90 */
	"...mBmmm...mBmmm", /* a0 */
	"mmmmmmmmmmBmmmmm", /* b0 */
	"mmBmBBBm........", /* c0 */
	"mmmmmmmmmmmmmmmm", /* d0 */
	"mmmmmmmmmmmmmmmm", /* e0 */
	"mmmmmmmmmmmmmmm-", /* f0 */
};

enum { REPNE = 0xf2, REP = 0xf3 };
enum { ESCAPE = 0x0f, VEX_2 = 0xc5, VEX_3 = 0xc4, EVEX = 0x62, XOP = 0x8f };
enum { MAP_HALF = 5, MAP_HALF_38, MAP_XOP_BYTE = 8, MAP_XOP, MAP_XOP_WORD, MAP_BITS = 0x1f };

/* The bytes are a copy with zeros behind it, so only the final length needs a check. */
struct reading {
	uint8_t bytes[2 * LONGEST_INSTRUCTION + 2];
	uint8_t at;
	bool forbids_vector; /* it has a prefix that VEX and its like stand for */
	struct encoding *encoding;
};

static uint8_t take(struct reading *reading)
{
	return reading->bytes[reading->at++];
}

static bool is_prefix(uint8_t byte)
{
	return (byte & 0xe7) == 0x26 || (byte & 0xfc) == 0x64 || byte == 0xf0 || byte == REPNE ||
	       byte == REP;
}

/* REX must be the last prefix.  One after it is taken for an opcode, and refused. */
static void read_prefixes(struct reading *reading)
{
	struct encoding *encoding = reading->encoding;

	while (is_prefix(reading->bytes[reading->at])) {
		uint8_t prefix = take(reading);

		encoding->has_short_operands |= prefix == 0x66;
		encoding->has_short_addresses |= prefix == 0x67;
		encoding->has_repne |= prefix == REPNE;
		encoding->has_rep |= prefix == REP;
		encoding->has_segment |= prefix == 0x64 || prefix == 0x65;
		reading->forbids_vector |= prefix == 0x66 || prefix >= 0xf0;
	}
	if ((reading->bytes[reading->at] & 0xf0) == 0x40) {
		encoding->rex = take(reading);
		reading->forbids_vector = true;
	}
}

static enum form form_in(const char forms[16][17], uint8_t opcode)
{
	return (enum form)forms[opcode / 16][opcode % 16];
}

static enum form vector_form(uint8_t prefix, uint8_t map, uint8_t opcode)
{
	enum { ZERO_UPPER = 0x77 };
	enum form plain = form_in(forms_after_0f, opcode);

	if (prefix == XOP)
		return map == MAP_XOP_BYTE ? MODRM_BYTE :
		       map == MAP_XOP	   ? MODRM :
		       map == MAP_XOP_WORD ? MODRM_WORD :
					     REFUSED;
	if (map == MAP_0F && opcode == ZERO_UPPER)
		return prefix == EVEX ? REFUSED : NOTHING;
	if (map == MAP_0F3A || (map == MAP_0F && plain == MODRM_BYTE))
		return MODRM_BYTE;
	if (map == MAP_0F)
		return plain == LONG_DISTANCE ? REFUSED : MODRM;
	return map == MAP_0F38 || (prefix == EVEX && (map == MAP_HALF || map == MAP_HALF_38)) ?
		       MODRM :
		       REFUSED;
}

/* The bits that name registers are inverted. */
static void read_vector_fields(struct encoding *encoding, uint8_t prefix, const uint8_t *payload)
{
	bool is_short = prefix == VEX_2;
	unsigned last = payload[!is_short], extensions = ~(unsigned)*payload >> 5;

	encoding->rex = is_short ? extensions & REX_R :
				   (extensions & (REX_R | REX_X | REX_B)) | (last >> 4 & REX_W);
	encoding->vector_operand = ~last >> 3 & 0xf;
	encoding->has_rep = (last & 3) == 2;
	encoding->has_repne = (last & 3) == 3;
}

/* EVEX has two fixed bits.  Later extensions use them, with other rules. */
static enum form read_vector_opcode(struct reading *reading, uint8_t prefix)
{
	enum { EVEX_MAP_AND_ZERO = 0x0f, EVEX_ONE = 0x04 };
	struct encoding *encoding = reading->encoding;
	const uint8_t *payload = reading->bytes + reading->at;

	encoding->is_vector = true;
	read_vector_fields(encoding, prefix, payload);
	encoding->map = prefix == VEX_2 ?
				MAP_0F :
				*payload & (prefix == EVEX ? EVEX_MAP_AND_ZERO : MAP_BITS);
	if (prefix == EVEX)
		encoding->evex_at = reading->at;
	reading->at = (uint8_t)(reading->at + (prefix == VEX_2 ? 1 : prefix == EVEX ? 3 : 2));
	encoding->opcode = take(reading);
	if (reading->forbids_vector || (prefix == EVEX && !(payload[1] & EVEX_ONE)))
		return REFUSED;
	return vector_form(prefix, encoding->map, encoding->opcode);
}

static enum form read_escaped_opcode(struct reading *reading)
{
	enum { EXTRACT_OR_INSERT = 0x78 };
	struct encoding *encoding = reading->encoding;
	uint8_t second = take(reading);

	encoding->map = second == 0x38 ? MAP_0F38 : second == 0x3a ? MAP_0F3A : MAP_0F;
	encoding->opcode = encoding->map == MAP_0F ? second : take(reading);
	if (encoding->map != MAP_0F)
		return encoding->map == MAP_0F38 ? MODRM : MODRM_BYTE;
	if (second == EXTRACT_OR_INSERT && (encoding->has_short_operands || encoding->has_repne))
		return MODRM_TWO_BYTES;
	return form_in(forms_after_0f, second);
}

static enum form read_opcode(struct reading *reading)
{
	uint8_t first = take(reading);

	/* XOP shares its first byte with a pop, whose ModRM byte reads as a lower map. */
	if (first == VEX_2 || first == VEX_3 || first == EVEX ||
	    (first == XOP && (reading->bytes[reading->at] & MAP_BITS) >= MAP_XOP_BYTE))
		return read_vector_opcode(reading, first);
	if (first == ESCAPE)
		return read_escaped_opcode(reading);
	reading->encoding->opcode = first;
	/* The second byte of xbegin only looks like a ModRM byte. */
	if (first == 0xc7 && reading->bytes[reading->at] == 0xf8) {
		reading->at++;
		return LONG_DISTANCE;
	}
	return form_in(one_byte_forms, first);
}

static void read_modrm(struct reading *reading)
{
	enum { PLAIN_MODE, BYTE_MODE, LONG_MODE, REGISTER_MODE };
	enum { HAS_SIB = 4, NO_BASE = 5 };
	struct encoding *encoding = reading->encoding;

	encoding->modrm_at = reading->at;

	uint8_t modrm = take(reading), mode = modrm >> 6, base = modrm & 7;

	if (mode == REGISTER_MODE)
		return;
	encoding->is_relative = mode == PLAIN_MODE && base == NO_BASE;
	if (base == HAS_SIB)
		base = take(reading) & 7;
	if (mode == BYTE_MODE) {
		reading->at++;
	} else if (mode == LONG_MODE || base == NO_BASE) {
		encoding->displacement_at = reading->at;
		reading->at += sizeof(int32_t);
	}
}

static bool has_short_words(const struct encoding *encoding)
{
	return encoding->has_short_operands && !(encoding->rex & REX_W);
}

/* The form must not be REFUSED. */
static uint8_t immediate_size(const struct reading *reading, enum form form)
{
	enum { BEYOND_TESTS = 0x30 };
	const struct encoding *encoding = reading->encoding;
	uint8_t word = has_short_words(encoding) ? 2 : 4;
	bool is_test = !(reading->bytes[encoding->modrm_at] & BEYOND_TESTS);

	switch (form) {
	case BYTE:
	case MODRM_BYTE:
	case SHORT_DISTANCE:
		return 1;
	case TWO_BYTES:
	case MODRM_TWO_BYTES:
		return 2;
	case THREE_BYTES:
		return 3;
	case WORD:
	case MODRM_WORD:
	case LONG_DISTANCE:
		return word;
	case FULL_VALUE:
		return encoding->rex & REX_W ? 8 : word;
	case ADDRESS:
		return encoding->has_short_addresses ? 4 : 8;
	case BYTE_IF_TEST:
		return is_test ? 1 : 0;
	case WORD_IF_TEST:
		return is_test ? word : 0;
	default:
		return 0;
	}
}

static bool has_modrm(enum form form)
{
	return form == MODRM || form == MODRM_BYTE || form == MODRM_WORD ||
	       form == MODRM_TWO_BYTES || form == BYTE_IF_TEST || form == WORD_IF_TEST;
}

bool gmon_encoding_read(struct encoding *encoding, const uint8_t *bytes, size_t room)
{
	struct reading reading = { .encoding = encoding };

	*encoding = (struct encoding){ 0 };
	room = room < LONGEST_INSTRUCTION ? room : LONGEST_INSTRUCTION;
	for (size_t i = 0; i < room; i++)
		reading.bytes[i] = bytes[i];
	read_prefixes(&reading);

	enum form form = read_opcode(&reading);
	bool is_branch = form == SHORT_DISTANCE || form == LONG_DISTANCE;

	/* AMD's CPUs heed the size of a branch's operand, and Intel's do not. */
	if (form == REFUSED || (is_branch && has_short_words(encoding)))
		return false;
	if (has_modrm(form))
		read_modrm(&reading);
	if (is_branch)
		encoding->distance_size = immediate_size(&reading, form);
	encoding->size = reading.at + immediate_size(&reading, form);
	return encoding->size <= room;
}
