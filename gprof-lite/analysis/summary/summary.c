/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/summary/summary.h"

#include <inttypes.h>
#include <math.h>

#include "base/file_time.h"
#include "base/text_file.h"
#include "input/source_search.h"
#include "symbols/inlined.h"
#include "symbols/spelling/short_names.h"

enum { MOST_FUNCTIONS = 10, MOST_LINES = 7 };

/* A function or a line with less of the total is not worth a row. */
#define LEAST_SHARE 0.005

static int by_value(const void *left, const void *right)
{
	const struct summary_program *a = left, *b = right;

	ORDER_BY(b->value, a->value);
	return strcmp(a->name, b->name);
}

static const char *program_of_process(const struct process *process)
{
	return process->mappings.length ? lbasename(process->mappings.items->path) : "<unknown>";
}

static const char *find_first_program(const struct profile *profile)
{
	const struct process *first = (*profile->records.items)->processes.items;

	FOR_EACH_PROCESS (process, *profile)
		if (process->start_ns < first->start_ns)
			first = process;
	return program_of_process(first);
}

static void list_programs(struct summary *summary, const struct costs *costs)
{
	const struct thread_list *threads = &costs->selection.threads;
	AUTO(pointer) size_t *program_of = XNEWVEC(size_t, threads->length);
	AUTO(strings) struct strings names = { 0 };
	AUTO(counter) struct counter index = { 0 };

	for (size_t i = 0; i < threads->length; i++) {
		const struct process *process = threads->items[i]->process;
		const char *name = program_of_process(process);

		program_of[i] = counter_position(&index,
						 counter_key_of(strings_keep(&names, name)));
		if (program_of[i] == summary->programs.length)
			ARRAY_PUSH(summary->programs) = (struct summary_program){ .name = name };
		summary->programs.items[program_of[i]].processes +=
			!i || threads->items[i - 1]->process != process;
	}
	FOR_EACH (sample, costs->samples)
		if (sample->thread != NO_POSITION &&
		    costs->stacks.items[sample->stack].function != SYMBOL_ID_PROFILER)
			summary->programs.items[program_of[sample->thread]].value += sample->value;
	if (summary->programs.length > 1)
		summary->name = find_first_program(summary->graph->profile);
	ARRAY_SORT(summary->programs, by_value);
}

/*
 * The interval of Agresti and Coull, which still has a width at a share of 0 or 1.  Some samples
 * stand for several periods, so their mean weight counts if that is more.
 */
static double find_error(const struct summary *summary, double value)
{
	const struct costs *costs = summary->graph->costs;
	const struct run_times *times = &summary->times;
	double weight = costs_period(costs, costs->sampling->lowest_rate);

	if (costs->measure == MEASURE_CPU_TIME && times->samples)
		weight = fmax(weight, times->sampled_ns / (double)times->samples);

	double whole = summary->total + 4 * weight, share = (value + 2 * weight) / whole;

	return 1.96 * sqrt(share * (1 - share) * weight / whole) * summary->total;
}

static bool is_worth_a_row(const struct summary *summary, double value)
{
	return value > LEAST_SHARE * summary->total;
}

static int by_self(const void *left, const void *right)
{
	const struct summary_function *a = left, *b = right;

	ORDER_BY(b->node->cost.self, a->node->cost.self);
	ORDER_BY(a->node, b->node);
	return 0;
}

static void list_functions(struct summary *summary)
{
	FOR_EACH (node, summary->graph->functions)
		if (!node->is_hidden && node->location.symbol != SYMBOL_ID_PROFILER &&
		    is_worth_a_row(summary, node->cost.self))
			ARRAY_PUSH(summary->functions) = (struct summary_function){
				node, find_error(summary, node->cost.self)
			};
	ARRAY_SORT(summary->functions, by_self);
	if (summary->functions.length > MOST_FUNCTIONS)
		summary->functions.length = MOST_FUNCTIONS;
}

static int by_line_cost(const void *left, const void *right)
{
	const struct summary_line *a = left, *b = right;

	ORDER_BY(b->self, a->self);
	ORDER_BY(a->place.line, b->place.line);
	return strcmp(a->place.path, b->place.path);
}

/* The instances of a template, and the copies of an inlined function, share their lines. */
static void list_lines(struct summary *summary, const struct code_totals *lines)
{
	AUTO(counter) struct counter index = { 0 };
	size_t kept = 0;

	FOR_EACH (line, lines->items) {
		if (!line->path || graph_find_node(summary->graph, line->function)->is_hidden)
			continue;

		size_t position = counter_position(
			&index, (struct counter_key){ (uintptr_t)line->path, line->line, 0 });

		if (position == summary->lines.length)
			ARRAY_PUSH(summary->lines) =
				(struct summary_line){ .place = { line->path, line->line } };
		summary->lines.items[position].self += line->self;
	}
	ARRAY_SORT(summary->lines, by_line_cost);
	while (kept < summary->lines.length && kept < MOST_LINES &&
	       is_worth_a_row(summary, summary->lines.items[kept].self))
		kept++;
	summary->lines.length = kept;
}

static char *name_callee(const struct graph *graph, uint32_t id)
{
	const struct symbol *symbol = &graph->symtab->symbols.items[id];
	AUTO(pointer)
	char *label = symbol_display_name(graph->symtab, symbol, graph->settings.name_form);
	char *name = replace_inlined_mark(label, "");

	if (graph->settings.name_form == NAME_SHORT)
		names_shorten(&name, 1);
	if (!symbol->module)
		return name;
	return reconcat(name, name, " (", symbol_module(graph->symtab, symbol)->name, ")", NULL);
}

static void find_callee(struct summary_line *line, const struct graph *graph,
			const struct code_totals *lines)
{
	const struct costs *costs = graph->costs;
	AUTO(counter) struct counter symbols = { 0 }, callees = { 0 };
	AUTO(strings) struct strings names = { 0 };
	const char *heaviest = NULL;

	for (size_t i = 0; i < costs->samples.length; i++) {
		const struct sample *sample = &costs->samples.items[i];
		const struct code_total *at =
			&lines->items.items[lines->frames.items[lines->sample_frames[i]].key];

		if (sample->folded && at->path == line->place.path && at->line == line->place.line)
			counter_add(&symbols, (struct counter_key){ .first = sample->folded },
				    whole_value(sample->value));
	}
	/* The instances of a template, and its inlined copies, are shown under one name. */
	FOR_EACH (symbol, symbols) {
		AUTO(pointer) char *text = name_callee(graph, (uint32_t)symbol->key.first);
		const char *name = strings_keep(&names, text);
		uint64_t *value = counter_count(&callees, counter_key_of(name));

		*value += symbol->count;
		if ((double)*value > line->in_callee) {
			line->in_callee = (double)*value;
			heaviest = name;
		}
	}
	line->callee = heaviest ? xstrdup(heaviest) : NULL;
}

/* The set has the files that an earlier line has asked for, and so need no further note. */
static void read_text(struct summary_line *line, const struct costs *costs, const char *directories,
		      struct counter *noted, struct notes *notes)
{
	const struct object *newest = costs->selection.locator.source->newest;
	AUTO(pointer) char *found = source_search(line->place.path, directories);
	AUTO(pointer)
	char *fetched = found ? NULL : source_fetch(line->place.path, costs->symtab, notes);
	const char *path = found ? found : fetched;
	AUTO(text_file) struct text_file file = { 0 };
	bool is_first = counter_is_new(noted, counter_key_of(line->place.path));
	struct stat status;

	if (!path || stat(path, &status)) {
		if (is_first)
			note(notes,
			     "the source file %s cannot be found; name its directory with -I",
			     line->place.path);
		return;
	}
	if (is_first && found && is_clearly_later(modification_time(&status), newest->modified))
		note(notes, "%s is newer than %s; if it was edited, the text may be of other lines",
		     path, newest->path);

	struct error *error = text_file_open(&file, path);
	const char *text = NULL;

	while (!error && file.line_number < line->place.line && (text = text_file_line(&file)))
		continue;
	if (text)
		line->text = xstrdup(text + strspn(text, " \t"));
	else if (error && is_first)
		note_error(notes, error, "its lines have no text");
	error_free(error);
}

static void drop_hidden_steps(struct summary *summary)
{
	size_t kept = 0;

	FOR_EACH (step, summary->path)
		if (!graph_find_node(summary->graph, step->function)->is_hidden)
			summary->path.items[kept++] = *step;
	summary->path.length = kept;
}

void summary_init(struct summary *summary, const struct graph *graph, const char *directories,
		  struct notes *notes)
{
	const struct costs *costs = graph->costs;
	const struct node *profiler = graph_find_node(graph, SYMBOL_ID_PROFILER);
	AUTO(counter) struct counter noted = { 0 };
	AUTO(code_totals) struct code_totals lines;

	code_totals_init(&lines, costs, true);
	*summary = (struct summary){ graph,
				     &costs->sampling->measure,
				     lbasename(graph->program),
				     run_times_of(graph->profile),
				     .profiler = profiler ? profiler->cost.self : 0,
				     .is_own_code = costs->selection.settings->is_own_code };
	summary->total = fmax(graph->total - summary->profiler, 0);
	list_programs(summary, costs);
	list_functions(summary);
	if (lines.has_totals)
		hot_path_find(&summary->path, &lines, costs);
	drop_hidden_steps(summary);
	list_lines(summary, &lines);
	FOR_EACH (line, summary->lines) {
		find_callee(line, graph, &lines);
		read_text(line, costs, directories, &noted, notes);
	}
}

void summary_fini(struct summary *summary)
{
	FOR_EACH (line, summary->lines) {
		free(line->text);
		free(line->callee);
	}
	FOR_EACH (command, summary->commands)
		free(command->text);
	free(summary->commands.items);
	free(summary->programs.items);
	free(summary->functions.items);
	free(summary->path.items);
	free(summary->lines.items);
}

/* For the caller to free. */
static char *without_marks(const char *name)
{
	return text_copy_at_most(name, name_length_before_marks(name, strlen(name)));
}

char *summary_name(const struct summary *summary, const struct node *node)
{
	const struct graph *graph = summary->graph;

	if (!node->location.path)
		return xstrdup(node->name);

	char *name = without_marks(node->name), *shortest = without_marks(node_full_name(node));
	bool has_twin = false;

	FOR_EACH (other, graph->functions)
		if (other->location.path == node->location.path &&
		    other->location.line == node->location.line) {
			AUTO(pointer) char *other_name = without_marks(other->name);

			has_twin |= strcmp(other_name, name) != 0;
		}
	if (has_twin || graph->settings.name_form != NAME_SHORT) {
		free(shortest);
		return name;
	}
	free(name);
	names_shorten(&shortest, 1);
	return shortest;
}
