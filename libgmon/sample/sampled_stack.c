/* SPDX-License-Identifier: MIT */
#include "sample/sampled_stack.h"

#include "common/format/record.h"
#include "record/own_address_space.h"
#include "record/selection.h"

void gmon_stack_give_to_profiler(struct gmon_stack *stack)
{
	stack->frames[0] = GMON_MARK_PROFILER;
	stack->depth = 1;
	stack->is_cut = false;
}

void gmon_unwind_sample(struct gmon_unwinder *unwinder, const struct gmon_sample *sample)
{
	const struct gmon_address_space space = gmon_own_address_space();
	struct gmon_stack *stack = &unwinder->stack;
	struct gmon_registers registers;

	registers.known = GMON_REGISTER_BIT(GMON_DWARF_PC + 1) - 1;
	for (unsigned number = 0; number <= GMON_DWARF_PC; number++)
		registers.values[number] = gmon_sample_register(sample, number);
#ifdef GMON_DWARF_VECTOR_LENGTH
	registers.values[GMON_VECTOR_LENGTH] = gmon_sample_register(sample,
								    GMON_DWARF_VECTOR_LENGTH);
	if (registers.values[GMON_VECTOR_LENGTH])
		registers.known |= GMON_REGISTER_BIT(GMON_VECTOR_LENGTH);
#endif
	gmon_unwind(unwinder, &space, &registers, gmon_selection());
	if (stack->is_profiler)
		gmon_stack_give_to_profiler(stack);
	else if (!stack->depth)
		stack->frames[stack->depth++] = GMON_MARK_UNKNOWN;
}
