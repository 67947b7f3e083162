/* SPDX-License-Identifier: MIT */
/*
 * Rules for interrupted code on AArch64 and RISC-V.  Older Clang's tables hold only in the body
 * of a function, and name false callers in its prologue and its epilogues.  So this follows the
 * code to a return, or to a place where the table holds.  With an exact table, both ways agree.
 */
#include "common/elf/cfi_rule.h"
#include "unwind/risc/decode.h"
#include "unwind/rule.h"

enum { SP = GMON_DWARF_SP, FRAME = GMON_DWARF_FRAME, LINK = GMON_DWARF_LINK };
enum { MOST_STEPS = 48, WORD = sizeof(uintptr_t) };

/* An offset from the value that a register had at the start.  The base may be GMON_NO_REGISTER. */
struct place {
	uint8_t base;
	int32_t offset;
};

/* Where the value that a register now holds was at the start: in that register, or saved. */
struct content {
	bool is_saved;
	struct place place;
};

/* The registers so far along the simulated path. */
struct simulation {
	uintptr_t address;
	struct place sp, frame;
	struct {
		struct content content;
		bool is_pushed; /* on the way here, so that this place does not hold it yet */
		struct place pushed_at;
		struct content pushed;
	} followed[GMON_FOLLOWED_COUNT];
};

static const struct place nowhere = { GMON_NO_REGISTER, 0 };

static struct place place_of(const struct simulation *state, unsigned base, int32_t amount)
{
	struct place place = base == SP ? state->sp : base == FRAME ? state->frame : nowhere;

	place.offset = (int32_t)((uint32_t)place.offset + (uint32_t)amount);
	return place;
}

static void set(struct simulation *state, unsigned number, struct place place)
{
	if (number == SP)
		state->sp = place;
	if (number == FRAME)
		state->frame = place;
}

static void load(struct simulation *state, enum gmon_followed which, struct place place)
{
	struct place pushed_at = state->followed[which].pushed_at;
	struct content *content = &state->followed[which].content;

	*content = (struct content){ true, place };
	if (!state->followed[which].is_pushed)
		return;
	/* Places that count from two registers may or may not be the same. */
	if (pushed_at.base != place.base)
		content->place = nowhere;
	else if (pushed_at.offset == place.offset)
		*content = state->followed[which].pushed;
}

static void transfer(struct simulation *state, bool loads, unsigned number, struct place place)
{
	enum gmon_followed which = gmon_followed_as(number, LINK);

	if (loads)
		set(state, number, nowhere);
	if (which == GMON_FOLLOWED_COUNT)
		return;
	if (loads) {
		load(state, which, place);
	} else if (!state->followed[which].is_pushed) {
		state->followed[which].is_pushed = true;
		state->followed[which].pushed_at = place;
		state->followed[which].pushed = state->followed[which].content;
	}
}

static void simulate(struct simulation *state, struct gmon_risc_instruction next)
{
	bool loads = next.kind == GMON_RISC_LOADS;
	struct place first = place_of(state, next.base, next.offset);
	struct place second = place_of(state, next.base, next.offset + WORD);

	if (next.kind == GMON_RISC_ADDS)
		set(state, next.first, first);
	if (loads || next.kind == GMON_RISC_STORES) {
		set(state, next.base, place_of(state, next.base, next.advance));
		transfer(state, loads, next.first, first);
		transfer(state, loads, next.second, second);
	}
	state->address += next.kind == GMON_RISC_BRANCHES ? (uintptr_t)next.offset : next.size;
}

/* Returns whether the function has left, by a return or a tail call. */
static bool look_ahead(struct simulation *state, const struct gmon_image *image)
{
	uintptr_t start = gmon_function_start(image, state->address);
	struct gmon_page_cache page = { .memory = image->memory };

	for (unsigned count = 0; count < MOST_STEPS; count++) {
		const void *code = gmon_page_cache_read(&page, state->address, 4);

		if (!code)
			return false;

		struct gmon_risc_instruction next = gmon_risc_decode(code);

		if (next.kind == GMON_RISC_CALLS || next.kind == GMON_RISC_STOPS)
			return false;
		if (next.kind == GMON_RISC_JUMPS)
			return next.base == LINK;
		simulate(state, next);
		if (next.kind != GMON_RISC_BRANCHES)
			continue;
		/* The entry of another function has an exact rule, and a stub may have none. */
		if (gmon_function_start(image, state->address) != start) {
			code = gmon_page_cache_read(&page, state->address, 8);
			return code && gmon_is_stub(code);
		}
	}
	return false;
}

/* Only plain rules need correcting.  Others come from tools that write exact tables. */
static bool is_plain(const struct gmon_rule *rule)
{
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		if (rule->savings[i] > GMON_SAVED_FROM_BASE)
			return false;
	return rule->is_known && !rule->base_is_saved && !rule->is_signal_frame;
}

/* Turns the rule at the end of the simulated path into one for its start. */
static bool rule_for_start(struct gmon_rule *rule, struct simulation *state)
{
	struct place base = place_of(state, rule->base_register, rule->base_offset);

	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++) {
		const struct content *content = &state->followed[i].content;

		if (rule->savings[i] == GMON_SAVED_FROM_BASE)
			load(state, i, (struct place){ base.base, base.offset + rule->offsets[i] });
		rule->savings[i] = content->is_saved ? GMON_SAVED_FROM_BASE : GMON_UNCHANGED;
		rule->offsets[i] = content->place.offset - base.offset;
		if (!content->is_saved || content->place.base == base.base)
			continue;
		/* Hardly a caller needs this one, and those that do get a cut stack. */
		if (i != GMON_FOLLOW_SPARE_FRAME)
			return false;
		rule->savings[i] = GMON_UNTRACEABLE;
	}
	rule->base_register = base.base;
	rule->base_offset = base.offset;
	return base.base != GMON_NO_REGISTER;
}

static bool agree(const struct gmon_rule *a, const struct gmon_rule *b)
{
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		if (a->savings[i] != b->savings[i] ||
		    (a->savings[i] == GMON_SAVED_FROM_BASE && a->offsets[i] != b->offsets[i]))
			return false;
	return a->is_known == b->is_known && a->base_register == b->base_register &&
	       a->base_offset == b->base_offset;
}

static struct gmon_risc_instruction instruction_at(const struct gmon_image *image,
						   uintptr_t address)
{
	const void *code = address ? gmon_memory_read(image->memory, address, 4) : NULL;

	return code ? gmon_risc_decode(code) : gmon_risc_stops_if(true);
}

/*
 * Whether the table has no frame at a call, although the function begins by making one.  The lazy
 * binder of glibc 2.36 for RISC-V has such a table, which would lead to a stale return address.
 */
static bool table_misses_frame(const struct gmon_image *image, uintptr_t address,
			       const struct gmon_rule *rule)
{
	if (rule->base_register != SP || rule->base_offset ||
	    instruction_at(image, address).kind != GMON_RISC_CALLS)
		return false;

	struct gmon_risc_instruction first = instruction_at(image,
							    gmon_function_start(image, address));

	return first.kind == GMON_RISC_ADDS && first.first == SP && first.offset < 0;
}

struct gmon_rule gmon_rule_when_interrupted(const struct gmon_image *image, uintptr_t address,
					    struct gmon_rule by_table)
{
	static const struct gmon_rule after_return = { .base_register = SP, .is_known = true };
	struct simulation state = { .address = address, .sp.base = SP, .frame.base = FRAME };

	/* An epilogue is as plain in a frame whose size is an expression, as SVE makes it. */
	if (!is_plain(&by_table) && (by_table.is_known || !by_table.has_row))
		return by_table;

	struct gmon_rule rule = look_ahead(&state, image) ? after_return :
							    gmon_cfi_find(image, state.address);

	if (is_plain(&rule) && table_misses_frame(image, state.address, &rule))
		return (struct gmon_rule){ .is_known = false };
	if (!is_plain(&rule) || !rule_for_start(&rule, &state) || agree(&rule, &by_table))
		return by_table;
	rule.has_row = false;
	return rule;
}

/* This looks for the call at each size that an instruction may have. */
bool gmon_follows_call(const struct gmon_address_space *space, uintptr_t pointer)
{
	uintptr_t end = gmon_code_address(pointer);

	for (unsigned size = 4; size; size -= GMON_CODE_UNIT) {
		const void *code = gmon_memory_read(space->memory, end - size, 4);

		if (end % GMON_CODE_UNIT || !code)
			continue;

		struct gmon_risc_instruction next = gmon_risc_decode(code);

		if (next.kind == GMON_RISC_CALLS && next.size == size)
			return true;
	}
	return false;
}
