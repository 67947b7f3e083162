/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/code_totals.h"
#include "fixture.h"
#include "query/query.h"
#include "unit.h"

static char *with_stack(char *text, uint32_t number)
{
	AUTO(pointer) char *stack = xstrdup("");

	for (; number != FRAME_TOP; number = costs.stacks.items[number].parent) {
		const struct frame *frame = &costs.stacks.items[number];

		stack = reconcat(stack, frame->is_cut ? "...;" : "",
				 costs.symtab->symbols.items[frame->function].name,
				 *stack ? ";" : "", stack, NULL);
	}
	return reconcat(text, text, *text ? ", " : "", stack, NULL);
}

/* Compares all samples of the costs, each as its stack and its milliseconds. */
static void assert_stacks(const char *expected)
{
	AUTO(pointer) char *text = xstrdup("");

	FOR_EACH (sample, costs.samples) {
		AUTO(pointer) char *value = text_format(" %g", sample->value / 1e6);

		text = with_stack(text, sample->stack);
		text = reconcat(text, text, value, NULL);
	}
	ck_assert_str_eq(text, expected);
}

static void add_symspec(char letter, const char *text, enum topic topic)
{
	ARRAY_PUSH(settings.symspecs) = (struct symspec_option){ letter, text, topic,
								 VERDICT_EXCLUDED,
								 topic == TOPIC_CALLS };
}

/* In thread a, f0 calls f1 from 0 to 2 ms.  In thread b, f0 calls f2 at 3 and 4 ms. */
static void make_two_threads(void)
{
	make_functions(3);

	uint32_t a = add_node(add_node(add_thread("a"), in_function(0, 8), 0), in_function(1, 2),
			      3);

	add_thread_calls(0, 1, 10);

	uint32_t b = add_node(add_node(add_thread("b"), in_function(0, 8), 0), in_function(2, 2),
			      2);

	add_thread_calls(0, 2, 20);
	add_thread_calls(0, 1, 1);
	for (int i = 0; i < 5; i++)
		add_moment(i < 3 ? a : b, i * 1e6);
	record_chunks()->process.unsampled_periods = 7;
}

TEST(the_stacks_and_calls_of_all_threads_are_merged)
{
	make_two_threads();
	analyse();
	assert_stacks("f0;f1 3, f0;f2 2, <unsampled> 7");
	ck_assert_uint_eq(costs.stacks.length, 1 + 4);
	ck_assert_uint_eq(node_named("f1")->calls, 11);
	ck_assert_double_eq(node_named("f0")->cost.children, 5e6);
}

TEST(a_thread_has_only_its_own_samples_and_calls)
{
	make_two_threads();
	ARRAY_PUSH(settings.threads) = "b";
	analyse();
	assert_stacks("f0;f2 2");
	ck_assert_uint_eq(node_named("f1")->calls, 1);
	ck_assert_uint_eq(node_named("f2")->calls, 20);
}

TEST(a_range_has_the_samples_at_both_its_ends_and_no_counts)
{
	make_two_threads();
	settings.range = (struct time_range){ 1e6, 3e6 };
	analyse();
	assert_stacks("f0;f1 2, f0;f2 1");
	ck_assert(!costs.has_counts);
	ck_assert_uint_eq(costs.calls.length, 2);
	FOR_EACH (call, costs.calls)
		ck_assert(!call->count && call->may_lack_count);
}

TEST(a_range_has_no_call_that_was_made_only_outside_it)
{
	make_two_threads();
	settings.range.until_ns = 2e6;
	analyse();
	ck_assert_uint_eq(costs.calls.length, 1);
	ck_assert_uint_eq(graph.functions.length, 2);
}

TEST(a_range_counts_from_the_start_of_the_run)
{
	make_two_threads();
	record_chunks()->process.start_ns = 1000000000;
	settings.range.since_ns = 1e9 + 4e6;
	analyse();
	assert_stacks("f0;f2 1");
}

TEST(a_query_leaves_the_profile_as_it_was)
{
	make_two_threads();
	settings.range.since_ns = 4e6;
	add_symspec('k', "f0/f2", TOPIC_CALLS);
	analyse();
	assert_stacks("f2 1");
	settings.range = WHOLE_RUN;
	settings.symspecs.length = 0;
	analyse();
	assert_stacks("f0;f1 3, f0;f2 2, <unsampled> 7");
}

TEST(threads_are_refused_with_a_classic_file)
{
	make_two_threads();
	fill_profile();
	profile.classic_files = 1;
	ARRAY_PUSH(settings.threads) = "a";

	struct error *error = selection_init(&selection, &profile, &settings, &notes);

	ck_assert_ptr_nonnull(strstr(error->cause, "threads"));
	error_free(error);
}

TEST(moments_follow_their_samples_through_a_filter)
{
	make_two_threads();
	settings.with_moments = true;
	settings.range.until_ns = 3e6;
	add_symspec('P', "f1", TOPIC_SAMPLES);
	analyse();
	assert_stacks("f0;f2 1");
	ck_assert_double_eq(costs.sampled, 4e6);
	ck_assert_uint_eq(costs.moments.length, 1);
	ck_assert_double_eq(costs.moments.items->time_ns, 3e6);
	ck_assert_uint_eq(costs.samples.items[costs.moments.items->sample].thread, 1);
}

TEST(calls_can_be_listed_by_thread)
{
	uint64_t by_thread[2] = { 0 };

	make_two_threads();
	settings.with_thread_calls = true;
	analyse();
	ck_assert_uint_eq(costs.thread_calls.length, 3);
	FOR_EACH (call, costs.thread_calls)
		by_thread[call->thread] += call->count;
	ck_assert_uint_eq(by_thread[0], 10);
	ck_assert_uint_eq(by_thread[1], 21);
}

TEST(a_hidden_module_keeps_its_samples_but_has_no_rows)
{
	make_two_threads();
	ARRAY_PUSH(settings.excluded_modules) = "prog";
	analyse();
	ck_assert_double_eq(graph.total, 12e6);
	ck_assert_uint_eq(graph.rows.length, 1);
	ck_assert_str_eq(graph.rows.items->node->name, "<unsampled>");
}

TEST(bins_and_stacks_add_up_and_a_filter_takes_from_both)
{
	make_two_threads();
	add_histogram(3 * (uint64_t)FUNCTION_SIZE, 1);
	add_samples(0, 30);
	add_symspec('P', "f2", TOPIC_SAMPLES);
	analyse();
	assert_stacks("f0;f1 3, f0 10, f1 10, <unsampled> 7");
	ck_assert_double_eq(node_named("f1")->cost.self, 13e6);
	ck_assert_double_eq(graph.from_bins, 20e6);
}

TEST(frames_of_the_profiler_are_skipped_and_a_cut_is_kept)
{
	make_functions(3);

	uint32_t root = add_thread("main"), outer = add_node(root, in_function(0, 8), 0);

	add_node(add_node(outer, GMON_MARK_PROFILER, 1), in_function(1, 2), 2);
	add_node(add_node(root, GMON_MARK_CUT, 0), in_function(2, 2), 4);
	analyse();
	assert_stacks("<profiler> 1, f0;f1 2, ...;f2 4");
	ck_assert_uint_eq(costs.stacks.items[costs.samples.items[1].stack].site, TEXT_START + 9);
}

TEST(what_starts_the_program_is_left_out_unless_it_has_samples_of_its_own)
{
	add_symbol("_start", 0, FUNCTION_SIZE);
	add_symbol("main", FUNCTION_SIZE, FUNCTION_SIZE);
	finish_symbols(2 * (uint64_t)FUNCTION_SIZE);

	uint32_t root = add_thread("main");

	add_node(add_node(root, in_function(0, 8), 0), in_function(1, 2), 2);
	add_node(root, in_function(0, 2), 1);
	add_node(add_node(root, GMON_MARK_CUT, 0), in_function(1, 3), 4);
	add_thread_calls(0, 1, 1);
	analyse();
	assert_stacks("main 2, _start 1, main 4");
	ck_assert_uint_eq(node_named("main")->outside_calls, 1);
}

/*
 * Bytes 4 to 11 of f0 are from g, and of those 6 to 9 are from h, which g has inlined.  g and f1
 * are in a header of the system's.
 */
static void make_inlined_calls(void)
{
	static const char g[] = "g", h[] = "h", own[] = "/own.c", header[] = "/usr/include/x.h";
	const struct source_inlining innermost[] = {
		{ TEXT_START + 4, g },
		{ TEXT_START + 6, h },
		{ TEXT_START + 10, g },
		{ TEXT_START + 12, NULL },
	};
	const struct source_line lines[] = {
		{ TEXT_START, own, .line = 10 },
		{ TEXT_START + 4, header, .line = 21 },
		{ TEXT_START + 6, own, .line = 31 },
		{ TEXT_START + 10, header, .line = 23 },
		{ TEXT_START + 13, own, .line = 12 },
		{ TEXT_START + FUNCTION_SIZE, header, .line = 40 },
		{ TEXT_START + 2 * FUNCTION_SIZE, own, .line = 50 },
	};

	make_functions(3);
	for (size_t i = 0; i < ARRAY_SIZE(innermost); i++)
		source_add_inlining(&source, innermost[i]);
	for (size_t i = 0; i < ARRAY_SIZE(lines); i++)
		source_add_line(&source, lines[i]);
	ARRAY_PUSH(source.inlined_calls) = (struct inlined_call){ TEXT_START + 4,
								  TEXT_START + 12,
								  g,
								  0,
								  .site = { own, 11 },
								  .definition = { header, 20 } };
	ARRAY_PUSH(source.inlined_calls) =
		(struct inlined_call){ TEXT_START + 6,	       TEXT_START + 10,		 h, 1,
				       .site = { header, 22 }, .definition = { own, 30 } };
}

/* h calls f1, which calls f2 back.  The last two samples are just after the code of g. */
static void sample_inlined_calls(void)
{
	make_inlined_calls();

	uint32_t root = add_thread("main");

	add_node(add_node(add_node(root, in_function(0, 9), 0), in_function(1, 2), 1),
		 in_function(2, 2), 16);
	add_node(root, in_function(0, 10), 2);
	add_node(root, in_function(0, 12), 4);
	add_node(root, in_function(0, 13), 8);
}

/* Compares the lines that have any cost, each as its number, and its self and total milliseconds.
 */
static void assert_lines(const char *expected)
{
	AUTO(pointer) char *text = xstrdup("");
	AUTO(code_totals) struct code_totals lines;

	code_totals_init(&lines, &costs, true);
	FOR_EACH (line, lines.items) {
		AUTO(pointer)
		char *item = text_format("%u:%g/%g", (unsigned)line->line, line->self / 1e6,
					 line->total / 1e6);

		text = reconcat(text, text, *text ? " " : "", item, NULL);
	}
	ck_assert_str_eq(text, expected);
}

TEST(inlined_calls_become_functions_and_leave_the_totals_as_they_were)
{
	sample_inlined_calls();
	analyse();
	assert_stacks("f0;f1 1, f0;f1;f2 16, f0 2, f0 4, f0 8");
	assert_lines("11:0/19 22:0/17 31:0/17 40:1/17 50:16/16 23:6/6 12:8/8");
	settings.has_inlined_functions = true;
	analyse();
	assert_stacks("f0;g;h;f1 1, f0;g;h;f1;f2 16, f0;g 2, f0 4, f0 8");
	assert_lines("11:0/19 22:0/17 31:0/17 40:1/17 50:16/16 23:2/2 23:4/4 12:8/8");
	ck_assert_double_eq(node_named("f0")->cost.self, 12e6);
	ck_assert_double_eq(node_named("f0")->cost.children, 19e6);
	ck_assert_double_eq(node_named("h (inlined)")->cost.children, 17e6);
}

TEST(own_code_takes_the_cost_of_what_it_calls_at_the_line_of_the_call)
{
	sample_inlined_calls();
	add_thread_calls(0, 1, 3);
	add_thread_calls(1, 2, 5);
	settings.has_inlined_functions = settings.is_own_code = true;
	analyse();
	assert_stacks("f0;h 1, f0;h;f2 16, f0 2, f0 4, f0 8");
	assert_lines("11:6/23 31:1/17 50:16/16 12:8/8");
	ck_assert_str_eq(costs.symtab->symbols.items[costs.samples.items->folded].name, "f1");
	ck_assert_uint_eq(graph.functions.length, 3);
	ck_assert_uint_eq(node_named("f2")->calls, 5);
	ck_assert(node_named("f2")->callers.items[0]->is_uncounted);
}

TEST(a_stack_without_own_code_keeps_its_cost_and_its_cut)
{
	make_inlined_calls();

	uint32_t root = add_thread("main");

	add_node(root, in_function(1, 2), 1);
	add_node(add_node(root, GMON_MARK_CUT, 0), in_function(1, 2), 2);
	add_node(add_node(add_node(root, GMON_MARK_CUT, 0), in_function(1, 3), 0),
		 in_function(2, 2), 4);
	settings.has_inlined_functions = settings.is_own_code = true;
	analyse();
	assert_stacks("<libraries> 1, ...;<libraries> 2, ...;f2 4");
}

TEST(a_bin_is_shared_among_inlined_calls_and_estimates_pass_through_them)
{
	make_inlined_calls();
	add_samples(0, 16);
	add_samples(1, 32);
	add_calls(0, 1, 1);
	add_calls(2, 0, 1);
	settings.has_inlined_functions = true;
	analyse();
	assert_stacks("f0 4, f0;g 2, f0;g;h 4, f0;g 2, f0 4, f1 32");
	ck_assert_double_eq(cost_total(node_named("h (inlined)")->cost), 36e6);
	ck_assert_double_eq(node_named("f0")->cost.self, 8e6);
	ck_assert_double_eq(node_named("f0")->cost.children, 40e6);
	ck_assert_double_eq(node_named("f2")->cost.children, 48e6);
}

/* However the stacks run through inlined and folded code, every way of showing them has all. */
REPEATED_TEST(own_code_and_inlined_calls_lose_no_cost, 20)
{
	double whole = 0, with_f2 = 0;
	bool has_f2[41] = { 0 };

	make_inlined_calls();
	add_thread("t");
	for (uint32_t nodes = 1; nodes < 40; nodes++) {
		uint32_t periods = unit_random(4), parent = 1 + unit_random(nodes),
			 function = unit_random(3);

		add_node(parent, in_function(function, 1 + unit_random(FUNCTION_SIZE - 2)),
			 periods);
		has_f2[nodes + 1] = has_f2[parent] || function == 2;
		whole += periods * 1e6;
		with_f2 += has_f2[nodes + 1] * periods * 1e6;
	}
	for (int way = 0; way < 3; way++) {
		AUTO(code_totals) struct code_totals lines;
		double self = 0, line_of_f2 = 0;

		settings.has_inlined_functions = way > 0;
		settings.is_own_code = way > 1;
		analyse();
		code_totals_init(&lines, &costs, true);
		FOR_EACH (line, lines.items) {
			self += line->self;
			line_of_f2 += line->line == 50 ? line->total : 0;
		}
		ck_assert_double_eq(graph.total, whole);
		ck_assert_double_eq(self, whole);
		ck_assert_double_eq(line_of_f2, with_f2);
	}
}

/* Whatever the stacks, a cut through time and through the threads loses and adds nothing. */
REPEATED_TEST(ranges_and_threads_add_up_to_the_whole, 20)
{
	enum { FUNCTIONS = 5, THREADS = 3, NODES = 40 };
	double whole[FUNCTIONS + SYMBOL_ID_UNKNOWN + 1] = { 0 }, cut_ns = unit_random(100) * 1e6;

	make_functions(FUNCTIONS);
	for (int i = 0; i < THREADS; i++)
		add_thread("t");
	for (uint32_t nodes = THREADS; nodes < NODES; nodes++) {
		uint32_t periods = unit_random(4), parent = 1 + unit_random(nodes);
		uint32_t function = unit_random(FUNCTIONS);

		add_node(parent, in_function(function, unit_random(FUNCTION_SIZE)), periods);
		whole[SYMBOL_ID_UNKNOWN + 1 + function] += periods * 1e6;
		while (periods--)
			add_moment(nodes + 1, unit_random(100) * 1e6);
	}
	analyse();
	for (size_t i = 0; i < 2 * (size_t)THREADS; i++) {
		struct selection one = selection;
		AUTO(costs) struct costs slice;

		one.threads = (struct thread_list){ &selection.threads.items[i / 2], 1, 1 };
		settings.range = i % 2 ? (struct time_range){ cut_ns + 1, INFINITY } :
					 (struct time_range){ -INFINITY, cut_ns };
		query(&slice, &one, MEASURE_CPU_TIME);
		FOR_EACH (part, slice.parts)
			whole[part->location.symbol] -= part->self;
	}
	for (size_t id = 0; id < ARRAY_SIZE(whole); id++)
		ck_assert_double_eq(whole[id], 0);
}
