/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/stacks.h"

#include "symbols/code/instrumentation.h"

/* What the children of a frame of the model hang from, in the new tree. */
struct ancestry {
	uint32_t frame;
	bool is_cut; /* callers further out are missing */
	bool is_parent; /* the new frame stands for their own parent, so their own sites hold */
	bool has_value; /* the model's frame or a descendant has a sample; if not, it is dropped */
	uint64_t site;
};

void stack_rewriter_fini(struct stack_rewriter *rewriter)
{
	symbol_set_fini(&rewriter->with_callers);
	free(rewriter->ancestries);
	shown_frames_fini(&rewriter->shown);
}

static enum module_role role_of(const struct symtab *symtab, uint32_t symbol)
{
	return symbol_module(symtab, &symtab->symbols.items[symbol])->role;
}

static bool is_profiler(const struct symtab *symtab, uint32_t id)
{
	const struct symbol *symbol = &symtab->symbols.items[id];

	return id == SYMBOL_ID_PROFILER || role_of(symtab, id) == ROLE_RUNTIME ||
	       (symbol->kind == SYMBOL_STUB && is_hook(symbol->name));
}

/* Such code starts programs and threads, and runs constructors and signal handlers. */
static bool is_startup_code(const struct symtab *symtab, uint32_t symbol)
{
	enum module_role role = role_of(symtab, symbol);

	return role == ROLE_LIBC || role == ROLE_LOADER || role == ROLE_RUNTIME ||
	       role == ROLE_VDSO || !strcmp(symtab->symbols.items[symbol].name, "_start");
}

static bool is_main(const struct symtab *symtab, uint32_t symbol)
{
	return role_of(symtab, symbol) == ROLE_EXECUTABLE &&
	       !strcmp(symtab->symbols.items[symbol].name, "main");
}

static uint32_t add_frame(struct stack_rewriter *rewriter, struct ancestry from, uint32_t function)
{
	struct frame frame = { .parent = from.frame, .function = function, .site = from.site };

	if (from.frame == FRAME_TOP)
		frame.is_cut = from.is_cut;
	else
		symbol_set_add(&rewriter->with_callers, function);
	return stack_tree_add(shown_frames_input(&rewriter->shown), frame);
}

/* Adds the function's frame, after those of any functions that reached it by tail calls. */
static uint32_t enter(struct stack_rewriter *rewriter, struct ancestry from, uint32_t function)
{
	const struct costs *costs = rewriter->costs;
	const struct route *route = tail_calls_route(costs->selection.tail_calls, from.site,
						     function);

	for (size_t i = 0; i < route->length; i++) {
		from.frame = add_frame(rewriter, from,
				       symtab_symbol_before(costs->symtab, route->sites[i]));
		from.site = route->sites[i];
	}
	return add_frame(rewriter, from, function);
}

/* Sets the ancestry for the frame's children.  If it has samples, returns their new stack. */
static uint32_t rewrite_frame(struct stack_rewriter *rewriter, uint32_t number, bool has_samples)
{
	static const struct ancestry top = { .frame = FRAME_TOP };
	const struct symtab *symtab = rewriter->costs->symtab;
	const struct frame *frame = &rewriter->costs->profile->stacks.items[number];
	struct ancestry from = frame->parent == FRAME_TOP ? top :
							    rewriter->ancestries[frame->parent];
	struct ancestry *for_children = &rewriter->ancestries[number];

	if (from.is_parent)
		from.site = frame->site;
	from.is_parent = false;
	from.is_cut |= frame->is_cut;
	*for_children = from;

	/* These two kinds of frame are skipped, and their own samples get no callers. */
	if (is_profiler(symtab, frame->function))
		return has_samples ? add_frame(rewriter, top, SYMBOL_ID_PROFILER) : FRAME_TOP;
	if (frame->function == SYMBOL_ID_UNKNOWN) {
		for_children->site = 0;
		return has_samples ? add_frame(rewriter, top, SYMBOL_ID_UNKNOWN) : FRAME_TOP;
	}
	/* The code that calls main may have no unwind tables, but is no part of the program. */
	if (from.is_cut && is_main(symtab, frame->function))
		from = top;
	if (from.frame == FRAME_TOP && is_startup_code(symtab, frame->function))
		return has_samples ? enter(rewriter, from, frame->function) : FRAME_TOP;
	*for_children = (struct ancestry){ .frame = enter(rewriter, from, frame->function),
					   .is_cut = from.is_cut,
					   .is_parent = true };
	return for_children->frame;
}

/* A range of time leaves frames without samples, and so does emptying a running profile. */
static void find_frames_with_values(struct stack_rewriter *rewriter, const struct thread *thread,
				    const struct sample *samples, size_t count)
{
	const struct stack_tree *stacks = &rewriter->costs->profile->stacks;

	if (!rewriter->ancestries)
		rewriter->ancestries = XNEWVEC(struct ancestry, stacks->length);

	struct ancestry *ancestries = rewriter->ancestries;

	for (uint32_t number = thread->first_frame; number < thread->end_frame; number++)
		ancestries[number].has_value = false;
	for (size_t i = 0; i < count; i++)
		if (samples[i].value > 0)
			ancestries[samples[i].stack].has_value = true;
	for (uint32_t number = thread->end_frame; number-- > thread->first_frame;)
		if (ancestries[number].has_value)
			ancestries[stacks->items[number].parent].has_value = true;
}

void stacks_rewrite(struct stack_rewriter *rewriter, const struct thread *thread,
		    struct sample *samples, size_t count)
{
	size_t next = 0;

	find_frames_with_values(rewriter, thread, samples, count);
	for (uint32_t number = thread->first_frame; number < thread->end_frame; number++) {
		size_t first = next;
		bool has_samples = false;

		for (; next < count && samples[next].stack == number; next++)
			has_samples |= samples[next].value > 0;
		if (!rewriter->ancestries[number].has_value)
			continue;

		uint32_t frame = rewrite_frame(rewriter, number, has_samples);
		uint32_t function = shown_frames_input(&rewriter->shown)->items[frame].function;

		for (struct sample *sample = samples + first; sample < samples + next; sample++) {
			sample->stack = frame;
			if (function <= SYMBOL_ID_UNKNOWN)
				sample->address = 0;
			if (sample->value > 0)
				shown_frames_move(&rewriter->shown, sample);
		}
	}
}

uint64_t stacks_rewrite_caller(const struct stack_rewriter *rewriter, const struct arc *arc)
{
	const struct costs *costs = rewriter->costs;
	const struct route *route =
		tail_calls_route(costs->selection.tail_calls, arc->caller,
				 symtab_symbol_before(costs->symtab, arc->callee));
	uint64_t site = route->length ? route->sites[route->length - 1] : arc->caller;
	uint32_t caller = symtab_symbol_before(costs->symtab, site);

	/* qsort belongs in the graph as the caller of a callback, but what starts main does not. */
	if (is_startup_code(costs->symtab, caller) &&
	    !symbol_set_has(&rewriter->with_callers, caller))
		return NO_CALLER;
	return site;
}
