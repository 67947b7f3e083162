/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers of 1, 2, 4 or 8 bytes, in either order and at any alignment. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t bytes_load(const uint8_t *bytes, unsigned size, bool big_endian)
{
	bool is_swapped = big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	uint16_t half;
	uint32_t word;
	uint64_t wide;

	switch (size) {
	case sizeof(wide):
		memcpy(&wide, bytes, sizeof(wide));
		return is_swapped ? __builtin_bswap64(wide) : wide;
	case sizeof(word):
		memcpy(&word, bytes, sizeof(word));
		return is_swapped ? __builtin_bswap32(word) : word;
	case sizeof(half):
		memcpy(&half, bytes, sizeof(half));
		return is_swapped ? __builtin_bswap16(half) : half;
	default:
		return *bytes;
	}
}

/* Puts 64-bit words into our own order. */
static inline void bytes_decode_words(void *words, size_t size, bool big_endian)
{
	for (uint8_t *at = words; at < (uint8_t *)words + size; at += sizeof(uint64_t))
		memcpy(at, &(uint64_t){ bytes_load(at, sizeof(uint64_t), big_endian) },
		       sizeof(uint64_t));
}

static inline void bytes_store(uint8_t *bytes, unsigned size, bool big_endian, uint64_t value)
{
	for (unsigned i = 0; i < size; i++)
		bytes[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* The low bits of a value as a signed number, to be added to an address. */
static inline uint64_t sign_extend(uint64_t value, unsigned bits)
{
	uint64_t sign = UINT64_C(1) << (bits - 1);

	return ((value & (2 * sign - 1)) ^ sign) - sign;
}

#endif
