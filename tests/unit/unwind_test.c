/* SPDX-License-Identifier: MIT */
/*
 * Unwind rules and whole walks, in a made-up process of x86-64.  Its addresses are mapped nowhere
 * in this process, so the unwinder can get at it only through the memory that it is given.
 */
#include <string.h>

#include "common/elf/cfi_operations.h"
#include "common/elf/cfi_rule.h"
#include "unit.h"
#include "unwind/walk.h"

/* The layout of the process.  Each function calls another from its middle. */
enum { LEAF = 0x1000, INNER = 0x1100, OUTER = 0x1200, START = 0x1300, RESTORER = 0x1400 };
enum { FUNCTION_SIZE = 0x100, RETURN = 0x80 };
enum { INDEX = 0x2000, COMMON_ENTRY = 0x2100, MODULE_END = 0x3000, STACK = 0x4800, END = 0x6000 };
enum { FIRST_NAME = 0x70000000 };

enum { RBX = 3, RBP = 6, RSP = 7, R12 = 12, RIP = 16 };

/* Instructions of call-frame information. */
#define ADVANCE(bytes) (0x40 + (bytes))
#define SAVED(number, words_below_base) (0x80 + (number)), (words_below_base)
#define UNDEFINED(number) 0x07, (number)
#define BASE(number, offset) 0x0c, (number), (offset)
enum { NOP = 0x00, REMEMBER = 0x0a, RESTORE = 0x0b, BASE_EXPRESSION = 0x0f };

#define BYTES(...) (const uint8_t[]){ __VA_ARGS__ }, sizeof((const uint8_t[]){ __VA_ARGS__ })
#define FUNCTION(start, ...) add_function(start, BYTES(__VA_ARGS__))
#define WORDS(...) (const uintptr_t[]){ __VA_ARGS__ }, sizeof((const uintptr_t[]){ __VA_ARGS__ })
#define FRAMES_ARE(...) check_frames(WORDS(__VA_ARGS__))

static _Alignas(uintptr_t) uint8_t bytes[END];
static struct gmon_buffer process;
static struct gmon_image image;
static struct gmon_range hooks, selection;
static struct gmon_unwinder unwinder;
static uint32_t function_count, tables_end;

static uint32_t put(uint32_t address, const void *data, size_t size)
{
	memcpy(bytes + address, data, size);
	return address + (uint32_t)size;
}

static uint32_t put_32(uint32_t address, uint32_t value)
{
	return put(address, &value, sizeof(value));
}

/* Functions must come in order of address. */
static void add_function(uint32_t start, const uint8_t *program, size_t size)
{
	enum { FIXED_FIELDS = 13 };
	uint32_t row = INDEX + 12 + 8 * function_count++, at = tables_end;

	put_32(INDEX + 8, function_count);
	put_32(put_32(row, start - INDEX), at - INDEX);
	at = put_32(at, FIXED_FIELDS + (uint32_t)size);
	at = put_32(at, at - COMMON_ENTRY);
	at = put_32(at, start - at);
	at = put_32(at, FUNCTION_SIZE);
	tables_end = put(put(at, BYTES(0)), program, size);
}

static void start_process(void)
{
	enum { TRAP = 0xcc, CALL = 0xe8, CALL_SIZE = 5 };

	memset(bytes, 0, sizeof(bytes));
	memset(bytes + LEAF, TRAP, INDEX - LEAF);
	for (uint32_t function = LEAF; function <= START; function += FUNCTION_SIZE)
		bytes[function + RETURN - CALL_SIZE] = CALL;
	put(RESTORER, "sigretrn", 8);
	put(INDEX, BYTES(1, 0x1b, 0x03, 0x3b));
	tables_end = put(COMMON_ENTRY, BYTES(18, 0, 0, 0, 0, 0, 0, 0, 1, 'z', 'R', 0, 1, 0x78, RIP,
					     1, 0x1b, BASE(RSP, 8), SAVED(RIP, 1)));
	function_count = 0;
	process = gmon_buffer(bytes, sizeof(bytes));
	image = (struct gmon_image){ &process.memory, { LEAF, MODULE_END }, .unwind_table = INDEX };
	hooks = (struct gmon_range){ 0 };
	selection = (struct gmon_range){ 0, UINTPTR_MAX };
	memset(&unwinder, 0, sizeof(unwinder));
}

static void check_base(uintptr_t address, unsigned number, int32_t offset)
{
	struct gmon_rule rule = gmon_cfi_find(&image, address);

	ck_assert(rule.is_known);
	ck_assert_uint_eq(rule.base_register, number);
	ck_assert_int_eq(rule.base_offset, offset);
}

TEST(rules_follow_a_prologue)
{
	start_process();
	FUNCTION(INNER, ADVANCE(1), BASE(RSP, 16), SAVED(RBP, 2), ADVANCE(3), BASE(RBP, 16));
	check_base(INNER, RSP, 8);
	check_base(INNER + 1, RSP, 16);
	check_base(INNER + 3, RSP, 16);
	check_base(INNER + FUNCTION_SIZE - 1, RBP, 16);
	ck_assert(!gmon_cfi_find(&image, INNER - 1).has_row);
	ck_assert(!gmon_cfi_find(&image, INNER + FUNCTION_SIZE).has_row);
	ck_assert_uint_eq(gmon_cfi_find(&image, INNER).savings[GMON_FOLLOW_FRAME], GMON_UNCHANGED);

	struct gmon_rule rule = gmon_cfi_find(&image, INNER + 4);

	ck_assert_uint_eq(rule.savings[GMON_FOLLOW_FRAME], GMON_SAVED_FROM_BASE);
	ck_assert_int_eq(rule.offsets[GMON_FOLLOW_FRAME], -16);
	ck_assert_int_eq(rule.offsets[GMON_FOLLOW_RETURN], -8);
}

TEST(the_rule_before_an_epilogue_holds_again_after_it)
{
	start_process();
	FUNCTION(INNER, BASE(RSP, 32), ADVANCE(8), REMEMBER, BASE(RSP, 8), ADVANCE(1), RESTORE);
	check_base(INNER + 7, RSP, 32);
	check_base(INNER + 8, RSP, 8);
	check_base(INNER + 9, RSP, 32);
}

TEST(a_rule_has_room_only_for_the_expression_of_a_realigned_frame)
{
	start_process();
	FUNCTION(INNER, BASE_EXPRESSION, 3, GMON_OP_BREG0 + RBP, 0x78, GMON_OP_DEREF);
	FUNCTION(OUTER, BASE_EXPRESSION, 3, GMON_OP_BREG0 + RBP, 0x78, GMON_OP_NEG);
	check_base(INNER, RBP, -8);
	ck_assert(gmon_cfi_find(&image, INNER).base_is_saved);
	ck_assert(gmon_cfi_find(&image, OUTER).has_row);
	ck_assert(!gmon_cfi_find(&image, OUTER).is_known);
}

TEST(tables_that_are_cut_short_give_no_rule)
{
	start_process();
	FUNCTION(INNER, BASE(RSP, 32));
	process.size = tables_end;
	check_base(INNER, RSP, 32);
	while (process.size-- > INDEX)
		ck_assert(!gmon_cfi_find(&image, INNER).has_row);
}

static bool find_module(const struct gmon_address_space *space, uintptr_t address,
			struct gmon_code_module *module)
{
	(void)space;
	*module = (struct gmon_code_module){ &image, FIRST_NAME, hooks };
	return gmon_range_has(image.code, address);
}

static bool is_signal_return(const void *code)
{
	return !memcmp(code, "sigretrn", 8);
}

/* Of a sleeping thread, the kernel tells only these two registers. */
static const struct gmon_stack *walk(uintptr_t pc, const uintptr_t *words, size_t size)
{
	const struct gmon_address_space space = { &process.memory, find_module,
						  .is_signal_return = is_signal_return };
	const struct gmon_registers registers = { GMON_REGISTER_BIT(RSP) | GMON_REGISTER_BIT(RIP),
						  { [RSP] = STACK, [RIP] = pc } };

	put(STACK, words, size);
	gmon_unwind(&unwinder, &space, &registers, selection);
	return &unwinder.stack;
}

static void check_frames(const uintptr_t *addresses, size_t size)
{
	ck_assert_uint_eq(unwinder.stack.depth, size / sizeof(*addresses));
	for (size_t i = 0; i < unwinder.stack.depth; i++)
		ck_assert_uint_eq(unwinder.stack.frames[i],
				  FIRST_NAME + addresses[i] - image.code.low);
}

/* INNER saves a register, from which the frame of OUTER is found. */
static void start_with_frame_in(uint8_t number)
{
	start_process();
	FUNCTION(LEAF, NOP);
	FUNCTION(INNER, BASE(RSP, 16), SAVED(number, 2));
	FUNCTION(OUTER, BASE(number, 16));
	FUNCTION(START, UNDEFINED(RIP));
}

static const struct gmon_stack *walk_all_four(void)
{
	return walk(LEAF, WORDS(INNER + RETURN, STACK + 32, OUTER + RETURN, 0, 0, START + RETURN));
}

/* A rule restores the first two registers.  The third takes whole rows. */
REPEATED_TEST(a_walk_recovers_the_register_that_a_frame_hangs_from, 3)
{
	static const uint8_t numbers[] = { RBP, RBX, R12 };

	start_with_frame_in(numbers[_i]);
	/* The second walk takes its rules from the cache. */
	for (int round = 0; round < 2; round++) {
		ck_assert(!walk_all_four()->is_cut);
		FRAMES_ARE(LEAF + 1, INNER + RETURN, OUTER + RETURN, START + RETURN);
	}
}

TEST(a_register_that_nobody_has_saved_cuts_the_stack)
{
	start_with_frame_in(RBP);
	ck_assert(walk(LEAF, WORDS(OUTER + RETURN, 0, START + RETURN))->is_cut);
	FRAMES_ARE(LEAF + 1, OUTER + RETURN);
}

TEST(an_address_that_follows_no_call_is_no_caller)
{
	start_with_frame_in(RBP);
	ck_assert(walk(LEAF, WORDS(INNER + RETURN + 1))->is_cut);
	FRAMES_ARE(LEAF + 1);
}

TEST(a_copy_of_part_of_a_stack_is_walked_to_its_end)
{
	start_with_frame_in(RBP);
	process.size = STACK + 5 * sizeof(uintptr_t);
	ck_assert(walk_all_four()->is_cut);
	FRAMES_ARE(LEAF + 1, INNER + RETURN, OUTER + RETURN);
}

TEST(code_without_a_table_is_followed_to_its_return)
{
	start_process();
	FUNCTION(START, UNDEFINED(RIP));
	put(LEAF, BYTES(0x48, 0x83, 0xc4, 0x08, 0x5b, 0xc3)); /* add $8, %rsp; pop %rbx; ret */
	ck_assert(!walk(LEAF, WORDS(INNER + RETURN, OUTER + RETURN, START + RETURN))->is_cut);
	FRAMES_ARE(LEAF + 1, START + RETURN);
}

TEST(a_stack_is_whole_at_a_signal_frame)
{
	start_with_frame_in(RBP);
	ck_assert(!walk(LEAF, WORDS(RESTORER, START + RETURN))->is_cut);
	FRAMES_ARE(LEAF + 1);
}

TEST(code_in_no_module_has_no_frames)
{
	start_with_frame_in(RBP);
	ck_assert_uint_eq(walk(MODULE_END, WORDS(START + RETURN))->depth, 0);
}

TEST(any_frame_can_select_a_stack_or_give_it_to_the_profiler)
{
	start_with_frame_in(RBP);
	selection = (struct gmon_range){ RESTORER, MODULE_END };
	ck_assert(!walk_all_four()->is_selected && !unwinder.stack.is_profiler);
	selection.low = START;
	hooks = (struct gmon_range){ INNER, OUTER };
	ck_assert(walk_all_four()->is_selected && unwinder.stack.is_profiler);
}

REPEATED_TEST(garbled_tables_and_stacks_give_only_frames_that_follow_calls, 20)
{
	for (int round = 0; round < 100; round++) {
		start_with_frame_in(R12);
		for (int i = 0; i < 3; i++)
			bytes[COMMON_ENTRY + unit_random(tables_end - COMMON_ENTRY)] =
				(uint8_t)unit_random(256);

		const struct gmon_stack *stack =
			walk(LEAF, WORDS(INNER + RETURN, STACK + unit_random(64), OUTER + RETURN,
					 LEAF + unit_random(0x400), 0, START + RETURN));

		ck_assert_uint_ge(stack->depth, 1);
		/* A frame that a table calls the outermost need not follow a call. */
		for (size_t i = 1; i < stack->depth - !stack->is_cut; i++)
			ck_assert_uint_eq(stack->frames[i] % FUNCTION_SIZE, RETURN);
	}
}
