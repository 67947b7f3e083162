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

/* So far from the value that a register has at the start.  The base may be GMON_NO_REGISTER. */
struct place {
	uint8_t base;
	int32_t offset;
};

/* Where a followed register's value is at the start. */
struct content {
	bool is_saved;
	struct place place;
};

struct future {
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

static struct place place_of(const struct future *future, unsigned base, int32_t amount)
{
	struct place place = base == SP ? future->sp : base == FRAME ? future->frame : nowhere;

	place.offset = (int32_t)((uint32_t)place.offset + (uint32_t)amount);
	return place;
}

static void set(struct future *future, unsigned number, struct place place)
{
	if (number == SP)
		future->sp = place;
	if (number == FRAME)
		future->frame = place;
}

static void load(struct future *future, enum gmon_followed which, struct place place)
{
	struct place pushed_at = future->followed[which].pushed_at;
	struct content *content = &future->followed[which].content;

	*content = (struct content){ true, place };
	if (!future->followed[which].is_pushed)
		return;
	/* Places that count from two registers may or may not be the same. */
	if (pushed_at.base != place.base)
		content->place = nowhere;
	else if (pushed_at.offset == place.offset)
		*content = future->followed[which].pushed;
}

static void transfer(struct future *future, bool loads, unsigned number, struct place place)
{
	enum gmon_followed which = gmon_followed_as(number, LINK);

	if (loads)
		set(future, number, nowhere);
	if (which == GMON_FOLLOWED_COUNT)
		return;
	if (loads) {
		load(future, which, place);
	} else if (!future->followed[which].is_pushed) {
		future->followed[which].is_pushed = true;
		future->followed[which].pushed_at = place;
		future->followed[which].pushed = future->followed[which].content;
	}
}

static void carry_out(struct future *future, struct gmon_risc_instruction next)
{
	bool loads = next.kind == GMON_RISC_LOADS;
	struct place first = place_of(future, next.base, next.offset);
	struct place second = place_of(future, next.base, next.offset + WORD);

	if (next.kind == GMON_RISC_ADDS)
		set(future, next.first, first);
	if (loads || next.kind == GMON_RISC_STORES) {
		set(future, next.base, place_of(future, next.base, next.advance));
		transfer(future, loads, next.first, first);
		transfer(future, loads, next.second, second);
	}
	future->address += next.kind == GMON_RISC_BRANCHES ? (uintptr_t)next.offset : next.size;
}

/* Returns whether the function has left, by a return or a tail call. */
static bool look_ahead(struct future *future, const struct gmon_image *image)
{
	uintptr_t start = gmon_function_start(image, future->address);
	struct gmon_page_cache page = { .memory = image->memory };

	for (unsigned count = 0; count < MOST_STEPS; count++) {
		const void *code = gmon_page_cache_read(&page, future->address, 4);

		if (!code)
			return false;

		struct gmon_risc_instruction next = gmon_risc_decode(code);

		if (next.kind == GMON_RISC_CALLS || next.kind == GMON_RISC_STOPS)
			return false;
		if (next.kind == GMON_RISC_JUMPS)
			return next.base == LINK;
		carry_out(future, next);
		if (next.kind != GMON_RISC_BRANCHES)
			continue;
		/* The entry of another function has an exact rule, and a stub may have none. */
		if (gmon_function_start(image, future->address) != start) {
			code = gmon_page_cache_read(&page, future->address, 8);
			return code && gmon_is_stub(code);
		}
	}
	return false;
}

/* Anything else is from a tool that knows what it does. */
static bool is_plain(const struct gmon_rule *rule)
{
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		if (rule->savings[i] > GMON_SAVED_FROM_BASE)
			return false;
	return rule->is_known && !rule->base_is_saved && !rule->is_signal_frame;
}

/* Turns the rule of the future into one for the start. */
static bool bring_back(struct gmon_rule *rule, struct future *future)
{
	struct place base = place_of(future, rule->base_register, rule->base_offset);

	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++) {
		const struct content *content = &future->followed[i].content;

		if (rule->savings[i] == GMON_SAVED_FROM_BASE)
			load(future, i,
			     (struct place){ base.base, base.offset + rule->offsets[i] });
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

struct gmon_rule gmon_rule_when_interrupted(const struct gmon_image *image, uintptr_t address,
					    struct gmon_rule by_table)
{
	static const struct gmon_rule after_return = { .base_register = SP, .is_known = true };
	struct future future = { .address = address, .sp.base = SP, .frame.base = FRAME };

	/* An epilogue is as plain in a frame whose size is an expression, as SVE makes it. */
	if (!is_plain(&by_table) && (by_table.is_known || !by_table.has_row))
		return by_table;

	struct gmon_rule rule = look_ahead(&future, image) ? after_return :
							     gmon_cfi_find(image, future.address);

	if (!is_plain(&rule) || !bring_back(&rule, &future) || agree(&rule, &by_table))
		return by_table;
	rule.has_row = false;
	return rule;
}

/* It looks for the call at each size that an instruction may have. */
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
