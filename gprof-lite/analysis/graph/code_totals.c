/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/code_totals.h"

struct builder {
	struct code_totals *totals;
	struct locator locator;
	bool by_line, with_inlined;
	struct counter index; /* of the items */
	struct stack_tree tree; /* a frame's function is a position in the items */
	ARRAY(struct code_total) places; /* room for those of one address */
};

static void builder_fini(struct builder *builder)
{
	counter_fini(&builder->index);
	stack_tree_fini(&builder->tree);
	free(builder->places.items);
}

static void add_place(struct builder *builder, const struct inlined_call *inside,
		      struct source_place place)
{
	struct code_total code = { .inlined = builder->with_inlined && inside ? inside->function :
										NULL };

	if (builder->by_line) {
		code.path = place.path;
		code.line = place.line;
	}
	ARRAY_PUSH(builder->places) = code;
}

/* Lists the lines or functions of one frame that the address is in, the innermost first. */
static void find_places(struct builder *builder, uint64_t address)
{
	const struct source *source = builder->locator.source;
	const struct inlined_call *call = NULL;
	struct location location = { 0 };

	if ((builder->by_line || builder->with_inlined) && address)
		location_from(&builder->locator, address, &location);
	if (location.path && !builder->locator.has_inlined_functions)
		call = source_inlined_call_at(source, address);
	add_place(builder, call, (struct source_place){ location.path, location.line });
	for (; call; call = source_outer_call(source, call))
		if (call->site.path)
			add_place(builder, source_outer_call(source, call), call->site);
}

/* Returns the tree's frame for the function at the address, under the given one. */
static uint32_t descend(struct builder *builder, uint32_t frame, uint32_t function,
			uint64_t address)
{
	for (find_places(builder, address); builder->places.length;) {
		struct code_total code = builder->places.items[--builder->places.length];
		size_t item = counter_position(
			&builder->index,
			(struct counter_key){ (uint64_t)code.line << 32 | function,
					      (uintptr_t)code.path, (uintptr_t)code.inlined });

		code.function = function;
		if (item == builder->totals->items.length)
			ARRAY_PUSH(builder->totals->items) = code;
		frame = stack_tree_add(&builder->tree,
				       (struct frame){ .parent = frame,
						       .function = (uint32_t)item });
	}
	return frame;
}

/* A frame's line depends on the address in it, which only its callee or its sample tells. */
static void build_tree(struct builder *builder, const struct costs *costs)
{
	const struct frame *frames = costs->stacks.items;
	AUTO(pointer) uint32_t *above = XCNEWVEC(uint32_t, costs->stacks.length);

	for (size_t i = 1; i < costs->stacks.length; i++) {
		uint32_t parent = frames[i].parent;

		if (parent != FRAME_TOP)
			above[i] = descend(builder, above[parent], frames[parent].function,
					   frames[i].site ? frames[i].site - 1 : 0);
	}
	FOR_EACH (sample, costs->samples)
		builder->totals->sample_frames[sample - costs->samples.items] =
			descend(builder, above[sample->stack], frames[sample->stack].function,
				sample->address);
	FOR_EACH (frame, builder->tree)
		ARRAY_PUSH(builder->totals->frames) =
			(struct keyed_frame){ frame->parent, .key = frame->function };
}

/* Marks the outermost frame of each line, whatever its function.  The caller frees the result. */
static struct keyed_frame *find_outermost_lines(const struct code_totals *totals)
{
	size_t count = totals->frames.length, size = count * sizeof(struct keyed_frame);
	struct keyed_frame *frames = xmemdup(totals->frames.items, size, size);
	AUTO(counter) struct counter lines = { 0 };

	for (size_t i = 1; i < count; i++) {
		const struct code_total *item = &totals->items.items[frames[i].key];

		frames[i].key = (uint32_t)counter_position(
			&lines, (struct counter_key){ (uintptr_t)item->path, item->line,
						      item->path ? 0 : item->function });
	}
	outermost_mark(frames, count, lines.length);
	return frames;
}

static void add_up(struct code_totals *totals, const struct costs *costs)
{
	struct keyed_frame *frames = totals->frames.items;
	AUTO(pointer) struct keyed_frame *of_lines = find_outermost_lines(totals);
	AUTO(pointer) double *below = XCNEWVEC(double, totals->frames.length);

	outermost_mark(frames, totals->frames.length, totals->items.length);
	for (size_t i = 0; i < costs->samples.length; i++) {
		uint32_t frame = totals->sample_frames[i];

		below[frame] += costs->samples.items[i].value;
		totals->items.items[frames[frame].key].self += costs->samples.items[i].value;
	}
	for (size_t i = totals->frames.length; i-- > 1;) {
		struct code_total *item = &totals->items.items[frames[i].key];

		below[frames[i].parent] += below[i];
		item->total += frames[i].is_outermost ? below[i] : 0;
		item->share_of_line += of_lines[i].is_outermost ? below[i] : 0;
	}
}

static void build(struct code_totals *totals, const struct costs *costs, bool by_line,
		  bool with_inlined)
{
	AUTO(builder)
	struct builder builder = { totals, locator_by_line(costs->selection.locator),
				   .by_line = by_line, .with_inlined = with_inlined };

	*totals = (struct code_totals){
		.has_totals = costs->has_stacks && !costs->profile->classic_files,
		.sample_frames = XNEWVEC(uint32_t, costs->samples.length),
	};
	stack_tree_init(&builder.tree);
	build_tree(&builder, costs);
	add_up(totals, costs);
}

void code_totals_init(struct code_totals *totals, const struct costs *costs, bool by_line)
{
	build(totals, costs, by_line, false);
}

void code_totals_init_with_inlined(struct code_totals *totals, const struct costs *costs,
				   bool by_line)
{
	build(totals, costs, by_line, true);
}

void code_totals_fini(struct code_totals *totals)
{
	free(totals->items.items);
	free(totals->frames.items);
	free(totals->sample_frames);
}
