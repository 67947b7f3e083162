/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "fixture.h"

#include "analysis/graph/build.h"
#include "input/record_links.h"
#include "input/record_to_model.h"
#include "load/classic_sum.h"
#include "load/records.h"
#include "query/query.h"
#include "symbols/symtab_build.h"
#include "unit.h"

struct object object = { .path = "prog", .target.address_size = 8 };
struct symtab symtab;
struct classic_file classic = { .unit = { "seconds", 's' } };
struct selection_settings settings = { .range = { -INFINITY, INFINITY } };
struct profile profile;
struct source source;
struct selection selection;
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
	ARRAY_PUSH(classic.histograms) = (struct histogram){
		.low = TEXT_START,
		.high = TEXT_START + text_size,
		.bin_count = bin_count,
		.rate = 1000,
	};
}

void add_samples(uint32_t bin, uint32_t count)
{
	struct histogram *last = &classic.histograms.items[classic.histograms.length - 1];

	ARRAY_PUSH(last->bins) = (struct bin){ bin, count };
}

void add_calls(uint32_t caller, uint32_t callee, uint64_t count)
{
	ARRAY_PUSH(classic.arcs) = (struct arc){
		TEXT_START + (uint64_t)caller * FUNCTION_SIZE + 9,
		TEXT_START + (uint64_t)callee * FUNCTION_SIZE + 5,
		count,
	};
}

static struct record record = { .path = (char[]){ "made.rec" } };

/* The record's one process, which has the executable at its link-time addresses. */
static struct process *the_process(void)
{
	if (record.processes.length)
		return record.processes.items;

	struct process *process = &ARRAY_PUSH(record.processes);

	*process = (struct process){ &record, .chunks = XCNEW(struct process_chunks) };
	process->chunks->process = (struct gmon_process_chunk){ .pid = 1, .rate_hz = 1000 };
	ARRAY_PUSH(process->chunks->modules) = (struct gmon_module_chunk){
		.role = GMON_ROLE_EXECUTABLE, .is_loaded = true, .high = 2 * (uint64_t)TEXT_START
	};
	ARRAY_PUSH(process->mappings) = (struct mapping){ .path = xstrdup("prog") };
	return process;
}

struct process_chunks *record_chunks(void)
{
	return the_process()->chunks;
}

uint32_t add_thread(const char *name)
{
	struct process_chunks *chunks = record_chunks();
	struct thread_chunks thread = { .thread.tid = chunks->threads.length + 1 };

	strncpy(thread.thread.name, name, sizeof(thread.thread.name) - 1);
	ARRAY_PUSH(chunks->threads) = thread;
	return add_node(0, chunks->threads.length, 0);
}

uint32_t add_node(uint32_t parent, uint64_t address, uint64_t periods)
{
	struct process_chunks *chunks = record_chunks();

	ARRAY_PUSH(chunks->nodes) = (struct gmon_node){ address, parent, periods, 0 };
	chunks->process.periods += periods;
	return (uint32_t)chunks->nodes.length;
}

uint64_t in_function(uint32_t function, uint64_t offset)
{
	return gmon_pin(1, TEXT_START + (uint64_t)function * FUNCTION_SIZE + offset + 1);
}

void add_moment(uint32_t node, double time_ns)
{
	ARRAY_PUSH(record_chunks()->times) =
		(uint64_t)(time_ns / GMON_TIME_UNIT_NS) << GMON_NODE_BITS | node;
}

void add_thread_calls(uint32_t caller, uint32_t callee, uint64_t count)
{
	ARRAY_PUSH(ARRAY_LAST(record_chunks()->threads).arcs) =
		(struct arc){ in_function(caller, 8), in_function(callee, 4), count };
}

void fill_profile(void)
{
	struct classic_sum sum;

	profile_init(&profile, &symtab);
	classic_sum_init(&sum, &symtab);
	ck_assert_ptr_null(classic_sum_add(&sum, &classic));
	classic_sum_finish(&sum);
	classic_sum_move_to(&profile, &sum);
	classic_sum_fini(&sum);
	FOR_EACH (process, record.processes) {
		ck_assert(process_link(process));
		process_describe(process);
		ARRAY_PUSH(profile.records) = &record;
	}
	records_add_to_profile(&profile, false);
}

void analyse(void)
{
	if (!profile.symtab)
		fill_profile();
	if (selection.profile) {
		graph_fini(&graph);
		costs_fini(&costs);
		selection_fini(&selection);
	}
	ck_assert_ptr_null(selection_init(&selection, &profile, &settings, &notes));
	ck_assert_ptr_null(selection_match_code(&selection, &source, &notes));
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
