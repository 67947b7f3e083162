/* SPDX-License-Identifier: MIT */
/* The records of a signal's context are those of Linux's <asm/sigcontext.h>. */
#include "signal_context.h"
#include <signal.h>
#include <stddef.h>

enum { SVE_RECORD = 0x53564501, EXTRA_RECORD = 0x45585401, GRANULE_SIZE = 8 };

/* The start of every record, with the first fields of those two kinds. */
struct __attribute__((may_alias)) record {
	uint32_t magic, size;
	union {
		uint16_t vector_size;
		struct {
			uint64_t start;
			uint32_t size;
		} extra;
	};
};

static const struct record *find_record(const uint8_t *space, size_t size, uint32_t magic)
{
	for (size_t at = 0; at + sizeof(struct record) <= size;) {
		const struct record *record = (const void *)(space + at);

		if (record->magic == magic)
			return record;
		if (!record->magic || !record->size)
			break;
		at += record->size;
	}
	return NULL;
}

/* With long vectors, the record does not fit in the context and lies in extra space. */
uintptr_t gmon_context_vector_length(const ucontext_t *context)
{
	const uint8_t *space = (const uint8_t *)context->uc_mcontext.__reserved;
	size_t size = sizeof(context->uc_mcontext.__reserved);
	const struct record *record = find_record(space, size, SVE_RECORD);
	const struct record *link = record ? NULL : find_record(space, size, EXTRA_RECORD);

	if (link)
		record = find_record((const uint8_t *)link->extra.start, link->extra.size,
				     SVE_RECORD);
	return record ? record->vector_size / GRANULE_SIZE : 0;
}
