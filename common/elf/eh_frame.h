/* SPDX-License-Identifier: MIT */
/*
 * Finds the entry of .eh_frame that covers an address, and decodes its fixed fields.  An entry (an
 * FDE) has the call-frame information of one function, and shares the start of that with others in
 * a common entry (a CIE).  All of it is signal-safe.
 */
#ifndef GMON_ELF_EH_FRAME_H
#define GMON_ELF_EH_FRAME_H

#include "common/image.h"

/* A cursor over some bytes.  Reading past their end gives zeros, and sets failed. */
struct gmon_cfi_bytes {
	const uint8_t *at, *end;
	uintptr_t shift; /* added to a pointer, it gives that byte's address in the image */
	bool failed;
};

/* The cursor has failed already if the bytes cannot be read. */
struct gmon_cfi_bytes gmon_cfi_read(const struct gmon_image *image, uintptr_t address, size_t size);

/* These take a number off the front: of that many bytes, low byte first, or in LEB128. */
uint64_t gmon_cfi_fixed(struct gmon_cfi_bytes *bytes, size_t size);
uint64_t gmon_cfi_unsigned(struct gmon_cfi_bytes *bytes);
int64_t gmon_cfi_signed(struct gmon_cfi_bytes *bytes);

/* Takes a number in one of the encodings of pointers, without adding the base that it names. */
uint64_t gmon_cfi_encoded(struct gmon_cfi_bytes *bytes, uint64_t encoding);

/* Takes an address that is absolute, or that counts from its own place.  0 stays 0. */
uintptr_t gmon_cfi_pointer(struct gmon_cfi_bytes *bytes, uint64_t encoding);

/* Takes that many bytes off the front, and returns a cursor over them. */
struct gmon_cfi_bytes gmon_cfi_block(struct gmon_cfi_bytes *bytes, uint64_t size);

struct gmon_cfi_entry {
	uintptr_t start, size; /* of the function */
	uintptr_t handlers; /* the address of its table of exception handlers, or 0 */
	struct gmon_cfi_bytes common_program, program; /* the instructions that build its rows */
	uint64_t code_factor, return_register;
	uint64_t encoding; /* of the addresses in the programs */
	int64_t data_factor;
	bool is_signal_frame;
};

bool gmon_cfi_entry_find(struct gmon_cfi_entry *entry, const struct gmon_image *image,
			 uintptr_t address);

/* These list all entries of the image's index, in order of address. */
size_t gmon_cfi_entry_count(const struct gmon_image *image);
bool gmon_cfi_entry_at(struct gmon_cfi_entry *entry, const struct gmon_image *image, size_t row);

#endif
