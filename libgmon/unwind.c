/* SPDX-License-Identifier: MIT */
#include "unwind.h"

#include "arcs.h"
#include "detours.h"
#include "gates.h"
#include "kernel.h"
#include "modules.h"

/* A frame that seems larger is taken for garbage. */
enum { LARGEST_FRAME = 1 << 30 };

_Atomic uintptr_t gmon_thread_root;

struct walk {
	struct gmon_unwinder *unwinder;
	const ucontext_t *context; /* NULL after the first step */
	uintptr_t sp, followed[GMON_FOLLOWED_COUNT];
	uintptr_t readable_page;
	const struct gmon_module *module;
};

static bool read_stack(struct walk *walk, uintptr_t address, uintptr_t *value)
{
	if (address % sizeof(*value) || address - (walk->sp - GMON_RED_ZONE) > LARGEST_FRAME)
		return false;
	if (address / GMON_PAGE_SIZE != walk->readable_page) {
		if (!gmon_is_readable(address - address % GMON_PAGE_SIZE))
			return false;
		walk->readable_page = address / GMON_PAGE_SIZE;
	}
	*value = *(const uintptr_t *)address;
	return true;
}

/* 0 if it is not known. */
static uintptr_t read_register(const struct walk *walk, unsigned number)
{
	if (number == GMON_DWARF_SP)
		return walk->sp;
	if (number == GMON_DWARF_FRAME)
		return walk->followed[GMON_FOLLOW_FRAME];
	if (number == GMON_DWARF_SPARE_FRAME)
		return walk->followed[GMON_FOLLOW_SPARE_FRAME];
	return walk->context ? gmon_context_register(walk->context, number) : 0;
}

static bool step(struct walk *walk, const struct gmon_rule *rule)
{
	uintptr_t frame = walk->followed[GMON_FOLLOW_FRAME];
	uintptr_t base = read_register(walk, rule->base_register) + (uintptr_t)rule->base_offset;
	/* Only the innermost function can still have its return address in a register. */
	bool is_in_link = rule->savings[GMON_FOLLOW_RETURN] == GMON_UNCHANGED;

	if (!rule->is_known || (is_in_link && (GMON_CALL_PUSHES > 0 || !walk->context)) ||
	    (rule->base_is_saved && !read_stack(walk, base, &base)))
		return false;
	base += rule->base_is_saved ? rule->base_addend : 0;
	if (base < walk->sp + (walk->context ? GMON_CALL_PUSHES : 1))
		return false;
	if (is_in_link)
		walk->followed[GMON_FOLLOW_RETURN] = read_register(walk, GMON_DWARF_LINK);
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++) {
		uintptr_t origin = rule->savings[i] == GMON_SAVED_FROM_BASE ? base : frame;

		if (rule->savings[i] != GMON_UNCHANGED &&
		    (rule->savings[i] >= GMON_UNDEFINED ||
		     !read_stack(walk, origin + (uintptr_t)rule->offsets[i], &walk->followed[i])))
			walk->followed[i] = 0;
	}
	walk->sp = base;
	walk->context = NULL;
	return walk->followed[GMON_FOLLOW_RETURN];
}

static struct gmon_rule work_out_rule(const struct walk *walk)
{
	static const struct gmon_rule at_entry = {
		.base_offset = GMON_CALL_PUSHES,
		.offsets[GMON_FOLLOW_RETURN] = -GMON_CALL_PUSHES,
		.savings[GMON_FOLLOW_RETURN] = GMON_CALL_PUSHES > 0 ? GMON_SAVED_FROM_BASE :
								      GMON_UNCHANGED,
		.base_register = GMON_DWARF_SP,
		.is_known = true,
	};
	uintptr_t pointer = walk->followed[GMON_FOLLOW_RETURN],
		  address = gmon_code_address(pointer);
	struct gmon_rule rule = gmon_rule_find(&walk->module->image, pointer, !walk->context);

	if (!rule.is_known && walk->context && address && gmon_is_readable(address) &&
	    gmon_is_stub((const void *)address))
		return at_entry;
	return walk->context ? gmon_rule_when_interrupted(&walk->module->image, address, rule) :
			       rule;
}

static bool returns_from_signal(uintptr_t address)
{
	return gmon_is_readable(address) && gmon_is_signal_return((const void *)address);
}

/* A pinned address never changes its meaning, so nothing has to be forgotten. */
static const struct gmon_rule *find_rule(const struct walk *walk, uint64_t frame, uintptr_t after)
{
	struct gmon_remembered_rule *slot =
		&walk->unwinder->rules[gmon_mix(frame) % GMON_RULES_REMEMBERED];

	if (slot->frame != frame) {
		slot->rule = work_out_rule(walk);
		slot->rule.is_signal_frame |= !walk->context && returns_from_signal(after);
		slot->frame = frame;
	}
	return &slot->rule;
}

void gmon_stack_give_to_profiler(struct gmon_stack *stack)
{
	stack->frames[0] = GMON_MARK_PROFILER;
	stack->depth = 1;
	stack->is_cut = false;
}

/* Returns whether a hook is at work. */
static bool walk_stack(struct walk *walk, struct gmon_stack *stack)
{
	bool is_profiler = false;

	while (stack->depth < GMON_DEEPEST_STACK) {
		/* The call may be the last instruction of its function. */
		uintptr_t after = gmon_code_address(walk->followed[GMON_FOLLOW_RETURN]) +
				  !!walk->context;
		uintptr_t address = after - 1;

		stack->is_selected |= gmon_is_selected(address);
		if (!walk->module || !gmon_range_has(walk->module->image.code, address))
			walk->module = gmon_module_at(address);
		if (!walk->module) {
			stack->is_cut = walk->context || !returns_from_signal(after);
			break;
		}
		is_profiler |= gmon_range_has(walk->module->hooks, address) ||
			       gmon_is_hook_path(address);
		if (is_profiler && stack->is_selected)
			break;

		uint64_t frame = gmon_pin(walk->module->number,
					  after - walk->module->image.code.low);
		const struct gmon_rule *rule = find_rule(walk, frame, after);

		/* A handler's time is not that of the code that it interrupts. */
		if (!rule->is_signal_frame || !stack->depth)
			stack->frames[stack->depth++] = frame;
		stack->is_cut = !rule->is_signal_frame && after != gmon_thread_root &&
				rule->savings[GMON_FOLLOW_RETURN] != GMON_UNDEFINED;
		if (!stack->is_cut || !step(walk, rule))
			break;
	}
	return is_profiler;
}

void gmon_unwind(struct gmon_unwinder *unwinder, const ucontext_t *context)
{
	struct gmon_stack *stack = &unwinder->stack;
	uintptr_t interrupted = gmon_context_register(context, GMON_DWARF_PC);
	uintptr_t pc = gmon_detours_origin(interrupted);
	struct walk walk = {
		.unwinder = unwinder,
		.context = context,
		.sp = gmon_context_register(context, GMON_DWARF_SP),
		.followed = { pc, gmon_context_register(context, GMON_DWARF_FRAME),
			      gmon_context_register(context, GMON_DWARF_SPARE_FRAME) },
		.readable_page = UINTPTR_MAX,
		.module = NULL,
	};

	stack->depth = 0;
	stack->is_cut = true;
	stack->is_selected = gmon_all_is_selected();
	if ((!pc && interrupted) || walk_stack(&walk, stack))
		gmon_stack_give_to_profiler(stack);
	else if (!stack->depth)
		stack->frames[stack->depth++] = GMON_MARK_UNKNOWN;
}
