/* SPDX-License-Identifier: MIT */
/*
 * Shortens a row of a module's .eh_frame to a rule.  Not libgcc's unwinder,
 * which takes locks, trusts the stack and remembers nothing.
 */
#ifndef GMON_UNWIND_CFI_RULE_H
#define GMON_UNWIND_CFI_RULE_H

#include "unwind/rule.h"

struct gmon_rule gmon_cfi_find(const struct gmon_image *image, uintptr_t address);

#endif
