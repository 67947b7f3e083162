/* SPDX-License-Identifier: MIT */
/*
 * A walk follows only the few registers that rules have room for.  If it ends for want of
 * another, it is made again with whole rows of the tables up to that frame.  If it ends because
 * a table is wrong, it is made again with the rule that the code itself gives.
 */
#include "unwind/walk.h"

#include "common/detours.h"
#include "count/arcs.h"
#include "os/memory.h"
#include "os/signals.h"
#include "record/module_hooks.h"
#include "record/modules.h"
#include "signal_context.h"
#include "unwind/rule_step.h"

_Atomic uintptr_t gmon_thread_root;

struct walk {
	struct gmon_unwinder *unwinder;
	const struct gmon_registers *start;
	struct gmon_memory *memory;
	size_t thorough_depth; /* so many frames are left with every register restored */
	struct gmon_registers registers;
	const struct gmon_module *module;
	enum gmon_outcome outcome; /* of the last step */
	bool is_profiler; /* a hook is at work */
	/* The outermost frame that is on the stack so far. */
	struct gmon_remembered_rule *last_slot;
	uintptr_t last_pointer;
};

static bool returns_from_signal(uintptr_t address)
{
	return gmon_is_readable(address) && gmon_is_signal_return((const void *)address);
}

static struct gmon_rule rule_when_interrupted(const struct gmon_image *image, uintptr_t pointer)
{
	static const struct gmon_rule at_entry = {
		.base_offset = GMON_CALL_PUSHES,
		.offsets[GMON_FOLLOW_RETURN] = -GMON_CALL_PUSHES,
		.savings[GMON_FOLLOW_RETURN] = GMON_CALL_PUSHES > 0 ? GMON_SAVED_FROM_BASE :
								      GMON_UNCHANGED,
		.base_register = GMON_DWARF_SP,
		.is_known = true,
	};
	uintptr_t address = gmon_code_address(pointer);
	struct gmon_rule rule = gmon_rule_find(image, pointer, false);

	if (!rule.is_known && !rule.has_row && gmon_is_readable(address) &&
	    gmon_is_stub((const void *)address))
		return at_entry;
	return gmon_rule_when_interrupted(image, address, rule);
}

static struct gmon_rule rule_after_call(const struct gmon_image *image, uintptr_t pointer)
{
	uintptr_t address = gmon_code_address(pointer);
	struct gmon_rule rule = gmon_rule_find(image, pointer, true);

	rule.is_signal_frame |= returns_from_signal(address);
	rule.is_false_caller = !rule.is_signal_frame &&
			       rule.savings[GMON_FOLLOW_RETURN] != GMON_UNDEFINED &&
			       !gmon_follows_call(pointer);
	return rule;
}

/* A pinned address never changes its meaning, so nothing has to be forgotten. */
static struct gmon_remembered_rule *find_rule(const struct walk *walk, uint64_t frame,
					      bool is_innermost)
{
	uint64_t key = is_innermost ? ~frame : frame;
	/* Fibonacci hashing, since the whole of gmon_mix would show in the cost of a frame. */
	struct gmon_remembered_rule *slot =
		&walk->unwinder->rules[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - GMON_RULE_BITS)];

	if (slot->key != key) {
		const struct gmon_image *image = &walk->module->image;
		uintptr_t pointer = walk->registers.values[GMON_DWARF_PC];

		slot->rule = is_innermost ? rule_when_interrupted(image, pointer) :
					    rule_after_call(image, pointer);
		slot->key = key;
	}
	return slot;
}

static enum gmon_outcome step(struct walk *walk, const struct gmon_rule *rule, uintptr_t address,
			      size_t depth)
{
	if (depth >= walk->thorough_depth || !rule->has_row) {
		enum gmon_outcome outcome = gmon_rule_step(rule, &walk->registers, walk->memory);

		if (outcome != GMON_NOT_FOUND || !rule->has_row)
			return outcome;
	}
	return gmon_table_step(&walk->module->image, address, &walk->registers, walk->memory);
}

/* The stack is to look as it would after the jump that the relay stands for. */
static enum gmon_outcome skip_relay(struct walk *walk)
{
	static const struct gmon_rule rule = {
		.base_offset = 2 * sizeof(uintptr_t),
		.offsets[GMON_FOLLOW_RETURN] = -GMON_CALL_PUSHES,
		.savings[GMON_FOLLOW_RETURN] = GMON_SAVED_FROM_BASE,
		.base_register = GMON_DWARF_SP,
		.is_known = true,
	};
	uintptr_t relayed = (uintptr_t)gmon_detour_relayed;

	return relayed && walk->registers.values[GMON_DWARF_PC] == relayed ?
		       gmon_rule_step(&rule, &walk->registers, walk->memory) :
		       GMON_FOUND;
}

/* Returns whether the stack is whole. */
static bool climb(struct walk *walk, struct gmon_stack *stack)
{
	for (size_t depth = 0; depth < GMON_DEEPEST_STACK; depth++) {
		/* The call may be the last instruction of its function. */
		uintptr_t pointer = walk->registers.values[GMON_DWARF_PC];
		uintptr_t after = gmon_code_address(pointer) + !depth, address = after - 1;

		if (!stack->is_selected)
			stack->is_selected = gmon_is_selected(address);
		if (!depth || !gmon_range_has(walk->module->image.code, address)) {
			walk->module = gmon_module_at(address);
			if (!walk->module)
				return depth && returns_from_signal(after);
		}
		if (gmon_range_has(walk->module->hooks, address) || gmon_is_hook_path(address))
			walk->is_profiler = true;
		if (walk->is_profiler && stack->is_selected)
			return true;

		uint64_t frame = gmon_pin(walk->module->number,
					  after - walk->module->image.code.low);
		struct gmon_remembered_rule *slot = find_rule(walk, frame, !depth);
		const struct gmon_rule *rule = &slot->rule;

		/* A handler's time is not that of the code that it interrupts. */
		if (rule->is_signal_frame || rule->is_false_caller) {
			if (!depth)
				stack->frames[stack->depth++] = frame;
			return rule->is_signal_frame;
		}
		stack->frames[depth] = frame;
		stack->depth = depth + 1;
		if (after == gmon_thread_root ||
		    rule->savings[GMON_FOLLOW_RETURN] == GMON_UNDEFINED)
			return true;
		walk->last_slot = slot;
		walk->last_pointer = pointer;
		walk->outcome = step(walk, rule, address, depth);
		if (walk->outcome == GMON_FOUND)
			walk->outcome = skip_relay(walk);
		if (walk->outcome != GMON_FOUND)
			return false;
	}
	walk->last_slot = NULL;
	return false;
}

static void walk_once(struct walk *walk)
{
	struct gmon_stack *stack = &walk->unwinder->stack;

	walk->registers = *walk->start;
	walk->registers.values[GMON_DWARF_PC] =
		gmon_detours_origin(walk->start->values[GMON_DWARF_PC]);
	walk->is_profiler = walk->start->values[GMON_DWARF_PC] &&
			    !walk->registers.values[GMON_DWARF_PC];
	walk->outcome = GMON_FOUND;
	walk->last_slot = NULL;
	stack->depth = 0;
	stack->is_selected = gmon_all_is_selected();
	stack->is_cut = !climb(walk, stack);
}

/* Doubling keeps the cost of all the walks in proportion to that of the last. */
static void walk_with_enough_registers(struct walk *walk)
{
	const struct gmon_stack *stack = &walk->unwinder->stack;

	walk_once(walk);
	while (walk->outcome == GMON_LACKS_REGISTER && walk->thorough_depth + 1 < stack->depth) {
		walk->thorough_depth = 2 * (stack->depth - 1);
		walk_once(walk);
	}
}

/*
 * Tries the rule that the code gives for the frame at which the stack is cut, once for each
 * address.  It takes the place of a table's only if it finds a caller.  Returns whether it did.
 */
static bool mend_last_rule(struct walk *walk)
{
	const struct gmon_stack *stack = &walk->unwinder->stack;
	struct gmon_remembered_rule *slot = walk->last_slot;
	size_t depth = stack->depth;

	/* The address that was rejected may have taken the slot. */
	if (!slot || slot->key != (depth == 1 ? ~stack->frames[0] : stack->frames[depth - 1]) ||
	    slot->rule.is_checked)
		return false;
	slot->rule.is_checked = true;

	const struct gmon_remembered_rule before = *slot;
	const struct gmon_module *module = gmon_module_at(walk->last_pointer - (depth > 1));
	struct gmon_rule rule;

	if (!module || !gmon_rule_from_code(&rule, &module->image, walk->last_pointer, depth > 1))
		return false;
	slot->rule = rule;
	slot->rule.is_checked = true;
	walk_with_enough_registers(walk);
	if (!stack->is_cut || stack->depth > depth)
		return true;
	if (before.rule.has_row)
		*slot = before;
	return false;
}

void gmon_stack_give_to_profiler(struct gmon_stack *stack)
{
	stack->frames[0] = GMON_MARK_PROFILER;
	stack->depth = 1;
	stack->is_cut = false;
}

void gmon_unwind_from(struct gmon_unwinder *unwinder, const struct gmon_registers *registers,
		      struct gmon_memory *memory)
{
	/* Each costs a walk.  Later samples mend the rest, since mended rules are remembered. */
	enum { MOST_MENDED = 16 };
	struct gmon_stack *stack = &unwinder->stack;
	struct walk walk;

	walk.unwinder = unwinder;
	walk.start = registers;
	walk.memory = memory;
	walk.thorough_depth = 0;
	walk_with_enough_registers(&walk);
	for (unsigned i = 0; i < MOST_MENDED && stack->is_cut && !walk.is_profiler; i++)
		if (!mend_last_rule(&walk))
			break;
	if (walk.is_profiler)
		gmon_stack_give_to_profiler(stack);
	else if (!stack->depth)
		stack->frames[stack->depth++] = GMON_MARK_UNKNOWN;
}

static bool read_own_page(struct gmon_memory *memory, uintptr_t address)
{
	uintptr_t page = address - address % GMON_PAGE_SIZE;

	if (!gmon_is_readable(page))
		return false;
	memory->start = page;
	memory->size = GMON_PAGE_SIZE;
	memory->words = (const uintptr_t *)page;
	return true;
}

void gmon_unwind(struct gmon_unwinder *unwinder, const ucontext_t *context)
{
	struct gmon_memory memory = { .read = read_own_page };
	struct gmon_registers registers;

	registers.known = GMON_REGISTER_BIT(GMON_DWARF_PC + 1) - 1;
	for (unsigned number = 0; number <= GMON_DWARF_PC; number++)
		registers.values[number] = gmon_context_register(context, number);
#ifdef GMON_DWARF_VECTOR_LENGTH
	registers.values[GMON_VECTOR_LENGTH] = gmon_context_vector_length(context);
	if (registers.values[GMON_VECTOR_LENGTH])
		registers.known |= GMON_REGISTER_BIT(GMON_VECTOR_LENGTH);
#endif
	gmon_unwind_from(unwinder, &registers, &memory);
}
