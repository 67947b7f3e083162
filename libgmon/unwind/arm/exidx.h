/* SPDX-License-Identifier: MIT */
/* Reads .ARM.exidx, whose rules hold at calls but not in prologues and epilogues. */
#ifndef GMON_UNWIND_ARM_EXIDX_H
#define GMON_UNWIND_ARM_EXIDX_H

#include "unwind/rule.h"

struct gmon_rule gmon_exidx_find(const struct gmon_image *image, uintptr_t address);

#endif
