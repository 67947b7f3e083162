/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/shown_frames.h"

/* How far a stack has got among the shown frames. */
struct stack_end {
	uint32_t frame;
	uint32_t folded; /* the first function under that frame which is not shown, or 0 */
	uint64_t address; /* of the line in that frame's function, or 0 if it is not known */
	bool is_cut, is_from_bin;
};

struct stack_tree *shown_frames_input(struct shown_frames *shown)
{
	if (!shown->costs->selection.locator.has_inlined_functions)
		return &shown->costs->stacks;
	if (!shown->real.length) {
		stack_tree_init(&shown->real);
		ARRAY_PUSH(shown->ends) = (struct stack_end){ .frame = FRAME_TOP };
	}
	return &shown->real;
}

static struct stack_end enter(struct costs *costs, struct stack_end from, uint32_t function)
{
	if (costs->symtab->symbols.items[function].is_folded) {
		from.folded = from.folded ? from.folded : function;
		return from;
	}

	struct frame frame = { from.frame, function, .is_cut = from.is_cut,
			       .is_from_bin = from.is_from_bin };

	if (from.frame != FRAME_TOP && from.address)
		frame.site = from.address + 1;
	return (struct stack_end){ stack_tree_add(&costs->stacks, frame),
				   .is_from_bin = from.is_from_bin };
}

/* Follows the inlined calls from a real function down to the address in it. */
static struct stack_end go_to(struct costs *costs, struct stack_end end, uint64_t address)
{
	location_levels(&costs->selection.locator, address, &costs->levels);
	FOR_EACH (level, costs->levels) {
		if (level != costs->levels.items)
			end = enter(costs, end, level->symbol);
		if (!end.folded)
			end.address = level->address;
	}
	return end;
}

static void add_new_frames(struct shown_frames *shown)
{
	while (shown->ends.length < shown->real.length) {
		const struct frame *frame = &shown->real.items[shown->ends.length];
		struct stack_end from = shown->ends.items[frame->parent];

		if (frame->parent != FRAME_TOP && frame->site)
			from = go_to(shown->costs, from, frame->site - 1);
		from.is_cut |= frame->is_cut;
		from.is_from_bin = frame->is_from_bin;
		ARRAY_PUSH(shown->ends) = enter(shown->costs, from, frame->function);
	}
}

void shown_frames_move(struct shown_frames *shown, struct sample *sample)
{
	if (!shown->real.length)
		return;
	add_new_frames(shown);

	struct stack_end end = shown->ends.items[sample->stack];

	if (sample->address)
		end = go_to(shown->costs, end, sample->address);
	sample->folded = end.folded;
	/* No code of the user's led here, as in a thread that a library has started for itself. */
	if (end.frame == FRAME_TOP)
		end = enter(shown->costs, end, SYMBOL_ID_LIBRARIES);
	sample->stack = end.frame;
	sample->address = end.address;
}

void shown_frames_fini(struct shown_frames *shown)
{
	stack_tree_fini(&shown->real);
	free(shown->ends.items);
}
