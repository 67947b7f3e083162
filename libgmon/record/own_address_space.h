/* SPDX-License-Identifier: MIT */
/* This process, as the unwinder sees it. */
#ifndef GMON_RECORD_OWN_ADDRESS_SPACE_H
#define GMON_RECORD_OWN_ADDRESS_SPACE_H

#include "unwind/address_space.h"

/* Its frames are named by the pinned addresses of the record, which must exist. */
struct gmon_address_space gmon_own_address_space(void);

/* The tracer sets this before a profile runs; see tail_call_return in the address space. */
extern GMON_HIDDEN uintptr_t gmon_tail_call_return;

#endif
