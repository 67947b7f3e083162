/* SPDX-License-Identifier: MIT */
#include "trace/stacks/stack_walk.h"

#include "base/copy.h"
#include "os/arena.h"
#include "os/loader.h"
#include "os/memory.h"
#include "os/signals.h"
#include "os/thread.h"
#include "record/modules.h"
#include "record/own_address_space.h"
#include "record/record_lock.h"
#include "unwind/rule.h"

enum { BUCKETS = 1 << 14 };

/* What is known of a return address.  It is worked out under the record lock, and read without. */
struct caller {
	struct caller *_Atomic next;
	uintptr_t address;
	struct gmon_rule rule;
	enum gmon_stack_kind kind; /* that of a stack whose walk ends here */
	bool can_step, is_in_module;
	bool uses_spare_frame; /* its frame register is the one that rules call the spare */
};

static struct caller *_Atomic buckets[BUCKETS];
static bool has_any;

GMON_INLINE struct caller *_Atomic *bucket_of(uintptr_t address)
{
	return &buckets[address / 4 % BUCKETS];
}

GMON_HOOK_PATH static const struct caller *find(uintptr_t address)
{
	const struct caller *caller = *bucket_of(address);

	while (caller && caller->address != address)
		caller = caller->next;
	return caller;
}

static bool is_simple_enough(const struct gmon_rule *rule, unsigned frame_register)
{
	return rule->is_known && !rule->base_addend &&
	       (rule->base_register == frame_register || rule->base_register == GMON_DWARF_SP) &&
	       rule->savings[GMON_FOLLOW_RETURN] == GMON_SAVED_FROM_BASE;
}

/* Whether the call before the address is in the function that starts the process or a thread. */
static bool starts_thread(const struct gmon_module *module, uintptr_t address)
{
	uintptr_t start = gmon_function_start(&module->image, address - 1), root = gmon_thread_root;

	if (address == root)
		return true;
	return start && (start == gmon_code_address(gmon_loader_entry_point()) ||
			 (gmon_range_has(module->image.code, root) &&
			  start == gmon_function_start(&module->image, root - 1)));
}

/* Returns whether the caller is certain to be the base of a stack. */
static bool find_kind(struct caller *caller, const struct gmon_module *module)
{
	const struct gmon_rule *rule = &caller->rule;
	const struct gmon_address_space space = gmon_own_address_space();
	uintptr_t address = gmon_code_address(caller->address);
	bool is_outermost = rule->is_known && rule->savings[GMON_FOLLOW_RETURN] == GMON_UNDEFINED;
	bool is_system = module->chunk->role == GMON_ROLE_LIBC ||
			 module->chunk->role == GMON_ROLE_LOADER;
	/* As makecontext does, the maker of a stack has put a function there to be returned to. */
	bool is_planted = gmon_function_start(&module->image, address) == address &&
			  (!rule->is_known || is_outermost ||
			   !gmon_follows_call(&space, caller->address));

	if (rule->is_signal_frame)
		caller->kind = GMON_STACK_SIGNAL;
	else if (starts_thread(module, address) || (is_outermost && is_system && !is_planted))
		caller->kind = GMON_STACK_THREAD;
	else if (is_outermost || is_planted)
		caller->kind = GMON_STACK_COROUTINE;
	return caller->kind != GMON_STACK_UNKNOWN;
}

static void describe(struct caller *caller)
{
	uintptr_t address = gmon_code_address(caller->address);
	const struct gmon_module *module = gmon_module_at(address - 1);
	bool is_readable = gmon_is_readable(address);

	caller->is_in_module = module;
	if (is_readable && gmon_is_signal_return((const void *)address)) {
		caller->kind = GMON_STACK_SIGNAL;
	} else if (module) {
		unsigned frame_register = gmon_frame_register(caller->address);

		caller->rule = gmon_rule_find(&module->image, caller->address, true);
		caller->uses_spare_frame = frame_register != GMON_DWARF_FRAME;
		caller->can_step = !find_kind(caller, module) &&
				   is_simple_enough(&caller->rule, frame_register);
	} else if (!is_readable) {
		caller->kind = GMON_STACK_COROUTINE;
	}
}

static void add(void *argument)
{
	uintptr_t address = *(const uintptr_t *)argument;
	struct caller *caller = find(address) ? NULL : gmon_arena_new(sizeof(*caller));

	if (!caller)
		return;
	has_any = true;
	caller->address = address;
	describe(caller);
	caller->next = *bucket_of(address);
	*bucket_of(address) = caller;
}

void gmon_walk_unload(struct gmon_range code)
{
	for (size_t i = 0; has_any && i < BUCKETS; i++)
		for (struct caller *caller = buckets[i], *kept = NULL; caller;
		     caller = caller->next)
			if (!gmon_range_has(code, caller->address - 1))
				kept = caller;
			else if (kept)
				kept->next = caller->next;
			else
				buckets[i] = caller->next;
}

GMON_HOOK_PATH __attribute__((noinline)) void gmon_position_take(struct gmon_position *position,
								 const void *frame)
{
	position->other_frame = gmon_other_frame();
	position->pc = (uintptr_t)__builtin_return_address(0);
	position->sp = (uintptr_t)__builtin_dwarf_cfa();
	position->frame = (uintptr_t)frame;
}

GMON_HOOK_PATH void gmon_walk_start(struct gmon_walk *walk, const struct gmon_position *position)
{
	gmon_copy_words(&walk->at, position, sizeof(*position));
	walk->readable_page = (position->sp - 1) / GMON_PAGE_SIZE;
}

/* Hand-written code may have wrong rules, so the kernel is asked about each page. */
GMON_HOOK_PATH static bool read_stack(struct gmon_walk *walk, uintptr_t address, uintptr_t *value)
{
	uintptr_t page = address / GMON_PAGE_SIZE;

	if (address % sizeof(*value) || address < walk->at.sp ||
	    (page != walk->readable_page && !gmon_is_readable(address & -sizeof(uint64_t))))
		return false;
	walk->readable_page = page;
	*value = *(const uintptr_t *)address;
	return true;
}

/* Returns the value that a register has in the caller, or 0 if that is not known. */
GMON_HOOK_PATH static uintptr_t restore(struct gmon_walk *walk, const struct gmon_rule *rule,
					bool is_spare, uintptr_t base, uintptr_t value)
{
	enum gmon_followed which = is_spare ? GMON_FOLLOW_SPARE_FRAME : GMON_FOLLOW_FRAME;
	enum gmon_saving saving = rule->savings[which];
	uintptr_t origin = saving == GMON_SAVED_FROM_BASE ? base : walk->at.frame;

	if (saving != GMON_UNCHANGED &&
	    (saving >= GMON_UNDEFINED ||
	     !read_stack(walk, origin + (uintptr_t)rule->offsets[which], &value)))
		return 0;
	return value;
}

GMON_HOOK_PATH static bool follow(struct gmon_walk *walk, const struct caller *caller)
{
	const struct gmon_rule *rule = &caller->rule;
	uintptr_t pc, base = rule->base_register == GMON_DWARF_SP ? walk->at.sp : walk->at.frame;

	base += (uintptr_t)rule->base_offset;
	if ((rule->base_is_saved && !read_stack(walk, base, &base)) || base <= walk->at.sp ||
	    !read_stack(walk, base + (uintptr_t)rule->offsets[GMON_FOLLOW_RETURN], &pc))
		return false;

	uintptr_t frame = restore(walk, rule, caller->uses_spare_frame, base, walk->at.frame);
	uintptr_t other = restore(walk, rule, !caller->uses_spare_frame, base,
				  walk->at.other_frame);
	bool are_swapped = gmon_frame_registers_differ(walk->at.pc, pc);

	walk->at.frame = are_swapped ? other : frame;
	walk->at.other_frame = are_swapped ? frame : other;
	walk->at.pc = pc;
	walk->at.sp = base;
	return true;
}

GMON_HOOK_PATH bool gmon_walk_step(struct gmon_walk *walk)
{
	/* A signature in the pointer is dropped, but not the lowest bit, which marks Thumb code. */
	uintptr_t address = gmon_code_address(walk->at.pc) | (walk->at.pc & 1);
	const struct caller *caller = find(address);

	if (!caller && gmon_with_record_lock(add, &address))
		caller = find(address);
	if (caller && caller->can_step && follow(walk, caller))
		return true;
	walk->end.base = walk->at.sp;
	walk->end.origin = caller && caller->is_in_module ? walk->at.pc : 0;
	walk->end.kind = caller ? caller->kind : GMON_STACK_UNKNOWN;
	return false;
}
