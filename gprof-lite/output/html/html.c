/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=html: the page around its data, and the figures of the whole profile. */
#include "output/html/html.h"

#include "output/html/parts.h"

/* Sizes in bytes.  The source and the scripts take the rest of a page. */
enum {
	MOST_PAGE_BYTES = 20 * 1000 * 1000,
	MOST_DATA_BYTES = 14 * 1000 * 1000, /* the tables and the page's data */
	LEAST_SAMPLE_BYTES = 2 * 1000 * 1000,
	MOST_NAME_BYTES = 4 * 1000 * 1000,
	MOST_CHANGE_BYTES = 2 * 1000 * 1000,
	LONGEST_NAME = 64 * 1024,
	SHORTEST_CUT_NAME = 32,
};

static const char *kind_of(const struct symtab *symtab, const struct shown_function *function)
{
	if (function->is_hidden)
		return "hidden";
	if (function->module == NO_MODULE)
		return function->is_libc ? "library" : "other";
	return !function->module || symtab->modules.items[function->module].has_calls ? "own" :
											"library";
}

static struct node node_or_nothing(const struct shown_function *function)
{
	return function->node ? *function->node : (struct node){ 0 };
}

static void write_names(struct json_writer *json, const struct page *page)
{
	JSON_COLUMN(json, "name", name, each, *page->functions, each->is_hidden ? "" : each->name);
	JSON_COLUMN(json, "shortName", name, each, page->short_names, *each);
}

static size_t find_longest_name(const struct page *page)
{
	for (size_t longest = LONGEST_NAME;; longest /= 2) {
		AUTO(pointer) struct printer *byte_counter = printer_new_byte_counter();

		write_names(&(struct json_writer){ byte_counter, .longest_name = longest }, page);
		if (printer_position(byte_counter) <= MOST_NAME_BYTES ||
		    longest == SHORTEST_CUT_NAME)
			return longest;
	}
}

static void write_functions(struct json_writer *json, const struct page *page)
{
	const struct function_list *functions = page->functions;
	const struct symtab *symtab = functions->graph->symtab;

	JSON_COLUMN(json, "modules", text, module, symtab->modules, module->name);
	json_open(json, "functions", '{');
	write_names(json, page);
	JSON_COLUMN(json, "kind", text, each, *functions, kind_of(symtab, each));
	JSON_COLUMN(json, "module", number, each, *functions,
		    each->module == NO_MODULE ? -1 : (double)each->module);
	JSON_COLUMN(json, "file", number, file, page->function_files, *file);
	JSON_COLUMN(json, "line", number, each, *functions, each->line);
	JSON_COLUMN(json, "self", number, each, *functions, node_or_nothing(each).cost.self);
	JSON_COLUMN(json, "total", number, each, *functions,
		    cost_total(node_or_nothing(each).cost));
	JSON_COLUMN(json, "calls", number, each, *functions,
		    (double)node_or_nothing(each).calls +
			    (double)node_or_nothing(each).inner_calls);
	JSON_COLUMN(json, "cycle", number, each, *functions,
		    node_or_nothing(each).cycle ? each->node->cycle->cycle_number : 0);
	json_close(json, '}');
}

/* The page's list of functions starts with the graph's functions. */
static void write_arcs(struct json_writer *json, const struct graph *graph)
{
	const struct node *first = graph->functions.items;

	json_open(json, "arcs", '{');
	JSON_COLUMN(json, "caller", number, call, graph->calls, (double)(call->caller - first));
	JSON_COLUMN(json, "callee", number, call, graph->calls, (double)(call->callee - first));
	JSON_COLUMN(json, "calls", number, call, graph->calls, (double)call->count);
	JSON_COLUMN(json, "time", number, call, graph->calls, cost_total(call->cost));
	json_close(json, '}');
}

static double calls_or_none(const struct change *change, enum side side)
{
	return change->knows_calls[side] ? (double)change->calls[side] : -1;
}

static void write_change(struct json_writer *json, const char *key, const struct change *change,
			 const struct figure *figure)
{
	json_open(json, key, '{');
	json_put_name(json, "name", change->name);
	json_put_number(json, "oldTime", figure->cost[OLD]);
	json_put_number(json, "newTime", figure->cost[NEW]);
	json_put_number(json, "oldCalls", calls_or_none(change, OLD));
	json_put_number(json, "newCalls", calls_or_none(change, NEW));
	json_put_flag(json, "isBeyondNoise", figure->is_beyond_noise);
	json_close(json, '}');
}

static void write_comparison(struct json_writer *json, const struct comparison *comparison,
			     struct notes *notes)
{
	uint64_t end = printer_position(json->out) + MOST_CHANGE_BYTES;
	size_t count = comparison->changed_totals.length, shown = 0;

	json_open(json, "comparison", '{');
	json_put_text(json, "oldProfile", comparison->paths[OLD]);
	json_put_text(json, "newProfile", comparison->paths[NEW]);
	json_put_flag(json, "knowsSpread", comparison->knows_spread);
	write_change(json, "total", &comparison->whole, &comparison->whole.self);
	json_open(json, "changedTotals", '[');
	FOR_EACH (change, comparison->changed_totals)
		if (printer_position(json->out) < end - MOST_CHANGE_BYTES / 2) {
			write_change(json, NULL, *change, &(*change)->total);
			shown++;
		}
	json_close(json, ']');
	json_open(json, "changes", '[');
	FOR_EACH (change, comparison->changes) {
		count += change->is_in_flat_profile;
		if (change->is_in_flat_profile && printer_position(json->out) < end) {
			write_change(json, NULL, change, &change->self);
			shown++;
		}
	}
	json_close(json, ']');
	json_close(json, '}');
	if (shown < count)
		note(notes,
		     "the comparison has the %zu largest changes of %zu; as text it has them all",
		     shown, count);
}

static void write_summary(struct json_writer *json, const struct page *page, const char *first_view)
{
	const struct graph *graph = page->graph;

	json_put_text(json, "version", PACKAGE_VERSION);
	json_put_text(json, "program", graph->program);
	json_put_text(json, "firstView", first_view);
	json_put_number(json, "total", graph->total);
	json_put_number(json, "rate", graph->sampling->lowest_rate);
	json_put_flag(json, "isEstimated", graph->has_classic_files);
	json_put_flag(json, "isExcerpt", !time_range_is_whole(page->traces->limits.range));
}

/* The tables are what no page can do without. */
static void write_tables(struct json_writer *json, const struct page *page, const char *first_view)
{
	json->longest_name = find_longest_name(page);
	write_summary(json, page, first_view);
	write_functions(json, page);
	write_arcs(json, page->graph);
	html_write_threads(json, page->threads);
}

double html_room_for_samples(const struct page *page)
{
	AUTO(pointer) struct printer *byte_counter = printer_new_byte_counter();
	struct json_writer json = { .out = byte_counter };

	write_tables(&json, page, NULL);

	double tables = (double)printer_position(byte_counter);

	html_write_samples(&json, page);
	return fmax(MOST_DATA_BYTES - tables, LEAST_SAMPLE_BYTES) /
	       ((double)printer_position(byte_counter) - tables);
}

static void diagnose_size(const struct json_writer *json, struct notes *notes)
{
	if (json->cut_names)
		note(notes,
		     "names of over %zu bytes have lost their middles in the page; the other formats have them whole",
		     json->longest_name);
	if (printer_position(json->out) > MOST_PAGE_BYTES)
		note(notes,
		     "the page takes %.0f MB and may be slow to open, as it has every function, arc and thread, and the calls that --top asks for",
		     (double)printer_position(json->out) / 1e6);
}

/*
 * A page is read without the terminal that it was made on, so it repeats the notes.  Of very many
 * it keeps both ends, because those on what the page leaves out come last.
 */
static void write_notes(struct json_writer *json, const struct notes *notes)
{
	enum { FIRST_NOTES = 150, MOST_NOTES = 200 };

	json_open(json, "notes", '[');
	for (size_t i = 0; i < notes->length; i++) {
		bool is_gap = i == FIRST_NOTES && notes->length > MOST_NOTES;
		AUTO(pointer) char *sentence = note_sentence(&notes->items[i]);

		json_put_text(json, NULL,
			      is_gap ? "further notes were only on standard error" : sentence);
		if (is_gap)
			i += notes->length - MOST_NOTES;
	}
	json_close(json, ']');
}

struct error *html_write(struct output *output, const void *result)
{
	const struct page *page = result;
	struct json_writer json = { .out = output->out };

	print(output->out, (const char *)html_head);
	json_open(&json, NULL, '{');
	write_tables(&json, page, output->style->first_view);
	html_write_samples(&json, page);
	html_write_layout(&json, page, output->notes);
	if (page->annotation)
		html_write_source(&json, page->annotation, output->notes);
	if (page->comparison)
		write_comparison(&json, page->comparison, output->notes);
	diagnose_size(&json, output->notes);
	write_notes(&json, output->notes);
	json_close(&json, '}');
	print(output->out, (const char *)html_tail);
	return NULL;
}
