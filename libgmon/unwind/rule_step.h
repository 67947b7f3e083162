/* SPDX-License-Identifier: MIT */
/*
 * Steps from a frame to its caller by a rule.  It is inline, because nearly every frame needs it.
 */
#ifndef GMON_UNWIND_RULE_STEP_H
#define GMON_UNWIND_RULE_STEP_H

#include "unwind/rule.h"

GMON_INLINE enum gmon_outcome gmon_rule_read(const struct gmon_rule *rule, enum gmon_followed which,
					     const struct gmon_registers *registers,
					     struct gmon_page_cache *stack, uintptr_t base,
					     uintptr_t *value)
{
	uintptr_t origin = base;

	if (rule->savings[which] != GMON_SAVED_FROM_BASE) {
		if (rule->savings[which] != GMON_SAVED_FROM_FRAME)
			return GMON_NOT_FOUND;
		if (!gmon_register_is_known(registers, GMON_DWARF_FRAME))
			return GMON_LACKS_REGISTER;
		origin = registers->values[GMON_DWARF_FRAME];
	}
	return gmon_stack_word(stack, registers->values[GMON_DWARF_SP],
			       origin + (uintptr_t)rule->offsets[which], value) ?
		       GMON_FOUND :
		       GMON_NOT_FOUND;
}

/* Returns the register's bit if the caller's value is known. */
GMON_INLINE uint64_t gmon_rule_restore(const struct gmon_rule *rule, enum gmon_followed which,
				       unsigned index, struct gmon_registers *registers,
				       struct gmon_page_cache *stack, uintptr_t base)
{
	if (rule->savings[which] == GMON_UNCHANGED)
		return registers->known & GMON_REGISTER_BIT(index);
	return gmon_rule_read(rule, which, registers, stack, base, &registers->values[index]) ==
			       GMON_FOUND ?
		       GMON_REGISTER_BIT(index) :
		       0;
}

/* The registers change only if the caller is found.  Those that a rule does not follow are lost. */
GMON_INLINE enum gmon_outcome gmon_rule_step(const struct gmon_rule *rule,
					     struct gmon_registers *registers,
					     struct gmon_page_cache *stack)
{
	uint64_t known = GMON_REGISTER_BIT(GMON_DWARF_SP) | GMON_REGISTER_BIT(GMON_DWARF_PC);
	uintptr_t sp = registers->values[GMON_DWARF_SP], pc;

	if (!rule->is_known)
		return GMON_NOT_FOUND;
	if (!gmon_register_is_known(registers, rule->base_register))
		return GMON_LACKS_REGISTER;

	uintptr_t base = registers->values[rule->base_register] + (uintptr_t)rule->base_offset;

	if (rule->base_is_saved) {
		if (!gmon_stack_word(stack, sp, base, &base))
			return GMON_NOT_FOUND;
		base += (uintptr_t)rule->base_addend;
	}
	/* The link register is lost in a step, so only one frame can stay where it is. */
	if (!GMON_CALL_PUSHES && rule->savings[GMON_FOLLOW_RETURN] == GMON_UNCHANGED) {
		if (!gmon_register_is_known(registers, GMON_DWARF_LINK))
			return GMON_LACKS_REGISTER;
		if (base < sp)
			return GMON_NOT_FOUND;
		pc = registers->values[GMON_DWARF_LINK];
	} else {
		enum gmon_outcome outcome = base > sp ?
						    gmon_rule_read(rule, GMON_FOLLOW_RETURN,
								   registers, stack, base, &pc) :
						    GMON_NOT_FOUND;

		if (outcome != GMON_FOUND)
			return outcome;
	}
	/* The frame register comes last, since the other may be saved at an offset from it. */
	known |= gmon_rule_restore(rule, GMON_FOLLOW_SPARE_FRAME, GMON_DWARF_SPARE_FRAME, registers,
				   stack, base);
	known |= gmon_rule_restore(rule, GMON_FOLLOW_FRAME, GMON_DWARF_FRAME, registers, stack,
				   base);
#ifdef GMON_DWARF_VECTOR_LENGTH
	known |= registers->known & GMON_REGISTER_BIT(GMON_VECTOR_LENGTH);
#endif
	registers->known = known;
	registers->values[GMON_DWARF_SP] = base;
	registers->values[GMON_DWARF_PC] = pc;
	return GMON_FOUND;
}

#endif
