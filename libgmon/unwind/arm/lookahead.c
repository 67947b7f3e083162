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

/* An offset from the value that a register had at the start. */
struct place {
	uint8_t base;
	int32_t offset;
};

/* Where the value that a followed register now holds was at the start. */
struct content {
	enum gmon_saving saving;
	struct place saved_at;
	bool is_pushed; /* on the way here, so that popping it from there changes nothing */
	struct place pushed_at;
	enum gmon_saving pushed_saving;
};

/* The registers so far along one simulated path through the code. */
struct simulation {
	const struct gmon_image *image;
	struct gmon_page_cache code;
	uintptr_t pointer;
	struct place places[PC]; /* of which only the stack's and the frames' are kept up */
	struct content contents[GMON_FOLLOWED_COUNT];
	unsigned conditional_count;
	uint64_t chance; /* decides conditional branches; 0 in the first try */
};

static const struct gmon_rule unknown;

static struct place moved(struct place place, int32_t amount)
{
	return (struct place){ place.base, (int32_t)((uint32_t)place.offset + (uint32_t)amount) };
}

static bool fetch(struct simulation *state, uintptr_t pointer, struct gmon_instruction *instruction)
{
	uintptr_t address = gmon_code_address(pointer);

	if (!gmon_range_has(state->image->code, address))
		return false;

	const void *code = gmon_page_cache_read(&state->code, address, WORD);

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

static void transfer(struct simulation *state, const struct gmon_instruction *instruction)
{
	bool pops = instruction->effect == GMON_POPS;
	struct place end = moved(state->places[SP],
				 pops ? instruction->amount : -instruction->amount);
	struct place place = pops ? state->places[SP] : end;

	for (unsigned number = 0; number <= PC; number++) {
		if (!(instruction->registers >> number & 1))
			continue;

		enum gmon_followed followed = gmon_followed_as(number == PC ? LR : number, LR);
		struct content *content = state->contents + followed;

		if (followed != GMON_FOLLOWED_COUNT && pops) {
			load(content, place);
		} else if (followed != GMON_FOLLOWED_COUNT && !content->is_pushed) {
			content->is_pushed = true;
			content->pushed_at = place;
			content->pushed_saving = content->saving;
		}
		place.offset += WORD;
	}
	state->places[SP] = end;
}

/* The rule for the start, once the simulated function has returned. */
static struct gmon_rule rule_of(const struct simulation *state)
{
	struct place base = state->places[SP];
	struct gmon_rule rule = { .base_register = base.base,
				  .base_offset = base.offset,
				  .is_known = true };

	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++) {
		const struct content *content = &state->contents[i];
		bool has_other_base = content->saving == GMON_SAVED_FROM_BASE &&
				      content->saved_at.base != base.base;

		rule.savings[i] = (uint8_t)(has_other_base ? GMON_UNTRACEABLE : content->saving);
		rule.offsets[i] = moved(content->saved_at, -base.offset).offset;
	}
	return rule;
}

static struct gmon_rule rule_by_table(struct simulation *state)
{
	struct gmon_rule rule = gmon_exidx_find(state->image, gmon_code_address(state->pointer));

	if (!rule.is_known || rule.base_register >= PC)
		return unknown;
	state->places[SP] = moved(state->places[rule.base_register], rule.base_offset);
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		if (rule.savings[i] == GMON_SAVED_FROM_BASE)
			load(&state->contents[i], moved(state->places[SP], rule.offsets[i]));
	return rule_of(state);
}

/* Only __gnu_mcount_nc is called just after a push of lr alone.  The hook pops that word. */
static bool calls_hook(struct simulation *state)
{
	struct gmon_instruction before;

	return fetch(state, state->pointer - (state->pointer & GMON_THUMB ? 2 : WORD), &before) &&
	       before.effect == GMON_PUSHES && before.registers == 1 << LR;
}

/* Returns whether the rule is found. */
static bool call(struct simulation *state, struct gmon_rule *rule)
{
	struct content *link = &state->contents[GMON_FOLLOW_RETURN];
	bool is_hook = calls_hook(state);

	if (is_hook) {
		link->is_pushed &= link->pushed_at.offset != state->places[SP].offset;
		state->places[SP].offset += WORD;
		return false;
	}
	*rule = rule_by_table(state);
	link->saving = GMON_UNTRACEABLE;
	return rule->is_known;
}

/* A stub jumps by ip or pc.  Any other jump stays in its function, unless lr has been popped. */
static struct gmon_rule jump(struct simulation *state, unsigned source)
{
	bool leaves = source == LR || source == IP ||
		      (source == PC && state->pointer & GMON_THUMB) ||
		      state->contents[GMON_FOLLOW_RETURN].saving == GMON_SAVED_FROM_BASE;

	return leaves ? rule_of(state) : rule_by_table(state);
}

static bool is_executed(struct simulation *state, const struct gmon_instruction *instruction)
{
	if (state->conditional_count) {
		state->conditional_count--;
		return false;
	}
	if (!instruction->has_condition)
		return true;
	state->chance = state->chance ? gmon_mix(state->chance) : 0;
	return instruction->effect == GMON_BRANCHES && state->chance % 2;
}

/* Clang's Thumb code restores the stack pointer from the frame's by way of another register. */
static bool is_tracked(const struct gmon_instruction *addition)
{
	unsigned source = addition->source;

	return source != PC && (addition->target == SP || addition->target == source ||
				source == SP || source == GMON_DWARF_FRAME);
}

static struct gmon_rule look_ahead(struct simulation *state)
{
	struct gmon_instruction next;
	struct gmon_rule rule;

	for (unsigned step = 0; step < STEPS_IN_TRY && fetch(state, state->pointer, &next);
	     step++) {
		enum gmon_effect effect = is_executed(state, &next) ? next.effect : GMON_NO_EFFECT;

		if (effect == GMON_PUSHES || effect == GMON_POPS)
			transfer(state, &next);
		if (effect == GMON_POPS && next.registers >> PC)
			return rule_of(state);
		if (effect == GMON_JUMPS)
			return jump(state, next.source);
		if (effect == GMON_CALLS && call(state, &rule))
			return rule;
		if (effect == GMON_ADDS && is_tracked(&next))
			state->places[next.target] = moved(state->places[next.source], next.amount);
		if (effect == GMON_SKIPS)
			state->conditional_count = (unsigned)next.amount;
		state->pointer += effect == GMON_BRANCHES ? (uintptr_t)next.amount : next.size;
	}
	return rule_by_table(state);
}

struct gmon_rule gmon_rule_find(const struct gmon_image *image, uintptr_t pointer,
				bool follows_call)
{
	struct gmon_rule rule = follows_call ?
					gmon_exidx_find(image, gmon_code_address(pointer) - 1) :
					unknown;
	struct simulation state = { .image = image,
				    .pointer = pointer,
				    .code.memory = image->memory };

	for (unsigned number = 0; number < PC; number++)
		state.places[number].base = (uint8_t)number;
	if (follows_call)
		state.contents[GMON_FOLLOW_RETURN].saving = GMON_UNTRACEABLE;
	for (; !rule.is_known && state.chance < TRIES; state.chance++) {
		struct simulation one = state;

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
