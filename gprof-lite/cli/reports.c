/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/reports.h"

#include <inttypes.h>

#include "output/destination.h"
#include "output/export/profile_file.h"
#include "output/export/record_sum.h"

static struct error *open_output(struct destination *destination, const struct inputs *inputs,
				 const char *path, bool is_sum)
{
	if (path && inputs_include(inputs, path, !is_sum))
		return error_advise(error_new(path, "the output would replace this input"),
				    "Give -o another name.");
	return destination_open(destination, path);
}

/* Neither file is replaced until both are written, since each may be an input. */
static struct error *write_sum(const struct results *results)
{
	const struct inputs *inputs = results->inputs;
	AUTO(destination) struct destination classic = { 0 }, record = { 0 };
	struct error *error = open_output(&classic, inputs, results->sum.path, true);

	if (!error)
		error = profile_file_write(classic.out, &results->sum, inputs->object.target);
	if (!error && results->sum_record_path)
		error = open_output(&record, inputs, results->sum_record_path, true);
	if (!error && record.out && printer_flush(classic.out)) {
		record_sum_write(record.out, &inputs->runs, results->sum.stamp.profile_id);
		error = destination_commit(&record);
	}
	return error ? error : destination_commit(&classic);
}

static struct error *write_listing_file(const struct results *results,
					const struct annotated_file *file, const char *path)
{
	AUTO(destination) struct destination destination = { 0 };
	struct error *error = open_output(&destination, results->inputs, path, false);

	if (error)
		return error;
	annotated_file_write(destination.out, &results->annotation, file,
			     &results->inputs->options->style, results->inputs->notes);
	return destination_commit(&destination);
}

static struct error *write_listing_files(const struct results *results)
{
	AUTO(strings) struct strings names = { 0 };
	AUTO(counter) struct counter uses = { 0 };

	FOR_EACH (file, results->annotation.files) {
		const char *name = strings_keep(&names, lbasename(file->recorded_path));
		uint64_t use = ++*counter_count(&uses, counter_key_of(name));
		AUTO(pointer)
		char *path = use == 1 ? text_format("%s-ann", name) :
					text_format("%s-ann.%" PRIu64, name, use);
		struct error *error = write_listing_file(results, file, path);

		if (error)
			return error;
		if (use > 1)
			note(results->inputs->notes,
			     "the listing of %s is in %s, because another file has its name",
			     file->recorded_path, path);
	}
	return NULL;
}

struct pages {
	struct printer *out;
	bool has_begun;
};

static struct printer *new_page(struct pages *pages)
{
	if (pages->has_begun)
		print(pages->out, "\f\n");
	pages->has_begun = true;
	return pages->out;
}

static void write_tables(struct pages *pages, const struct results *results)
{
	const struct options *options = results->inputs->options;
	const struct text_style *style = &options->style;
	bool has_graph = results->reports & REPORT_GRAPH;

	if (has_graph && style->traditional)
		call_graph_write(new_page(pages), &results->graph, style);
	if (results->reports & REPORT_FLAT)
		(options_want_prof(options) ? prof_write : flat_write)(new_page(pages),
								       &results->graph, style);
	if (has_graph && !style->traditional)
		call_graph_write(new_page(pages), &results->graph, style);
	if (has_graph)
		index_write(new_page(pages), &results->graph, style);
}

static void write_listing(struct pages *pages, const struct results *results)
{
	FOR_EACH (file, results->annotation.files) {
		if (file > results->annotation.files.items)
			print(pages->out, "\n");
		print(new_page(pages), "*** File ");
		print_printable(pages->out, file->recorded_path);
		print(pages->out, ":\n");
		annotated_file_write(pages->out, &results->annotation, file,
				     &results->inputs->options->style, results->inputs->notes);
	}
}

static void write_analyses(struct pages *pages, const struct results *results)
{
	const struct options *options = results->inputs->options;

	if (results->reports & REPORT_MODULES)
		modules_write(new_page(pages), &results->modules, &options->style);
	write_tables(pages, results);
	if (results->reports & REPORT_COUNTS)
		counts_write(new_page(pages), &results->executions);
	if (!options->separate_files)
		write_listing(pages, results);
	link_order_write(pages->out, &results->link_order);
}

static struct view_page view_page_of(struct printer *out, const struct results *results)
{
	const struct options *options = results->inputs->options;

	return (struct view_page){ .out = out,
				   .notes = results->inputs->notes,
				   .views = &results->views,
				   .style = &options->style,
				   .top = (size_t)options->top,
				   .has_chosen_threads = options->threads.length,
				   .annotation = &results->annotation };
}

static void write_view(struct printer *out, const struct results *results)
{
	struct view_page page = view_page_of(out, results);

	results->inputs->options->format->write_view(&page);
	printer_flush(out);
	views_diagnose(&results->views, results->inputs->notes);
}

void reports_write_page(struct printer *out, struct results *results,
			const struct comparison *comparison, const char *old_path)
{
	struct view_page page = view_page_of(out, results);

	page.comparison = comparison;
	page.compared_paths[OLD] = old_path;
	page.compared_paths[NEW] = *results->inputs->paths.items;
	for (double room; (room = html_room_for_page_data(&page)) < 1;)
		if (!views_shrink_page_data(&results->views, room))
			break;
	/* First, as the page repeats the notes. */
	page.notes->subject = comparison ? side_name(NEW) : NULL;
	views_diagnose(&results->views, results->inputs->notes);
	page.notes->subject = NULL;
	html_write(&page);
}

static void write_text(struct printer *out, struct results *results)
{
	const struct inputs *inputs = results->inputs;
	struct pages pages = { .out = out };

	debug_write(out, &inputs->classic_sum, inputs->options->debug_bits);
	if (results->reports & REPORT_FILE_INFO)
		FOR_EACH (file, inputs->files)
			file_info_write(out, file);
	if (results->reports & REPORT_VIEW)
		write_view(out, results);
	if (results->reports & REPORT_THREADS)
		threads_write(new_page(&pages), &results->threads, &inputs->options->style);
	if (!inputs->options->per_thread) {
		write_analyses(&pages, results);
		return;
	}
	FOR_EACH (total, results->threads) {
		results_turn_to(results, total->thread);
		thread_heading_write(new_page(&pages), total->thread);
		write_analyses(&pages, results);
	}
}

struct error *reports_write(struct results *results)
{
	const struct options *options = results->inputs->options;
	AUTO(destination) struct destination destination = { 0 };
	/* With -s alone, -o names the sum. */
	struct error *error =
		open_output(&destination, results->inputs,
			    results->reports == REPORT_SUM ? NULL : options->output_path, false);

	if (!error && (results->reports & REPORT_SUM))
		error = write_sum(results);
	if (!error && options->separate_files)
		error = write_listing_files(results);
	if (error)
		return error;
	if (results->reports & REPORT_EXPORT)
		error = options->format->write_graph(destination.out, &results->graph,
						     results->inputs->notes);
	else if (options_want_page(options))
		reports_write_page(destination.out, results, NULL, NULL);
	else
		write_text(destination.out, results);
	return error ? error : destination_commit(&destination);
}
