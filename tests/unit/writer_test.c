/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writers take their units and labels from the measure, here one that counts bytes. */
#include "fixture.h"
#include "output/export/exports.h"
#include "output/text/text.h"
#include "unit.h"

static const struct measure heap = {
	.name = "alloc_space",
	.title = "memory allocated",
	.quantity = "size",
	.unit = { "kbytes", 'k' },
	.value_unit = "bytes",
	.value_symbol = "B",
	.values_per_unit = 1000,
	.values_per_folded_count = 1,
};

/* The histogram's 3 samples come to 3000000, which the graph is then told are bytes. */
static void make_graph(void)
{
	static struct sampling sampling;

	make_functions(2);
	add_samples(1, 3);
	add_calls(0, 1, 2);
	analyse();
	sampling = *graph.sampling;
	sampling.measure = heap;
	graph.sampling = &sampling;
}

static void assert_writes(report_writer *write, const void *result, const char *expected)
{
	AUTO(pointer) struct printer *out = printer_new_byte_counter();
	const struct style style = { .brief = true };

	ck_assert_ptr_null(write(&(struct output){ out, &style, .notes = &notes }, result));

	AUTO(pointer) char *text = text_copy_at_most(out->buffer, out->used);

	ck_assert_msg(strstr(text, expected), "no '%s' in:\n%s", expected, text);
	ck_assert_msg(!strstr(text, "second") && !strstr(text, "CPU"), "%s", text);
}

TEST(tables_have_the_measure_s_unit)
{
	make_graph();
	assert_writes(flat_write, &graph, " size    kbytes    kbytes    calls  Kk/call");
	assert_writes(flat_write, &graph, "3000.00  3000.00        2     1.50     1.50  f1");
	assert_writes(prof_write, &graph, " 3000.00");
	assert_writes(call_graph_write, &graph, "of 3000.00 kbytes\n\nindex % size ");
}

TEST(exports_have_the_measure_s_unit)
{
	AUTO(graph_export) struct graph_export export;

	make_graph();
	graph_export_init(&export, &graph, false);
	assert_writes(json_write, &export, "\"self_B\": 3000000,");
	assert_writes(csv_write, &export, "self_kbytes,total_kbytes");
	assert_writes(csv_write, &export, ",3000.000000,");
	assert_writes(callgrind_write, &export, "event: B : memory allocated in bytes\nevents: B");
	assert_writes(dot_write, &export, "3000.00 k of memory allocated");
}
