/* SPDX-License-Identifier: MIT */
/* Fails to compile if offsets.h is wrong about the C. */
#include "trace/sites/site_table.h"
#include "trace/thread/thread_trace.h"

#define CONSTANT(name, expression, value)                                                          \
	_Static_assert((expression) == (value), "offsets.h is wrong about " #name);
#define OFFSET(name, type, member, offset) CONSTANT(name, offsetof(struct type, member), offset)

#include "trace/x86_64/offsets.h"
