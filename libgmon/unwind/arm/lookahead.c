/* SPDX-License-Identifier: MIT */
/*
 * Rules for ARM.  Its tables hold only at calls, and much of libc has none.  So from any other
 * place this follows the code, and what it does to the stack, up to a call or a return.
 */
#include "common/mix.h"
#include "unwind/arm/decode.h"
#include "unwind/arm/exidx.h"

enum { SP = GMON_DWARF_SP, LR = GMON_DWARF_LINK, PC = GMON_DWARF_PC, IP = 12, WORD = 4 };

/* The first try takes no conditional branch; later ones do by chance, to get out of loops. */
enum { TRIES = 8, STEPS_IN_TRY = 256 };

/* So far from the value that a register has at the start. */
struct place {
	uint8_t base;
	int32_t offset;
};

/* What will be in a register that a walk follows. */
struct content {
	enum gmon_saving saving;
	struct place saved_at;
	bool is_pushed; /* on the way here, so that popping it from there changes nothing */
	struct place pushed_at;
	enum gmon_saving pushed_saving;
};

struct future {
	const struct gmon_image *image;
	struct gmon_page_cache code;
	uintptr_t pointer;
	struct place places[PC]; /* of which only the stack's and the frames' are kept up */
	struct content contents[GMON_FOLLOWED_COUNT];
	unsigned conditional_count;
	uint64_t chance; /* 0 in the first try */
};

static const struct gmon_rule unknown;

static struct place moved(struct place place, int32_t amount)
{
	return (struct place){ place.base, (int32_t)((uint32_t)place.offset + (uint32_t)amount) };
}

static bool fetch(struct future *future, uintptr_t pointer, struct gmon_instruction *instruction)
{
	uintptr_t address = gmon_code_address(pointer);

	if (!gmon_range_has(future->image->code, address))
		return false;

	const void *code = gmon_page_cache_read(&future->code, address, WORD);

	if (!code)
		return false;
	*instruction = gmon_decode(code, pointer & GMON_THUMB);
	return true;
}

static void load(struct content *content, struct place place)
{
	if (content->is_pushed && content->pushed_at.base == place.base &&
	    content->pushed_at.offset == place.offset) {
		content->saving = content->pushed_saving;
		return;
	}
	content->saving = GMON_SAVED_FROM_BASE;
	content->saved_at = place;
}

static void transfer(struct future *future, const struct gmon_instruction *instruction)
{
	bool pops = instruction->effect == GMON_POPS;
	struct place end = moved(future->places[SP],
				 pops ? instruction->amount : -instruction->amount);
	struct place place = pops ? future->places[SP] : end;

	for (unsigned number = 0; number <= PC; number++) {
		if (!(instruction->registers >> number & 1))
			continue;

		enum gmon_followed followed = gmon_followed_as(number == PC ? LR : number, LR);
		struct content *content = future->contents + followed;

		if (followed != GMON_FOLLOWED_COUNT && pops) {
			load(content, place);
		} else if (followed != GMON_FOLLOWED_COUNT && !content->is_pushed) {
			content->is_pushed = true;
			content->pushed_at = place;
			content->pushed_saving = content->saving;
		}
		place.offset += WORD;
	}
	future->places[SP] = end;
}

/* For a future in which the function has returned. */
static struct gmon_rule rule_of(const struct future *future)
{
	struct place base = future->places[SP];
	struct gmon_rule rule = { .base_register = base.base,
				  .base_offset = base.offset,
				  .is_known = true };

	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++) {
		const struct content *content = &future->contents[i];
		bool is_astray = content->saving == GMON_SAVED_FROM_BASE &&
				 content->saved_at.base != base.base;

		rule.savings[i] = (uint8_t)(is_astray ? GMON_UNTRACEABLE : content->saving);
		rule.offsets[i] = moved(content->saved_at, -base.offset).offset;
	}
	return rule;
}

static struct gmon_rule rule_by_table(struct future *future)
{
	struct gmon_rule rule = gmon_exidx_find(future->image, gmon_code_address(future->pointer));

	if (!rule.is_known || rule.base_register >= PC)
		return unknown;
	future->places[SP] = moved(future->places[rule.base_register], rule.base_offset);
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		if (rule.savings[i] == GMON_SAVED_FROM_BASE)
			load(&future->contents[i], moved(future->places[SP], rule.offsets[i]));
	return rule_of(future);
}

/* Only __gnu_mcount_nc is called just after a push of lr alone.  It pops that. */
static bool calls_hook(struct future *future)
{
	struct gmon_instruction before;

	return fetch(future, future->pointer - (future->pointer & GMON_THUMB ? 2 : WORD),
		     &before) &&
	       before.effect == GMON_PUSHES && before.registers == 1 << LR;
}

/* Returns whether the rule is found. */
static bool call(struct future *future, struct gmon_rule *rule)
{
	struct content *link = &future->contents[GMON_FOLLOW_RETURN];
	bool is_hook = calls_hook(future);

	if (is_hook) {
		link->is_pushed &= link->pushed_at.offset != future->places[SP].offset;
		future->places[SP].offset += WORD;
		return false;
	}
	*rule = rule_by_table(future);
	link->saving = GMON_UNTRACEABLE;
	return rule->is_known;
}

/* A stub jumps by ip or pc.  Any other jump stays in its function, unless lr has been popped. */
static struct gmon_rule jump(struct future *future, unsigned source)
{
	bool leaves = source == LR || source == IP ||
		      (source == PC && future->pointer & GMON_THUMB) ||
		      future->contents[GMON_FOLLOW_RETURN].saving == GMON_SAVED_FROM_BASE;

	return leaves ? rule_of(future) : rule_by_table(future);
}

static bool is_carried_out(struct future *future, const struct gmon_instruction *instruction)
{
	if (future->conditional_count) {
		future->conditional_count--;
		return false;
	}
	if (!instruction->has_condition)
		return true;
	future->chance = future->chance ? gmon_mix(future->chance) : 0;
	return instruction->effect == GMON_BRANCHES && future->chance % 2;
}

/* Clang's Thumb code restores the stack pointer from the frame's by way of another register. */
static bool is_tracked(const struct gmon_instruction *addition)
{
	unsigned source = addition->source;

	return source != PC && (addition->target == SP || addition->target == source ||
				source == SP || source == GMON_DWARF_FRAME);
}

static struct gmon_rule look_ahead(struct future *future)
{
	struct gmon_instruction next;
	struct gmon_rule rule;

	for (unsigned step = 0; step < STEPS_IN_TRY && fetch(future, future->pointer, &next);
	     step++) {
		enum gmon_effect effect = is_carried_out(future, &next) ? next.effect :
									  GMON_NO_EFFECT;

		if (effect == GMON_PUSHES || effect == GMON_POPS)
			transfer(future, &next);
		if (effect == GMON_POPS && next.registers >> PC)
			return rule_of(future);
		if (effect == GMON_JUMPS)
			return jump(future, next.source);
		if (effect == GMON_CALLS && call(future, &rule))
			return rule;
		if (effect == GMON_ADDS && is_tracked(&next))
			future->places[next.target] = moved(future->places[next.source],
							    next.amount);
		if (effect == GMON_SKIPS)
			future->conditional_count = (unsigned)next.amount;
		future->pointer += effect == GMON_BRANCHES ? (uintptr_t)next.amount : next.size;
	}
	return rule_by_table(future);
}

struct gmon_rule gmon_rule_find(const struct gmon_image *image, uintptr_t pointer,
				bool follows_call)
{
	struct gmon_rule rule = follows_call ?
					gmon_exidx_find(image, gmon_code_address(pointer) - 1) :
					unknown;
	struct future future = { .image = image, .pointer = pointer, .code.memory = image->memory };

	for (unsigned number = 0; number < PC; number++)
		future.places[number].base = (uint8_t)number;
	if (follows_call)
		future.contents[GMON_FOLLOW_RETURN].saving = GMON_UNTRACEABLE;
	for (; !rule.is_known && future.chance < TRIES; future.chance++) {
		struct future one = future;

		rule = look_ahead(&one);
	}
	return rule;
}

/* Whether a call of that size ends at the pointer. */
static bool ends_call(const struct gmon_memory *memory, uintptr_t pointer, unsigned size)
{
	const void *code = gmon_memory_read(memory, gmon_code_address(pointer) - size, WORD);

	if (!code)
		return false;

	struct gmon_instruction instruction = gmon_decode(code, pointer & GMON_THUMB);

	return instruction.effect == GMON_CALLS && instruction.size == size;
}

bool gmon_follows_call(const struct gmon_address_space *space, uintptr_t pointer)
{
	/* Older code calls by "mov lr, pc", under any condition, and then a jump. */
	enum { SETS_LINK = 0x01a0e00f, WITHOUT_CONDITION = 0x0fffffff };

	if (pointer & GMON_THUMB)
		return ends_call(space->memory, pointer, WORD) ||
		       ends_call(space->memory, pointer, 2);
	if (pointer % WORD)
		return false;
	if (ends_call(space->memory, pointer, WORD))
		return true;

	const uint32_t *move = gmon_memory_read(space->memory, pointer - 2 * (uintptr_t)WORD, WORD);

	return move && (*move & WITHOUT_CONDITION) == SETS_LINK;
}
