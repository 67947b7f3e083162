/* SPDX-License-Identifier: MIT */
/* Shortens a row of a module's .eh_frame to a rule.  It is signal-safe. */
#ifndef GMON_ELF_CFI_RULE_H
#define GMON_ELF_CFI_RULE_H

#include "common/elf/frame_rule.h"
#include "common/image.h"

/* The rule is all zero if the tables have no row for the address. */
struct gmon_rule gmon_cfi_find(const struct gmon_image *image, uintptr_t address);

#endif
