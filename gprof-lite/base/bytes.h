/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers of 1, 2, 4 or 8 bytes, in either order and at any alignment. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t bytes_load(const uint8_t *bytes, unsigned size, bool big_endian)
{
	uint16_t half;
	uint32_t word;
	uint64_t wide;

	switch (size) {
	case sizeof(wide):
		memcpy(&wide, bytes, sizeof(wide));
		return big_endian ? be64toh(wide) : le64toh(wide);
	case sizeof(word):
		memcpy(&word, bytes, sizeof(word));
		return big_endian ? be32toh(word) : le32toh(word);
	case sizeof(half):
		memcpy(&half, bytes, sizeof(half));
		return big_endian ? be16toh(half) : le16toh(half);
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
