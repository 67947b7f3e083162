/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The replay of traces, on one thread's events that are made up in memory.  A tick is 1 ns. */
#include "analysis/trace/replay.h"

#include <ctype.h>

#include "analysis/trace/call_stats.h"
#include "unit.h"

enum { FUNCTIONS = 3, MOST_BLOCKS = 2, MOST_STEPS = 4000 };

static char names[FUNCTIONS][2] = { "a", "b", "c" };
static struct shown_function shown[FUNCTIONS];
static struct string_list roots;
static struct function_list functions = { shown, FUNCTIONS, .roots = &roots };
static uint32_t positions[FUNCTIONS + 1] = { 0, 0, 1, 2 };
static struct traced_process process = { .functions = positions,
					 .has_times = true,
					 .tick_ns = 1,
					 .cost_unit_ns = 1,
					 .inner_share = 0.5 };
static struct block_place places[MOST_BLOCKS];
static struct replayed_time replayed;
static struct traced_thread thread = { &process,
				       { &process.file, places, 0 },
				       .replayed = &replayed };
static struct traces traces = { &functions,
				{ UINT32_MAX, { -INFINITY, INFINITY } },
				.threads = { &thread, 1, 1 },
				.has_times = true };

/* The steps of the last replay. */
static struct step steps[MOST_STEPS];
static size_t step_count;

/* It owns what each replay has returned. */
static struct strings texts;

static struct gmon_block *last_block(void)
{
	return places[thread.stream.length - 1].copy;
}

static void start_block(uint64_t sequence, uint64_t start_ticks)
{
	struct gmon_block *block = xcalloc(1, GMON_BLOCK_SIZE);

	*block = (struct gmon_block){ .start_ticks = start_ticks, .has_ended = true };
	places[thread.stream.length++] = (struct block_place){ .sequence = sequence,
							       .start_ticks = start_ticks,
							       .size = GMON_BLOCK_SIZE,
							       .copy = block };
	process.file.functions.length = FUNCTIONS;
	for (int i = 0; i < FUNCTIONS; i++)
		shown[i] = (struct shown_function){ .name = names[i], .is_root = true };
}

static void add_word(uint32_t word)
{
	struct gmon_block *block = last_block();

	((uint32_t *)(block + 1))[block->word_count++] = word;
}

/*
 * Each event is its ticks since the one before, and then a function's letter for an entry, ) for an
 * exit, or ! for a call that did not return.  A number before W or O says how much of the next
 * event's time was waiting or the profiler's own.  A ^ before a letter lists a call as already
 * open.
 */
static void add_events(const char *text)
{
	if (!thread.stream.length)
		start_block(0, 0);
	for (char *end; *text; text = end + 1) {
		uint32_t value = (uint32_t)strtoul(text, &end, 10) << GMON_WORD_KIND_BITS;

		if (*end == '^' || islower(*end)) {
			add_word(value | (*end == '^' ? GMON_WORD_OPEN : GMON_WORD_ENTRY));
			end += *end == '^';
			add_word((uint32_t)(*end - 'a' + 1));
		} else if (*end == ')' || *end == '!') {
			add_word(value | (*end == ')' ? GMON_WORD_EXIT : GMON_WORD_LEFT));
		} else {
			add_word(value | (*end == 'W' ? GMON_WORD_WAIT : GMON_WORD_OWN));
		}
	}
}

/*
 * Returns the steps as text.  An entry is a letter, with ^ if the call began earlier.  An exit is
 * a mark for its ending, and then the call's own CPU time and its total.
 */
static const char *replay_all(void)
{
	static const char marks[] = { [ENDING_RETURN] = ')',
				      [ENDING_JUMP] = '!',
				      [ENDING_NONE] = '.',
				      [ENDING_UNKNOWN] = '?' };
	AUTO(replay) struct replay replay;
	AUTO(pointer) char *text = xstrdup("");

	replay_init(&replay, &traces, &thread, SIZE_MAX);
	for (step_count = 0; replay_next(&replay, &steps[step_count]); step_count++) {
		const struct step *step = &steps[step_count];
		AUTO(pointer) char *word = NULL;

		if (step->kind == STEP_ENTER)
			word = concat(step->is_resumed ? "^" : "", shown[step->function].name,
				      NULL);
		else if (step->kind == STEP_LEAVE)
			word = text_format("%c%g/%g", marks[step->ending], step->self.cpu_ns,
					   step->total.cpu_ns);
		text = reconcat(text, text, *text ? " " : "", word ? word : "gap", NULL);
	}
	return strings_keep(&texts, text);
}

TEST(a_call_s_own_time_is_without_its_callees)
{
	add_events("0a 10b 20) 5c 30) 1)");
	ck_assert_str_eq(replay_all(), "a b )20/20 c )30/30 )16/66");
}

TEST(the_cost_of_the_hooks_is_taken_out)
{
	add_events("0a 100b 100) 100)");
	/* Each of a call's two hooks costs 4 ns on either side of its time stamp. */
	last_block()->whole_cost = 16 << GMON_COST_BITS;
	ck_assert_str_eq(replay_all(), "a b )92/92 )184/276");
}

TEST(waiting_and_the_profiler_s_work_are_no_cpu_time)
{
	add_events("0a 10b 70W 100) 15O 20)");
	ck_assert_str_eq(replay_all(), "a b )30/30 )15/45");
	ck_assert_double_eq(steps[2].self.wait_ns, 70);
	ck_assert_double_eq(steps[3].self.wait_ns, 0);
	ck_assert_double_eq(steps[3].total.wait_ns, 70);
}

TEST(the_time_before_a_jump_is_in_doubt)
{
	add_events("0a 10b 20! 5)");
	ck_assert_str_eq(replay_all(), "a b !20/20 )15/35");
	ck_assert_double_eq(replayed.doubtful.at_ends.cpu_ns, 20);
}

TEST(open_calls_are_left_at_the_end)
{
	add_events("0a 10b");
	last_block()->has_ended = false;
	process.end_ns = 50;
	ck_assert_str_eq(replay_all(), "a b .0/0 .10/10");
	/* No sample saw the thread after its last event, so it was waiting. */
	ck_assert_double_eq(steps[2].self.wait_ns, 40);
}

TEST(a_block_that_follows_on_does_not_enter_its_open_calls_again)
{
	add_events("0a 10b");
	start_block(1, 10);
	add_events("10^a 0^b 20) 5)");
	ck_assert_str_eq(replay_all(), "a b )20/20 )15/35");
}

TEST(a_missing_block_ends_all_calls)
{
	add_events("0a 10b");
	start_block(2, 500);
	add_events("500^a 7c 3) 1)");
	ck_assert_str_eq(replay_all(), "a b ?0/0 ?10/10 gap ^a c )3/3 )8/11");
}

TEST(a_range_of_time_cuts_the_calls_at_its_ends)
{
	add_events("0a 10b 20) 10c 40) 10)");
	traces.limits.range = (struct time_range){ 25, 60 };
	ck_assert_str_eq(replay_all(), "^a ^b )5/5 c .20/20 .10/35");
}

TEST(what_is_too_deep_goes_to_its_caller)
{
	add_events("0a 10b 20c 30) 1) 2)");
	traces.limits.depth = 2;
	ck_assert_str_eq(replay_all(), "a b )51/51 )12/63");
}

TEST(a_hidden_function_s_callees_are_still_shown)
{
	add_events("0a 10b 20c 30) 1) 2)");
	shown[1].is_hidden = functions.has_hidden = true;
	ck_assert_str_eq(replay_all(), "a c )30/30 )33/63");
}

TEST(only_calls_under_a_root_are_shown)
{
	add_events("0a 10b 20a 30) 1) 2c 5) 1)");
	ARRAY_PUSH(roots) = "b";
	shown[0].is_root = shown[2].is_root = false;
	ck_assert_str_eq(replay_all(), "b a )30/30 )21/51");
}

TEST(recursion_counts_once_on_the_stack)
{
	AUTO(call_stats) struct call_stats stats;

	add_events("0a 10b 20a 30) 1) 2)");
	call_stats_init(&stats, &traces);

	const struct function_stats *a = stats.functions.items;

	ck_assert(a->is_recursive);
	ck_assert_uint_eq(a->calls, 2);
	ck_assert_double_eq(a->self.cpu_ns, 42);
	ck_assert_double_eq(a->on_stack.cpu_ns, 63);
}

/* A limit of depth that no call reaches turns the short way of replay_next off. */
REPEATED_TEST(the_short_way_gives_the_steps_of_the_general_one, 20)
{
	start_block(0, 0);
	last_block()->whole_cost = 8 << GMON_COST_BITS;
	for (int i = 0, depth = 0; i < MOST_STEPS / 4; i++) {
		bool enters = !depth || unit_random(2);
		int ending = unit_random(9) ? ')' : '!';
		AUTO(pointer)
		char *event = text_format("%s%u%c", unit_random(9) ? "" : "5W",
					  10 + unit_random(90),
					  enters ? 'a' + (int)unit_random(FUNCTIONS) : ending);

		add_events(event);
		depth += enters ? 1 : -1;
	}

	const char *by_short_way = replay_all();

	traces.limits.depth = MOST_STEPS;
	ck_assert(!strcmp(replay_all(), by_short_way));
	ck_assert_uint_ge(step_count, MOST_STEPS / 4);
}
