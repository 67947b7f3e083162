/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/pairing.h"

#include <assert.h>

#include "analysis/compare/moved_lines.h"
#include "analysis/graph/code_totals.h"
#include "symbols/inlined.h"
#include "symbols/own_code.h"

struct builder {
	struct pairing *pairing;
	const struct compared *sides;
	struct strings *names;
	struct code_totals totals[SIDES];
	struct inlined_names inlined;
	struct moved_lines lines;
	struct counter change_index, share_index;
};

/* A function or a line, as one side has it. */
struct code {
	enum side side;
	const struct node *node;
	const char *inlined; /* the function that it is from, if that is not the node's */
	struct source_place place; /* only by line */
};

static void builder_fini(struct builder *builder)
{
	for (enum side side = OLD; side < SIDES; side++)
		code_totals_fini(&builder->totals[side]);
	inlined_names_fini(&builder->inlined);
	moved_lines_fini(&builder->lines);
	counter_fini(&builder->change_index);
	counter_fini(&builder->share_index);
}

static struct code code_of_row(const struct builder *builder, enum side side, const struct row *row)
{
	const struct location *location = &row->part->location;
	struct code code = { side, row->node, .inlined = location->inlined };

	if (builder->sides[side].graph->by_line)
		code.place = (struct source_place){ location->path, location->line };
	return code;
}

static struct code code_of_item(const struct builder *builder, enum side side,
				const struct code_total *item)
{
	const struct node *node = graph_find_node(builder->sides[side].graph, item->function);

	assert(node); /* The graph has every function of the stacks. */
	return (struct code){ side, node, item->inlined, { item->path, item->line } };
}

/* The symbol's name of the function in whose source the code is. */
static const char *written_in(struct builder *builder, struct code code)
{
	return inlined_names_find(&builder->inlined,
				  code.inlined ? code.inlined : code.node->symbol->name);
}

/* The full name, as the flat profile has it if that has a row for such code.  The caller frees it.
 */
static char *label_of(struct builder *builder, struct code code)
{
	const struct graph *graph = builder->sides[code.side].graph;
	const struct symbol *symbol = code.node->symbol;
	const char *function = written_in(builder, code), *label = node_full_name(code.node);
	/* Inlined namesakes in one file, such as lambdas, differ by addresses, which any edit
	 * changes. */
	bool has_address = symbol->kind == SYMBOL_INLINED && strstr(label, "@ ");

	if (code.inlined || has_address || function != symbol->name)
		return inlined_code_name(graph, code.node, function);
	return xstrdup(label);
}

/* The result moves when another change is added. */
static struct change *find_change(struct builder *builder, struct code code)
{
	const struct graph *graph = builder->sides[code.side].graph;
	struct changes *changes = &builder->pairing->changes;
	AUTO(pointer) char *label = label_of(builder, code);
	/* One build may inline what the other calls. */
	AUTO(pointer) char *function = replace_inlined_mark(label, "");
	struct change found = { strings_keep(builder->names, label),
				strings_keep(builder->names, function),
				.is_profiler = code.node->location.symbol == SYMBOL_ID_PROFILER };
	const char *file = NULL;

	if (code.place.path) {
		file = strings_keep(builder->names, lbasename(code.place.path));
		found.line[code.side] = code.place.line;
		found.line[other_side(code.side)] = moved_lines_find(
			&builder->lines, code.side, written_in(builder, code), code.place);
	}
	found.number = (uint32_t)counter_position(
		&builder->change_index,
		(struct counter_key){ (uintptr_t)found.function, (uintptr_t)file,
				      (uint64_t)found.line[OLD] << 32 | found.line[NEW] });
	if (found.number == changes->length)
		ARRAY_PUSH(*changes) = found;

	struct change *change = &changes->items[found.number];

	if (found.name == found.function)
		change->name = found.function;
	change->path = code.place.path;
	change->is_shown |= !code.node->is_hidden;
	change->is_inlined |= found.name != found.function;
	change->has_self |= !code.inlined || graph->by_inlining || graph->by_line;
	return change;
}

static void add_row(struct builder *builder, enum side side, const struct row *row)
{
	uint64_t calls = row->part->is_entry ? row->node->calls + row->node->inner_calls : 0;
	struct change *change;

	/* Calls stay with the function, because its first line may have moved. */
	if (calls) {
		change = find_change(builder, (struct code){ side, .node = row->node });
		change->is_in_flat_profile = true;
		change->calls[side] += calls;
		change->knows_calls[side] = true;
		change->counted = row->node;
	}
	if (calls && builder->sides[side].graph->by_line && row->part->self <= 0)
		return;
	change = find_change(builder, code_of_row(builder, side, row));
	change->is_in_flat_profile = true;
	change->self.cost[side] += row->part->self;
	if (!change->is_profiler)
		builder->pairing->whole.self.cost[side] += row->part->self;
}

static void add_to_share(struct builder *builder, enum side side, struct side_sample *sample,
			 uint32_t folded)
{
	struct pairing *pairing = builder->pairing;
	const char *name = builder->sides[side].graph->symtab->symbols.items[folded].name;
	struct counter_key key = { sample->change, (uintptr_t)strings_keep(builder->names, name),
				   0 };

	sample->share = (uint32_t)counter_position(&builder->share_index, key);
	if (sample->share == pairing->shares.length)
		ARRAY_PUSH(pairing->shares) = (struct share){ .change = sample->change };
	pairing->shares.items[sample->share].figure.cost[side] += sample->value;
}

/* The changes whose total and whose self cost some code counts for. */
struct owners {
	uint32_t of_total, of_self;
};

static struct owners find_owners(struct builder *builder, struct code code)
{
	const struct graph *graph = builder->sides[code.side].graph;
	uint32_t of_total = find_change(builder, code)->number;

	if (!code.inlined || graph->by_line || graph->by_inlining)
		return (struct owners){ of_total, of_total };
	code.inlined = NULL;
	return (struct owners){ of_total, find_change(builder, code)->number };
}

static void add_samples(struct builder *builder, enum side side)
{
	const struct costs *costs = builder->sides[side].graph->costs;
	const struct code_totals *totals = &builder->totals[side];
	struct side_samples *samples = &builder->pairing->samples[side];
	AUTO(pointer) struct owners *owners = XCNEWVEC(struct owners, totals->items.length + 1);

	side_samples_init(samples, costs);
	samples->has_stacks = totals->has_totals;
	for (size_t i = 0; i < totals->items.length; i++)
		owners[i] = find_owners(builder,
					code_of_item(builder, side, &totals->items.items[i]));
	FOR_EACH (frame, totals->frames)
		ARRAY_PUSH(samples->frames) =
			(struct keyed_frame){ frame->parent, .key = owners[frame->key].of_total };
	outermost_mark(samples->frames.items, samples->frames.length,
		       builder->pairing->changes.length);
	FOR_EACH (sample, costs->samples) {
		uint32_t frame = totals->sample_frames[sample - costs->samples.items];
		struct side_sample added = { frame, owners[totals->frames.items[frame].key].of_self,
					     .run = side_samples_run_of(samples, costs, sample),
					     .value = sample->value };

		if (builder->pairing->is_own_code)
			add_to_share(builder, side, &added, sample->folded);
		ARRAY_PUSH(*samples) = added;
	}
}

static void add_totals(struct pairing *pairing, enum side side)
{
	const struct side_samples *samples = &pairing->samples[side];
	AUTO(pointer) double *by_frame = XCNEWVEC(double, samples->frames.length);

	FOR_EACH (sample, *samples)
		by_frame[sample->frame] += sample->value;
	side_samples_add_callees(samples, by_frame);

	AUTO(pointer)
	double *totals = side_samples_by_change(samples, by_frame, pairing->changes.length);

	FOR_EACH (change, pairing->changes)
		change->total.cost[side] = totals[change->number];
}

static void link_lines_to_calls(struct builder *builder)
{
	FOR_EACH (change, builder->pairing->changes) {
		struct counter_key key = counter_key_of(change->function);

		change->with_calls = counter_has(&builder->change_index, key) ?
					     (uint32_t)counter_position(&builder->change_index,
									key) :
					     change->number;
	}
}

static void follow_lines(struct builder *builder)
{
	struct moved_lines *lines = &builder->lines;

	for (enum side side = OLD; side < SIDES; side++) {
		FOR_EACH (item, builder->totals[side].items)
			moved_lines_want(lines,
					 written_in(builder, code_of_item(builder, side, item)));
		FOR_EACH (row, builder->sides[side].graph->rows)
			moved_lines_want(lines,
					 written_in(builder, code_of_row(builder, side, row)));
	}
	moved_lines_follow(lines, builder->sides, &builder->inlined);
}

const struct module *pairing_find_unlike_module(const struct compared sides[SIDES],
						enum side *lacking)
{
	const struct symtab *old = sides[OLD].graph->symtab, *new = sides[NEW].graph->symtab;
	AUTO(pointer)
	bool *old_lines = source_find_modules_with_lines(compared_source(sides[OLD]), old);
	AUTO(pointer)
	bool *new_lines = source_find_modules_with_lines(compared_source(sides[NEW]), new);
	AUTO(strings) struct strings names = { 0 };
	AUTO(counter) struct counter positions = { 0 }; /* in the old table, plus 1 */

	for (size_t i = 1; i < old->modules.length; i++)
		counter_add(&positions,
			    counter_key_of(strings_keep(&names, old->modules.items[i].name)),
			    i + 1);
	for (size_t i = 0; i < new->modules.length; i++) {
		uint64_t match = i ? *counter_count(&positions,
						    counter_key_of(strings_keep(
							    &names, new->modules.items[i].name))) :
				     1;

		if (match && old_lines[match - 1] != new_lines[i]) {
			*lacking = new_lines[i] ? OLD : NEW;
			return &new->modules.items[i];
		}
	}
	return NULL;
}

void pairing_init(struct pairing *pairing, const struct compared sides[SIDES],
		  struct strings *names)
{
	const struct graph *graph = sides[NEW].graph;
	const struct side_samples *samples = pairing->samples;
	AUTO(builder) struct builder builder = { pairing, sides, .names = names };

	*pairing = (struct pairing){
		.whole = { .name = "<total>", .function = "<total>", .has_self = true },
		.is_own_code = graph->costs->selection.settings->is_own_code,
	};
	/* A function that is known to be inlined on one side alone would seem to have come or gone.
	 */
	enum side lacking;
	bool sees_inlined = !pairing_find_unlike_module(sides, &lacking);

	for (enum side side = OLD; side < SIDES; side++)
		(sees_inlined ? code_totals_init_with_inlined : code_totals_init)(
			&builder.totals[side], sides[side].graph->costs, graph->by_line);
	inlined_names_init(&builder.inlined, sides);
	if (graph->by_line)
		follow_lines(&builder);
	for (enum side side = OLD; side < SIDES; side++)
		add_samples(&builder, side);
	for (enum side side = OLD; side < SIDES; side++)
		FOR_EACH (row, sides[side].graph->rows)
			add_row(&builder, side, row);
	link_lines_to_calls(&builder);
	pairing->has_totals = samples[OLD].has_stacks && samples[NEW].has_stacks;
	pairing->knows_spread = samples[OLD].knows_spread && samples[NEW].knows_spread;
	for (enum side side = OLD; side < SIDES; side++) {
		if (pairing->has_totals)
			add_totals(pairing, side);
		if (pairing->knows_spread)
			side_samples_find_spreads(&samples[side], side, &pairing->changes,
						  &pairing->whole);
	}
}

void pairing_fini(struct pairing *pairing)
{
	free(pairing->changes.items);
	free(pairing->shares.items);
	for (enum side side = OLD; side < SIDES; side++)
		side_samples_fini(&pairing->samples[side]);
}
