/* SPDX-License-Identifier: MIT */
/*
 * Finds the rule for an instruction.  Each CPU's sources define these functions, from its unwind
 * tables and, where those fall short, from the instructions themselves.
 */
#ifndef GMON_UNWIND_RULE_H
#define GMON_UNWIND_RULE_H

#include "common/elf/frame_rule.h"
#include "unwind/address_space.h"
#include "unwind/page_cache.h"
#include "unwind/registers.h"

/* The pointer is a return address if follows_call is set, and else where code was interrupted. */
struct gmon_rule gmon_rule_find(const struct gmon_image *image, uintptr_t pointer,
				bool follows_call);

/* Corrects a table's rule for code that was interrupted, where compilers write inexact ones. */
#ifdef GMON_CORRECTS_INTERRUPTED_RULES
struct gmon_rule gmon_rule_when_interrupted(const struct gmon_image *image, uintptr_t address,
					    struct gmon_rule by_table);
#else
#define gmon_rule_when_interrupted(image, address, by_table) (by_table)
#endif

/* Works a rule out from the instructions alone, on the CPUs that can. */
#ifdef GMON_FINDS_RULES_IN_CODE
bool gmon_rule_from_code(struct gmon_rule *rule, const struct gmon_image *image, uintptr_t pointer,
			 bool follows_call);
#else
static inline bool gmon_rule_from_code(struct gmon_rule *rule, const struct gmon_image *image,
				       uintptr_t pointer, bool follows_call)
{
	(void)rule, (void)image, (void)pointer, (void)follows_call;
	return false;
}
#endif

/*
 * Steps to the caller by the table's whole row for the address, which restores more registers than
 * a rule does.  The registers change only if the caller is found.
 */
enum gmon_outcome gmon_table_step(const struct gmon_image *image, uintptr_t address,
				  struct gmon_registers *registers, struct gmon_page_cache *stack);

/* False if the instruction before the pointer is no call, so that it is no return address. */
bool gmon_follows_call(const struct gmon_address_space *space, uintptr_t pointer);

/* The start of the function that has the address, or 0 if the tables do not tell. */
uintptr_t gmon_function_start(const struct gmon_image *image, uintptr_t address);

#endif
