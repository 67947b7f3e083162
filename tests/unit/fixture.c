/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "fixture.h"

#include "analysis/graph/build.h"
#include "load/classic_sum.h"
#include "query/query.h"
#include "symbols/symtab_build.h"
#include "unit.h"

struct object object = { .path = "prog", .target.address_size = 8 };
struct symtab symtab;
struct classic_file profile = { .unit = { "seconds", 's' } };
struct selection_settings settings = { .range = { -INFINITY, INFINITY } };
struct costs costs;
struct graph graph;
struct notes notes;

void add_symbol(const char *name, uint64_t offset, uint64_t size)
{
	uint32_t position = (uint32_t)object.defined.length;

	ARRAY_PUSH(object.defined) = (struct raw_symbol){
		.name = name,
		.address = TEXT_START + offset,
		.size = size,
		.position = position,
		.is_global = true,
		.is_function = true,
	};
}

void finish_symbols(uint64_t text_size)
{
	ARRAY_PUSH(object.sections) = (struct section){
		.name = ".text",
		.low = TEXT_START,
		.high = TEXT_START + text_size,
		.is_code = true,
	};
	symtab_init(&symtab, &object, (struct symbol_rules){ 0 }, &notes);
}

void make_functions(uint32_t count)
{
	for (uint64_t i = 0; i < count; i++)
		add_symbol(xasprintf("f%u", (unsigned)i), i * FUNCTION_SIZE, FUNCTION_SIZE);
	finish_symbols((uint64_t)count * FUNCTION_SIZE);
	add_histogram((uint64_t)count * FUNCTION_SIZE, count);
}

void add_histogram(uint64_t text_size, uint32_t bin_count)
{
	ARRAY_PUSH(profile.histograms) = (struct histogram){
		.low = TEXT_START,
		.high = TEXT_START + text_size,
		.bin_count = bin_count,
		.rate = 1000,
	};
}

void add_samples(uint32_t bin, uint32_t count)
{
	struct histogram *last = &profile.histograms.items[profile.histograms.length - 1];

	ARRAY_PUSH(last->bins) = (struct bin){ bin, count };
}

void add_calls(uint32_t caller, uint32_t callee, uint64_t count)
{
	ARRAY_PUSH(profile.arcs) = (struct arc){
		TEXT_START + (uint64_t)caller * FUNCTION_SIZE + 9,
		TEXT_START + (uint64_t)callee * FUNCTION_SIZE + 5,
		count,
	};
}

void analyse(void)
{
	static struct classic_sum sum;
	static struct profile model;
	static struct source source;
	static struct selection selection;

	classic_sum_init(&sum, &symtab);
	ck_assert_ptr_null(classic_sum_add(&sum, &profile));
	classic_sum_finish(&sum);
	profile_init(&model, &symtab);
	classic_sum_move_to(&model, &sum);
	ck_assert_ptr_null(selection_init(&selection, &model, &settings, &notes));
	selection_match_code(&selection, &source, &notes);
	query(&costs, &selection, MEASURE_CPU_TIME);
	graph_init(&graph, &costs, (struct graph_settings){ 0 });
}

const struct node *node_named(const char *name)
{
	FOR_EACH (node, graph.functions)
		if (!strcmp(node->name, name))
			return node;
	ck_abort_msg("no node is named %s", name);
	return NULL;
}
