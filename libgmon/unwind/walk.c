/* SPDX-License-Identifier: MIT */
/*
 * A walk restores only the few registers that rules have room for.  If it ends for want of
 * another, it is repeated with whole rows of the tables up to that frame.  If it ends because a
 * table is wrong, it is repeated with the rule that the instructions themselves give.
 */
#include "unwind/walk.h"

#include "unwind/rule_step.h"

/* The bytes that gmon_is_stub and is_signal_return look at. */
enum { CODE_PATTERN_SIZE = 8 };

struct walk {
	struct gmon_unwinder *unwinder;
	const struct gmon_address_space *space;
	const struct gmon_registers *start;
	struct gmon_range selection;
	struct gmon_page_cache stack_page;
	size_t thorough_depth; /* so many frames are left by whole rows, and not by rules */
	struct gmon_registers registers; /* of the current frame */
	struct gmon_code_module module; /* of the current frame */
	enum gmon_outcome outcome; /* of the latest step */
	/* The rule and the program counter of the outermost frame so far. */
	struct gmon_cached_rule *last_rule;
	uintptr_t last_pointer;
};

static bool returns_from_signal(const struct gmon_address_space *space, uintptr_t address)
{
	const void *code = gmon_memory_read(space->memory, address, CODE_PATTERN_SIZE);

	return code && space->is_signal_return(code);
}

static bool is_linker_stub(const struct gmon_image *image, uintptr_t address)
{
	const void *code = gmon_memory_read(image->memory, address, CODE_PATTERN_SIZE);

	return code && gmon_is_stub(code);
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

	if (!rule.is_known && !rule.has_row && is_linker_stub(image, address))
		return at_entry;
	return gmon_rule_when_interrupted(image, address, rule);
}

static struct gmon_rule rule_after_call(const struct gmon_address_space *space,
					const struct gmon_image *image, uintptr_t pointer)
{
	uintptr_t address = gmon_code_address(pointer);
	struct gmon_rule rule = gmon_rule_find(image, pointer, true);

	rule.is_signal_frame |= returns_from_signal(space, address);
	rule.is_false_caller = !rule.is_signal_frame &&
			       rule.savings[GMON_FOLLOW_RETURN] != GMON_UNDEFINED &&
			       !gmon_follows_call(space, pointer);
	return rule;
}

/* The name of a frame never changes its meaning, so the cache never has to be cleared. */
static struct gmon_cached_rule *find_rule(const struct walk *walk, uint64_t frame,
					  bool is_innermost)
{
	uint64_t key = is_innermost ? ~frame : frame;
	/* Fibonacci hashing, since the whole of gmon_mix would show in the cost of a frame. */
	struct gmon_cached_rule *cached =
		&walk->unwinder->rules[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - GMON_RULE_BITS)];

	if (cached->key != key) {
		const struct gmon_image *image = walk->module.image;
		uintptr_t pointer = walk->registers.values[GMON_DWARF_PC];

		cached->rule = is_innermost ? rule_when_interrupted(image, pointer) :
					      rule_after_call(walk->space, image, pointer);
		cached->key = key;
	}
	return cached;
}

static enum gmon_outcome step(struct walk *walk, const struct gmon_rule *rule, uintptr_t address,
			      size_t depth)
{
	if (depth >= walk->thorough_depth || !rule->has_row) {
		enum gmon_outcome outcome = gmon_rule_step(rule, &walk->registers,
							   &walk->stack_page);

		if (outcome != GMON_NOT_FOUND || !rule->has_row)
			return outcome;
	}
	return gmon_table_step(walk->module.image, address, &walk->registers, &walk->stack_page);
}

/*
 * gmon_detour_tail_call turns a tail call into a call.  Skipping its frame restores the true stack.
 */
static enum gmon_outcome skip_wrapped_tail_call(struct walk *walk)
{
	static const struct gmon_rule rule = {
		.base_offset = 2 * sizeof(uintptr_t),
		.offsets[GMON_FOLLOW_RETURN] = -GMON_CALL_PUSHES,
		.savings[GMON_FOLLOW_RETURN] = GMON_SAVED_FROM_BASE,
		.base_register = GMON_DWARF_SP,
		.is_known = true,
	};
	uintptr_t wrapper_return = walk->space->tail_call_return;

	return wrapper_return && walk->registers.values[GMON_DWARF_PC] == wrapper_return ?
		       gmon_rule_step(&rule, &walk->registers, &walk->stack_page) :
		       GMON_FOUND;
}

/* Returns whether the stack is whole. */
static bool climb(struct walk *walk, struct gmon_stack *stack)
{
	const struct gmon_address_space *space = walk->space;
	struct gmon_code_module *module = &walk->module;

	for (size_t depth = 0; depth < GMON_DEEPEST_STACK; depth++) {
		/*
		 * A call may be the last instruction of its function, so look at the byte before.
		 */
		uintptr_t pointer = walk->registers.values[GMON_DWARF_PC];
		uintptr_t after = gmon_code_address(pointer) + !depth, address = after - 1;

		if (!stack->is_selected)
			stack->is_selected = gmon_range_has(walk->selection, address);
		if ((!depth || !gmon_range_has(module->image->code, address)) &&
		    !space->find_module(space, address, module))
			return depth && returns_from_signal(space, after);
		if (gmon_range_has(module->hooks, address) ||
		    gmon_range_has(space->hook_path, address))
			stack->is_profiler = true;
		if (stack->is_profiler && stack->is_selected)
			return true;

		uint64_t frame = module->first_name + (after - module->image->code.low);
		struct gmon_cached_rule *cached = find_rule(walk, frame, !depth);
		const struct gmon_rule *rule = &cached->rule;

		/*
		 * A stack ends at a signal frame: a handler's time is not the interrupted code's.
		 */
		if (rule->is_signal_frame || rule->is_false_caller) {
			if (!depth)
				stack->frames[stack->depth++] = frame;
			return rule->is_signal_frame;
		}
		stack->frames[depth] = frame;
		stack->depth = depth + 1;
		if (after == space->thread_root ||
		    rule->savings[GMON_FOLLOW_RETURN] == GMON_UNDEFINED)
			return true;
		walk->last_rule = cached;
		walk->last_pointer = pointer;
		walk->outcome = step(walk, rule, address, depth);
		if (walk->outcome == GMON_FOUND)
			walk->outcome = skip_wrapped_tail_call(walk);
		if (walk->outcome != GMON_FOUND)
			return false;
	}
	walk->last_rule = NULL;
	return false;
}

static void walk_once(struct walk *walk)
{
	struct gmon_stack *stack = &walk->unwinder->stack;

	walk->registers = *walk->start;
	walk->registers.values[GMON_DWARF_PC] =
		gmon_detours_origin(walk->space->detours, walk->start->values[GMON_DWARF_PC]);
	stack->is_profiler = walk->start->values[GMON_DWARF_PC] &&
			     !walk->registers.values[GMON_DWARF_PC];
	walk->outcome = GMON_FOUND;
	walk->last_rule = NULL;
	stack->depth = 0;
	stack->is_selected = !walk->selection.low && walk->selection.high == UINTPTR_MAX;
	stack->is_cut = !climb(walk, stack);
}

/* Doubling the thorough depth keeps the cost of all the walks in proportion to the last one's. */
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
static bool repair_last_rule(struct walk *walk)
{
	const struct gmon_stack *stack = &walk->unwinder->stack;
	struct gmon_cached_rule *cached = walk->last_rule;
	size_t depth = stack->depth;

	/* The false caller that ended the walk may have pushed this rule out of the cache. */
	if (!cached || cached->key != (depth == 1 ? ~stack->frames[0] : stack->frames[depth - 1]) ||
	    cached->rule.is_checked)
		return false;
	cached->rule.is_checked = true;

	const struct gmon_cached_rule before = *cached;
	struct gmon_code_module module;
	struct gmon_rule rule;

	if (!walk->space->find_module(walk->space, walk->last_pointer - (depth > 1), &module) ||
	    !gmon_rule_from_code(&rule, module.image, walk->last_pointer, depth > 1))
		return false;
	cached->rule = rule;
	cached->rule.is_checked = true;
	walk_with_enough_registers(walk);
	if (!stack->is_cut || stack->depth > depth)
		return true;
	if (before.rule.has_row)
		*cached = before;
	return false;
}

void gmon_unwind(struct gmon_unwinder *unwinder, const struct gmon_address_space *space,
		 const struct gmon_registers *registers, struct gmon_range selection)
{
	/* Each repair costs a walk.  Repaired rules are cached, so later walks repair the rest. */
	enum { MOST_REPAIRS = 16 };
	const struct gmon_stack *stack = &unwinder->stack;
	struct walk walk;

	walk.unwinder = unwinder;
	walk.space = space;
	walk.start = registers;
	walk.selection = selection;
	walk.stack_page = (struct gmon_page_cache){ .memory = space->memory };
	walk.thorough_depth = 0;
	walk_with_enough_registers(&walk);
	for (unsigned i = 0; i < MOST_REPAIRS && stack->is_cut && !stack->is_profiler; i++)
		if (!repair_last_rule(&walk))
			break;
}
