/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "fixture.h"
#include "unit.h"

static uint32_t symbol_of(uint32_t function)
{
	return symtab_find(&symtab, TEXT_START + (uint64_t)function * FUNCTION_SIZE)->symbol;
}

static const struct thread *thread_at(size_t position)
{
	return &(*profile.records.items)->processes.items->threads.items[position];
}

TEST(every_measure_has_a_whole_row)
{
	for (const struct measure *row = measures; row < measures + MEASURE_COUNT; row++) {
		ck_assert(row->name && row->title && row->quantity && row->value_unit);
		ck_assert(*row->unit.name && row->unit.letter);
		ck_assert(row->values_per_unit > 0 && row->values_per_folded_count > 0);
	}
}

TEST(a_tree_has_each_frame_once_and_tells_apart_every_field)
{
	static const struct frame frames[] = {
		{ .function = 7 },
		{ .function = 8 },
		{ .function = 7, .parent = 1 },
		{ .function = 7, .parent = 1, .site = 0x1234 },
		{ .function = 7, .is_cut = true },
		{ .function = 7, .is_from_bin = true },
	};
	AUTO(stack_tree) struct stack_tree tree;

	stack_tree_init(&tree);
	for (int pass = 0; pass < 2; pass++)
		for (size_t i = 0; i < ARRAY_SIZE(frames); i++) {
			ck_assert_int_eq(stack_tree_has(&tree, frames[i]), pass);
			ck_assert_uint_eq(stack_tree_add(&tree, frames[i]), i + 1);
		}
	ck_assert_uint_eq(tree.length, ARRAY_SIZE(frames) + 1);
}

TEST(a_bin_is_a_stack_of_one_frame_and_keeps_its_width)
{
	make_functions(3);
	add_samples(2, 5);
	add_calls(0, 2, 9);
	fill_profile();

	const struct series *series = &profile.unattributed.series[MEASURE_CPU_TIME];
	const struct sample *sample = series->samples.items;

	ck_assert_uint_eq(series->samples.length, 1);
	ck_assert_uint_eq(sample->address, TEXT_START + 2 * FUNCTION_SIZE);
	ck_assert_uint_eq(sample->width, FUNCTION_SIZE);
	ck_assert_double_eq(sample->value, 5e6);
	ck_assert_uint_eq(profile.stacks.items[sample->stack].parent, FRAME_TOP);
	ck_assert(profile.stacks.items[sample->stack].is_from_bin);
	ck_assert_uint_eq(profile.unattributed.arcs.items->count, 9);
	ck_assert_uint_eq(profile.sampling[MEASURE_CPU_TIME].bin_width, FUNCTION_SIZE);
}

TEST(a_classic_file_names_its_own_unit_and_the_table_stays)
{
	make_functions(1);
	classic.unit = (struct unit){ "misses", 'm' };
	fill_profile();
	ck_assert_str_eq(profile.sampling[MEASURE_CPU_TIME].measure.unit.name, "misses");
	ck_assert_str_eq(measures[MEASURE_CPU_TIME].unit.name, "seconds");
}

TEST(the_nodes_of_a_record_become_frames_at_the_addresses_of_the_symbols)
{
	make_functions(2);

	uint32_t outer = add_node(add_thread("main"), in_function(0, 8), 0);

	add_node(outer, in_function(1, 3), 4);
	add_thread_calls(0, 1, 6);
	fill_profile();

	const struct thread *thread = thread_at(0);
	const struct sample *sample = thread->series[MEASURE_CPU_TIME].samples.items;
	const struct frame *inner = &profile.stacks.items[sample->stack];

	ck_assert_str_eq(thread->name, "main");
	ck_assert_uint_eq(thread->series[MEASURE_CPU_TIME].samples.length, 1);
	ck_assert_uint_eq(sample->address, TEXT_START + FUNCTION_SIZE + 3);
	ck_assert_double_eq(sample->value, 4e6);
	ck_assert_uint_eq(inner->function, symbol_of(1));
	ck_assert_uint_eq(inner->site, TEXT_START + 9);
	ck_assert_uint_eq(profile.stacks.items[inner->parent].function, symbol_of(0));
	ck_assert_uint_eq(profile.stacks.items[inner->parent].parent, FRAME_TOP);
	ck_assert_uint_eq(thread->arcs.items->caller, inner->site);
	ck_assert_uint_eq(thread->arcs.items->count, 6);
}

TEST(threads_whose_nodes_are_mixed_get_their_own_frames_and_moments)
{
	make_functions(2);

	uint32_t roots[] = { add_thread("a"), add_thread("b") };

	for (uint32_t i = 0; i < 6; i++)
		add_moment(add_node(roots[i % 2], in_function(i % 2, i), 1), i * 1e6);
	fill_profile();
	for (uint32_t position = 0; position < 2; position++) {
		const struct thread *thread = thread_at(position);
		const struct series *series = &thread->series[MEASURE_CPU_TIME];

		ck_assert_uint_eq(thread->end_frame - thread->first_frame, 3);
		ck_assert_uint_eq(series->moments.length, 3);
		FOR_EACH (moment, series->moments) {
			const struct sample *sample = &series->samples.items[moment->sample];

			ck_assert(sample->stack >= thread->first_frame &&
				  sample->stack < thread->end_frame);
			ck_assert_uint_eq(profile.stacks.items[sample->stack].function,
					  symbol_of(position));
			ck_assert_double_eq(moment->time_ns,
					    (double)(sample->address % FUNCTION_SIZE) * 1e6);
		}
	}
}

TEST(a_moment_stands_for_more_in_a_long_run)
{
	make_functions(1);
	add_moment(add_node(add_thread("main"), in_function(0, 0), 3 * (uint64_t)GMON_MOST_TIMES),
		   0);
	fill_profile();
	ck_assert_double_eq(thread_at(0)->series[MEASURE_CPU_TIME].value_per_moment, 4e6);
}

TEST(unsampled_time_belongs_to_no_thread)
{
	make_functions(1);
	add_thread("main");
	record_chunks()->process.unsampled_periods = 30;
	fill_profile();

	const struct sample *sample = profile.unattributed.series[MEASURE_CPU_TIME].samples.items;

	ck_assert_double_eq(sample->value, 30e6);
	ck_assert_uint_eq(profile.stacks.items[sample->stack].function, SYMBOL_ID_UNSAMPLED);
	ck_assert_uint_eq(thread_at(0)->series[MEASURE_CPU_TIME].samples.length, 0);
}
