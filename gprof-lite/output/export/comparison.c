/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --diff as json and as csv. */
#include "analysis/compare/comparison.h"

#include "output/escape.h"
#include "output/export/exports.h"

enum { SCHEMA_VERSION = 1 };

static const char *const side_keys[SIDES] = { "old", "new" };

/* These return NULL for a figure that the change does not have. */
static const struct figure *self_of(const struct change *change)
{
	return change->has_self ? &change->self : NULL;
}

static const struct figure *total_of(const struct comparison *comparison,
				     const struct change *change)
{
	if (change == &comparison->whole)
		return &change->self;
	return comparison->has_totals ? &change->total : NULL;
}

static void write_json_count(struct printer *out, const char *before, uint64_t count, bool is_known)
{
	print(out, before);
	if (is_known)
		print_count(out, 0, count);
	else
		print(out, "null");
}

static void write_json_figure(struct printer *out, const struct measure *measure, const char *key,
			      const struct change *change, const struct figure *figure)
{
	print_format(out, ", \"%s\": %s", key, figure ? "{" : "null");
	if (!figure)
		return;
	for (enum side side = OLD; side < SIDES; side++) {
		print_format(out, "\"%s_%s\": ", side_keys[side], measure->value_symbol);
		print_count(out, 0, whole_value(figure->cost[side]));
		print(out, ", ");
	}
	print(out, "\"verdict\": ");
	print_json_string(out, change_verdict(change, figure));
	print(out, "}");
}

static void write_json_change(struct printer *out, const struct comparison *comparison,
			      const struct change *change)
{
	print(out, "{\"name\": ");
	print_json_string(out, change->name);
	print(out, ", \"function\": ");
	print_json_string(out, change->function);
	print(out, ", \"file\": ");
	print_json_string(out, change->path);
	write_json_count(out, ", \"old_line\": ", change->line[OLD], change->line[OLD]);
	write_json_count(out, ", \"new_line\": ", change->line[NEW], change->line[NEW]);
	write_json_figure(out, comparison->measure, "self", change, self_of(change));
	write_json_figure(out, comparison->measure, "total", change, total_of(comparison, change));
	write_json_count(out, ", \"old_calls\": ", change->calls[OLD], change->knows_calls[OLD]);
	write_json_count(out, ", \"new_calls\": ", change->calls[NEW], change->knows_calls[NEW]);
	print(out, "}");
}

struct error *comparison_json_write(struct output *output, const void *result)
{
	const struct comparison *comparison = result;
	struct printer *out = output->out;

	print_format(out, "{\"format\": \"gprof-lite-comparison\", \"version\": %d",
		     SCHEMA_VERSION);
	for (enum side side = OLD; side < SIDES; side++) {
		print_format(out, ",\n\"%s\": {\"profile\": ", side_keys[side]);
		print_json_string(out, comparison->paths[side]);
		print_format(out, ", \"runs\": %zu}", comparison->run_counts[side]);
	}
	print_format(out, ",\n\"knows_spread\": %s,\n\"whole\": ",
		     comparison->knows_spread ? "true" : "false");
	write_json_change(out, comparison, &comparison->whole);
	print(out, ",\n\"changes\": [");
	FOR_EACH (change, comparison->changes) {
		print(out, change == comparison->changes.items ? "\n" : ",\n");
		write_json_change(out, comparison, change);
	}
	print(out, "]}\n");
	return NULL;
}

static void write_csv_count(struct printer *out, uint64_t count, bool is_known)
{
	print(out, ",");
	if (is_known)
		print_count(out, 0, count);
}

static void write_csv_figure(struct printer *out, const struct measure *measure,
			     const struct change *change, const struct figure *figure)
{
	if (!figure) {
		print(out, ",,,");
		return;
	}
	print_format(out, ",%.6f,%.6f,", measure_in_units(measure, figure->cost[OLD]),
		     measure_in_units(measure, figure->cost[NEW]));
	print_csv_cell(out, change_verdict(change, figure));
}

static void write_csv_change(struct printer *out, const struct comparison *comparison,
			     const struct change *change)
{
	print_csv_cell(out, change->name);
	print(out, ",");
	print_csv_cell(out, change->function);
	print(out, ",");
	print_csv_cell(out, change->path);
	for (enum side side = OLD; side < SIDES; side++)
		write_csv_count(out, change->line[side], change->line[side]);
	write_csv_figure(out, comparison->measure, change, self_of(change));
	write_csv_figure(out, comparison->measure, change, total_of(comparison, change));
	for (enum side side = OLD; side < SIDES; side++)
		write_csv_count(out, change->calls[side], change->knows_calls[side]);
	print(out, "\r\n");
}

struct error *comparison_csv_write(struct output *output, const void *result)
{
	const struct comparison *comparison = result;
	const char *unit = comparison->measure->unit.name;
	uint64_t top = output->style->top;
	struct printer *out = output->out;

	print_format(out,
		     "name,function,file,old_line,new_line,old_self_%s,new_self_%s,self_verdict,"
		     "old_total_%s,new_total_%s,total_verdict,old_calls,new_calls\r\n",
		     unit, unit, unit, unit);
	write_csv_change(out, comparison, &comparison->whole);
	for (size_t i = 0; i < comparison->changes.length && (!top || i < top); i++)
		write_csv_change(out, comparison, &comparison->changes.items[i]);
	return NULL;
}
