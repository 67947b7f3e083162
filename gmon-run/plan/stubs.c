/* SPDX-License-Identifier: MIT */
#include "plan/stubs.h"

#include "scan/imports.h"

enum { STUB_ALIGNMENT = 16, CONDITION_BITS = 0x0f };

#define PUT(stubs, ...)                                                                            \
	put(stubs, (const uint8_t[]){ __VA_ARGS__ }, sizeof((const uint8_t[]){ __VA_ARGS__ }))

static void put(struct stubs *stubs, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		ARRAY_PUSH(stubs->code) = ((const uint8_t *)bytes)[i];
}

static uint32_t here(const struct stubs *stubs)
{
	return (uint32_t)stubs->code.length;
}

static void put_word(struct stubs *stubs, uint32_t word)
{
	put(stubs, &word, sizeof(word));
}

/* Puts the displacement to an address of the module.  The rest of the instruction follows it. */
static void put_distance(struct stubs *stubs, uint32_t target, uint32_t rest)
{
	ARRAY_PUSH(stubs->fixups) = here(stubs);
	put_word(stubs, target - (here(stubs) + (uint32_t)sizeof(target) + rest));
}

/* Tells the unwinder that the next code is like that at the origin, or is the profiler's if 0. */
static void stand_for(struct stubs *stubs, uint32_t origin)
{
	if (!stubs->rows.length || ARRAY_LAST(stubs->rows).origin != origin)
		ARRAY_PUSH(stubs->rows) = (struct gmon_detour_row){ here(stubs), origin };
}

static void put_jump(struct stubs *stubs, uint32_t target)
{
	PUT(stubs, LONG_JUMP);
	put_distance(stubs, target, 0);
}

static void load_address(struct stubs *stubs, uint32_t address)
{
	PUT(stubs, 0x48, 0x8d, 0x05); /* lea address(%rip), %rax */
	put_distance(stubs, address, 0);
}

static void put_hook_distance(struct stubs *stubs, enum plan_hook hook)
{
	put_word(stubs, (uint32_t)(hook * sizeof(uint64_t)) - (here(stubs) + 4));
}

/* Puts a call of a hook.  An argument above 1 is an address in the module. */
static void put_hook(struct stubs *stubs, enum plan_hook hook, uint32_t argument)
{
	stand_for(stubs, 0);
	PUT(stubs, 0x48, 0x8d, 0x64, 0x24, 0x80, 0x50); /* lea -128(%rsp), %rsp; push %rax */
	if (argument > 1)
		load_address(stubs, argument);
	else
		PUT(stubs, 0xb8, (uint8_t)argument, 0, 0, 0); /* mov $argument, %eax */
	PUT(stubs, 0xff, 0x15); /* call *hook(%rip) */
	put_hook_distance(stubs, hook);
}

/* Replaces a jump through the pointer.  %r11 is free, as no call of another module keeps it. */
static void put_wrapped_tail_call(struct stubs *stubs, uint32_t pointer)
{
	stand_for(stubs, 0);
	PUT(stubs, 0x4c, 0x8b, 0x1d); /* mov pointer(%rip), %r11 */
	put_distance(stubs, pointer, 0);
	PUT(stubs, 0xff, 0x25); /* jmp *hook(%rip) */
	put_hook_distance(stubs, HOOK_TAIL_CALL);
}

static void put_copy(struct stubs *stubs, const uint8_t *bytes,
		     const struct instruction *instruction)
{
	uint32_t after = instruction->operand_at + (uint32_t)sizeof(uint32_t);

	if (!instruction->operand_at) {
		put(stubs, bytes, instruction->size);
		return;
	}
	put(stubs, bytes, instruction->operand_at);
	put_distance(stubs, instruction->target, instruction->size - after);
	put(stubs, bytes + after, instruction->size - after);
}

/*
 * The callee must see the return address that it would have had, for exceptions
 * and for its own caller's name.  A real call keeps the CPU's prediction of returns in step.
 */
static void put_call(struct stubs *stubs, const uint8_t *bytes, const struct instruction *call)
{
	enum { GROUP_5 = 0xff, CALL_TO_JUMP = 0x10 };

	stubs->moves_calls = true;
	stand_for(stubs, 0);
	PUT(stubs, 0xe8, 1, 0, 0, 0, BREAKPOINT, 0x50); /* call 1f; int3; 1: push %rax */
	load_address(stubs, end_of(call));
	PUT(stubs, 0x48, 0x89, 0x44, 0x24, 0x08, 0x58); /* mov %rax, 8(%rsp); pop %rax */
	if (call->kind == CALL) {
		put_jump(stubs, call->target);
		return;
	}

	size_t mode_at = here(stubs) + 1;

	for (const uint8_t *prefix = bytes; *prefix != GROUP_5; prefix++)
		mode_at++;
	put_copy(stubs, bytes, call);
	stubs->code.items[mode_at] += CALL_TO_JUMP;
}

/* The opcode comes just before a displacement of one byte or of four. */
static uint8_t condition_of(const uint8_t *bytes, const struct instruction *jump)
{
	bool is_long = jump->size >= 6 && bytes[jump->size - 6] == 0x0f;

	return bytes[jump->size - (is_long ? 5 : 2)] & CONDITION_BITS;
}

static void put_jump_if(struct stubs *stubs, uint8_t condition, const struct instruction *jump,
			bool is_exit, uint32_t import)
{
	if (!is_exit) {
		PUT(stubs, 0x0f, (uint8_t)(0x80 | condition));
		put_distance(stubs, jump->target, 0);
		return;
	}
	PUT(stubs, (uint8_t)(0x70 | (condition ^ 1)),
	    0); /* skips the rest on the opposite condition */

	uint32_t start = here(stubs);

	if (import) {
		put_wrapped_tail_call(stubs, import);
	} else {
		put_hook(stubs, HOOK_LEAVE, jump->target);
		put_jump(stubs, jump->target);
	}
	stubs->code.items[start - 1] = (uint8_t)(here(stubs) - start);
}

static void put_moved(struct stubs *stubs, const struct code_map *map,
		      const struct instruction *instruction, bool is_exit)
{
	const uint8_t *bytes = map->memory + instruction->address;
	enum instruction_kind kind = instruction->kind;
	uint32_t import = is_exit ? callable_import_of(map, instruction) : 0;

	if (import && kind != JUMP_IF) {
		put_wrapped_tail_call(stubs, import);
		return;
	}
	if (is_exit && kind != JUMP_IF)
		put_hook(stubs, HOOK_LEAVE, kind == JUMP ? instruction->target : kind != RETURN);
	stand_for(stubs, instruction->address);
	if (kind == JUMP)
		put_jump(stubs, instruction->target);
	else if (kind == JUMP_IF)
		put_jump_if(stubs, condition_of(bytes, instruction), instruction, is_exit, import);
	else if (kind == CALL || kind == CALL_INDIRECT)
		put_call(stubs, bytes, instruction);
	else if (kind != FILLER)
		put_copy(stubs, bytes, instruction);
}

static void align(struct stubs *stubs)
{
	while (here(stubs) % STUB_ALIGNMENT || here(stubs) < PLAN_HOOKS * sizeof(uint64_t))
		PUT(stubs, BREAKPOINT);
}

static void add_jump_to_here(struct stubs *stubs, const struct patch_site *site)
{
	uint32_t start = site->first->address;

	ARRAY_PUSH(stubs->patches) = (struct plan_patch){ site->trampoline ? site->trampoline :
									     start,
							  here(stubs), LONG_JUMP_SIZE };
	if (site->trampoline)
		ARRAY_PUSH(stubs->patches) = (struct plan_patch){ start, site->trampoline,
								  SHORT_JUMP_SIZE };
}

/* After a call that never returns comes other code, from which the hook might unwind wrongly. */
static bool needs_return_hook(const struct code_map *map, const struct function *function,
			      const struct instruction *at)
{
	return at->address != function->low && call_may_end_unseen(map, at - 1) &&
	       code_map_frames_agree(map, at->address - 1, at->address);
}

void stubs_add(struct stubs *stubs, const struct code_map *map, const struct function *function,
	       const struct patch_sites *sites, const struct exits *exits)
{
	FOR_EACH (site, *sites) {
		stand_for(stubs, 0);
		align(stubs);
		add_jump_to_here(stubs, site);
		if (site == sites->items && !function->is_fragment)
			put_hook(stubs, exits ? HOOK_ENTER : HOOK_COUNT, function->low + 1);
		else if (exits && needs_return_hook(map, function, site->first))
			put_hook(stubs, HOOK_RETURNED, site->first->address);
		for (const struct instruction *at = site->first; at <= site->last; at++)
			put_moved(stubs, map, at, exits && exits_have(exits, at));
		if (falls_through(site->last) && site->last->kind != CALL &&
		    site->last->kind != CALL_INDIRECT) {
			stand_for(stubs, end_of(site->last));
			put_jump(stubs, end_of(site->last));
		}
	}
}

#define WRITE(array, out) fwrite((array).items, sizeof(*(array).items), (array).length, out)

static struct plan_segment describe(const struct code_map *map, const struct code_segment *segment)
{
	uint32_t size = segment->high - segment->low;

	return (struct plan_segment){ segment->low, size,
				      plan_check_code(map->memory + segment->low, size) };
}

struct plan_header stubs_finish(struct stubs *stubs, const struct code_map *map)
{
	if (!stubs->patches.length)
		return (struct plan_header){ 0 };
	align(stubs);
	FOR_EACH (segment, map->segments)
		if (!segment->is_writable)
			ARRAY_PUSH(stubs->segments) = describe(map, segment);
	return (struct plan_header){
		.low = (uint32_t)gmon_elf_segment_of_type(map->file, PT_LOAD)->p_vaddr,
		.high = (uint32_t)map->memory_size,
		.stubs_size = here(stubs),
		.segment_count = (uint32_t)stubs->segments.length,
		.row_count = (uint32_t)stubs->rows.length,
		.fixup_count = (uint32_t)stubs->fixups.length,
		.patch_count = (uint32_t)stubs->patches.length,
		.moves_calls = stubs->moves_calls,
	};
}

void stubs_write(const struct stubs *stubs, FILE *out)
{
	if (!stubs->patches.length)
		return;
	WRITE(stubs->code, out);
	WRITE(stubs->segments, out);
	WRITE(stubs->rows, out);
	WRITE(stubs->fixups, out);
	WRITE(stubs->patches, out);
}

void stubs_fini(struct stubs *stubs)
{
	free(stubs->code.items);
	free(stubs->segments.items);
	free(stubs->rows.items);
	free(stubs->fixups.items);
	free(stubs->patches.items);
}
