/* SPDX-License-Identifier: MIT */
/* Finds the entry of .eh_frame that covers an address, and reads its numbers. */
#ifndef GMON_ELF_EH_FRAME_H
#define GMON_ELF_EH_FRAME_H

#include "common/elf/image.h"

/* Reading past the end gives zeros, and sets failed. */
struct gmon_cfi_bytes {
	const uint8_t *at, *end;
	bool failed;
};

uint64_t gmon_cfi_fixed(struct gmon_cfi_bytes *bytes, size_t size);
uint64_t gmon_cfi_unsigned(struct gmon_cfi_bytes *bytes);
int64_t gmon_cfi_signed(struct gmon_cfi_bytes *bytes);

/* Takes that many bytes off the front. */
struct gmon_cfi_bytes gmon_cfi_block(struct gmon_cfi_bytes *bytes, uint64_t size);

struct gmon_cfi_entry {
	uintptr_t start, size;
	uintptr_t handlers; /* its table of exception handlers, or 0 */
	struct gmon_cfi_bytes common_program, program;
	uint64_t code_factor, return_register;
	uint64_t encoding; /* of its addresses */
	int64_t data_factor;
	bool is_signal_frame;
};

bool gmon_cfi_entry_find(struct gmon_cfi_entry *entry, const struct gmon_image *image,
			 uintptr_t address);

/* Those of the image's table, in order of address. */
size_t gmon_cfi_entry_count(const struct gmon_image *image);
bool gmon_cfi_entry_at(struct gmon_cfi_entry *entry, const struct gmon_image *image, size_t index);

/* A number in one of the encodings of pointers, without the base that it may be from. */
uint64_t gmon_cfi_encoded(struct gmon_cfi_bytes *bytes, uint64_t encoding);

/* An address that is absolute, or counts from its own place.  0 stays 0. */
uintptr_t gmon_cfi_pointer(struct gmon_cfi_bytes *bytes, uint64_t encoding);

#endif
