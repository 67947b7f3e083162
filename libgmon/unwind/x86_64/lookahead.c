/* SPDX-License-Identifier: MIT */
/*
 * Rules for x86-64 code whose table is missing or wrong, as in the assembly of GMP, Nettle and
 * most codecs.  This follows the code to a return, and keeps each register as a formula of the
 * values at the start.  Every path to a return gives the same rule, so any branch may be taken.
 */
#include "common/mix.h"
#include "common/x86_encoding.h"
#include "unwind/rule.h"
#include "unwind/x86_64/decode.h"

enum { WORD = sizeof(uintptr_t), REGISTERS = GMON_X86_REGISTER_COUNT };
enum { MOST_TRIES = 16, MOST_STEPS = 8192, MOST_STORES = 16, MOST_LOADS = 2, BRANCH_BITS = 1024 };

/* A base is a register's value at the start, or UNKNOWN.  Higher ones name realigned stacks. */
enum { UNKNOWN = GMON_X86_NO_REGISTER };

/*
 * A formula: the base plus the first offset.  Each load reads the word there, and adds the next
 * offset.
 */
struct value {
	uint8_t base, loads;
	int32_t offsets[MOST_LOADS + 1];
};

/* The registers and the stack so far along one simulated path through the code. */
struct simulation {
	uintptr_t address;
	struct value registers[REGISTERS];
	struct store {
		struct value place, value;
	} stores[MOST_STORES];
	size_t store_count;
	uint8_t last_base;
	unsigned call_count;
	struct value sp_at_first_call;
	struct value sp_at_call; /* the highest since the stack was last realigned */
};

/* What the tries of all paths share. */
struct search {
	const struct gmon_image *image;
	struct gmon_page_cache code;
	unsigned steps;
	uint8_t taken[BRANCH_BITS / 8];
};

static const struct value unknown = { .base = UNKNOWN };

static struct value moved(struct value value, int32_t amount)
{
	int32_t *last = &value.offsets[value.loads];

	*last = (int32_t)((uint32_t)*last + (uint32_t)amount);
	return value;
}

static bool differ_by_constant(const struct value *a, const struct value *b)
{
	if (a->base == UNKNOWN || a->base != b->base || a->loads != b->loads)
		return false;
	for (size_t i = 0; i < a->loads; i++)
		if (a->offsets[i] != b->offsets[i])
			return false;
	return true;
}

static int32_t difference(const struct value *a, const struct value *b)
{
	return (int32_t)((uint32_t)a->offsets[a->loads] - (uint32_t)b->offsets[b->loads]);
}

static bool is_not_above(const struct value *a, const struct value *b)
{
	return differ_by_constant(a, b) && difference(a, b) <= 0;
}

static struct store *find_store(struct simulation *state, struct value place)
{
	for (struct store *store = state->stores; store < state->stores + state->store_count;
	     store++)
		if (differ_by_constant(&store->place, &place) && !difference(&store->place, &place))
			return store;
	return NULL;
}

static struct value load(struct simulation *state, struct value place)
{
	const struct store *store = find_store(state, place);

	if (store)
		return store->value;
	if (place.base >= UNKNOWN || place.loads == MOST_LOADS)
		return unknown;
	place.offsets[++place.loads] = 0;
	return place;
}

/* Returns false if there is no room.  A store that does not matter only replaces one that did. */
static bool store(struct simulation *state, struct value place, struct value value, bool matters)
{
	struct store *entry = find_store(state, place);

	if (!entry && matters && place.base != UNKNOWN) {
		if (state->store_count == MOST_STORES)
			return false;
		entry = &state->stores[state->store_count++];
	}
	if (entry)
		*entry = (struct store){ place, value };
	return true;
}

/* Other moves to memory are too many to keep, and save no register for the caller. */
static bool may_save_register(struct gmon_x86_instruction move, struct value value)
{
	return (move.base == GMON_RSP || move.base == GMON_RBP) && value.base != UNKNOWN &&
	       !value.loads;
}

/* The stack pointer always has a base, so that what is pushed can be popped. */
static void set(struct simulation *state, unsigned number, struct value value)
{
	if (number == GMON_RSP && value.base == UNKNOWN && state->last_base < UINT8_MAX)
		value = (struct value){ .base = ++state->last_base };
	if (number < REGISTERS)
		state->registers[number] = value;
}

static struct value get(const struct simulation *state, unsigned number, int32_t amount)
{
	return moved(number < REGISTERS ? state->registers[number] : unknown, amount);
}

static void forget(struct simulation *state, unsigned written)
{
	for (; written; written &= written - 1)
		set(state, (unsigned)__builtin_ctz(written), unknown);
}

static bool push(struct simulation *state, unsigned number)
{
	struct value value = get(state, number, 0), place = get(state, GMON_RSP, -WORD);

	set(state, GMON_RSP, place);
	return store(state, place, value, true);
}

static void pop(struct simulation *state, unsigned number)
{
	struct value place = state->registers[GMON_RSP];
	struct store *entry = find_store(state, place);

	set(state, GMON_RSP, moved(place, WORD));
	set(state, number, load(state, place));
	if (entry)
		*entry = state->stores[--state->store_count];
}

static void call(struct simulation *state)
{
	enum { CALLER_SAVED = 0x0fc7 };
	const struct value *sp = &state->registers[GMON_RSP];

	if (state->call_count++ == 0)
		state->sp_at_first_call = *sp;
	if (!is_not_above(sp, &state->sp_at_call))
		state->sp_at_call = *sp;
	forget(state, CALLER_SAVED);
}

/* Each branch goes the other way at each visit, which leaves loops and varies the tries. */
static bool is_taken(struct search *search, uintptr_t address)
{
	unsigned bit = gmon_mix(address - search->image->code.low) % BRANCH_BITS;

	search->taken[bit / 8] ^= 1 << bit % 8;
	return !(search->taken[bit / 8] >> bit % 8 & 1);
}

/* Applies one instruction.  Returns whether the path goes on. */
static bool simulate(struct simulation *state, struct gmon_x86_instruction next)
{
	struct value place = get(state, next.base, next.amount);

	switch (next.effect) {
	case GMON_X86_OTHER:
		forget(state, next.written);
		return true;
	case GMON_X86_ADDS:
		set(state, next.data, place);
		return true;
	case GMON_X86_LOADS:
		set(state, next.data, load(state, place));
		return true;
	case GMON_X86_STORES:
		return store(state, place, get(state, next.data, 0),
			     may_save_register(next, get(state, next.data, 0)));
	case GMON_X86_PUSHES:
		return push(state, next.data);
	case GMON_X86_POPS:
		pop(state, next.data);
		return true;
	case GMON_X86_LEAVES:
		set(state, GMON_RSP, state->registers[GMON_RBP]);
		pop(state, GMON_RBP);
		return true;
	case GMON_X86_CALLS:
		call(state);
		return true;
	default:
		return next.effect == GMON_X86_JUMPS || next.effect == GMON_X86_MAY_JUMP;
	}
}

static struct gmon_x86_instruction fetch(struct search *search, uintptr_t address)
{
	static const struct gmon_x86_instruction stop = { .effect = GMON_X86_STOPS };
	size_t room = LONGEST_INSTRUCTION;

	if (!gmon_range_has(search->image->code, address))
		return stop;

	const uint8_t *code = gmon_page_cache_read(&search->code, address, room);

	/* The last instructions of a segment may have no page after them. */
	if (!code) {
		room = GMON_CACHED_PAGE_SIZE - address % GMON_CACHED_PAGE_SIZE;
		code = gmon_page_cache_read(&search->code, address, room);
	}
	return code ? gmon_x86_decode(code, room) : stop;
}

static bool reach_return(struct search *search, struct simulation *state)
{
	while (search->steps++ < MOST_STEPS) {
		struct gmon_x86_instruction next = fetch(search, state->address);

		if (!simulate(state, next))
			return next.effect == GMON_X86_RETURNS;
		state->address += next.size;
		if (next.effect == GMON_X86_JUMPS ||
		    (next.effect == GMON_X86_MAY_JUMP && is_taken(search, state->address)))
			state->address += (uintptr_t)next.amount;
	}
	return false;
}

/* Places that count from two registers may be the same, so a load may have missed the store. */
static bool is_stored_elsewhere(const struct simulation *state, unsigned number, unsigned base)
{
	for (size_t i = 0; i < state->store_count; i++)
		if (state->stores[i].value.base == number && state->stores[i].place.base != base)
			return true;
	return false;
}

static enum gmon_saving find_saving(const struct simulation *state, unsigned number,
				    int32_t *offset)
{
	struct value value = state->registers[number], base = get(state, GMON_RSP, WORD);

	if (value.offsets[value.loads])
		return GMON_UNTRACEABLE;
	if (!value.loads)
		return value.base == number ? GMON_UNCHANGED : GMON_UNTRACEABLE;
	if (is_stored_elsewhere(state, number, value.base))
		return GMON_UNTRACEABLE;
	value.loads--;
	if (differ_by_constant(&value, &base)) {
		*offset = difference(&value, &base);
		return GMON_SAVED_FROM_BASE;
	}
	*offset = value.offsets[0];
	return value.base == GMON_RBP && !value.loads ? GMON_SAVED_FROM_FRAME : GMON_UNTRACEABLE;
}

static bool make_rule(struct gmon_rule *rule, struct simulation *state)
{
	static const uint8_t dwarf_numbers[] = { 0, 2, 1, 3, 7, 6, 4, 5 };
	const struct value *sp = &state->registers[GMON_RSP];
	struct value base = moved(*sp, WORD);

	if (base.base >= REGISTERS || base.loads > 1 || find_store(state, *sp))
		return false;
	/* After a call that never returns, the return may be that of the next function. */
	if (state->call_count &&
	    (is_not_above(sp, &state->sp_at_first_call) || is_not_above(sp, &state->sp_at_call)))
		return false;
	if (base.base == GMON_RSP && !base.loads && base.offsets[0] < WORD)
		return false;
	*rule = (struct gmon_rule){
		.base_register = base.base < sizeof(dwarf_numbers) ? dwarf_numbers[base.base] :
								     base.base,
		.base_offset = base.offsets[0],
		.base_is_saved = base.loads,
		.base_addend = base.loads ? base.offsets[1] : 0,
		.savings[GMON_FOLLOW_RETURN] = GMON_SAVED_FROM_BASE,
		.offsets[GMON_FOLLOW_RETURN] = -WORD,
		.is_known = true,
	};
	rule->savings[GMON_FOLLOW_FRAME] = (uint8_t)find_saving(state, GMON_RBP,
								&rule->offsets[GMON_FOLLOW_FRAME]);
	rule->savings[GMON_FOLLOW_SPARE_FRAME] =
		(uint8_t)find_saving(state, GMON_RBX, &rule->offsets[GMON_FOLLOW_SPARE_FRAME]);
	return true;
}

bool gmon_rule_from_code(struct gmon_rule *rule, const struct gmon_image *image, uintptr_t pointer,
			 bool follows_call)
{
	struct search search = { .image = image, .code.memory = image->memory };

	for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
		struct simulation state = { .address = pointer,
					    .last_base = UNKNOWN,
					    .sp_at_call = unknown };

		for (unsigned number = 0; number < REGISTERS; number++)
			state.registers[number].base = (uint8_t)number;
		if (follows_call)
			call(&state);
		if (reach_return(&search, &state) && make_rule(rule, &state))
			return true;
	}
	return false;
}
