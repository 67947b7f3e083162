/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The answer to a query: what each stack, each piece of code and each pair of functions cost. */
#ifndef QUERY_COSTS_H
#define QUERY_COSTS_H

#include "query/selection.h"
#include "symbols/symbol_set.h"

/* The caller of a function that was called from code that the profile does not cover. */
#define CALLER_OUTSIDE UINT32_MAX
#define NO_POSITION UINT32_MAX

/*
 * A function, a stretch of one line, or the code that was inlined from one function.  With inlined
 * functions, all stretches of one line of a function are one part.
 */
struct part {
	struct location location;
	double self;
	double from_bins; /* the share of that which is from histograms, and has no caller in a
			     stack */
	bool is_entry; /* the function starts here, so this part is shown with its calls */
};

/* The calls from one function to another, by the ids of their symbols. */
struct call_count {
	uint32_t caller, callee;
	uint64_t count;
	uint64_t calls_inside; /* of an inlined call: the counted calls that its code makes */
	uint32_t thread; /* only in the list by thread: a position in the selection's threads */
	bool may_lack_count; /* a stack shows the call, or the callee's calls were not counted */
};

/* Those calls of a pair of functions that come from one stretch of a line. */
struct site_count {
	uint32_t call; /* a position in the calls */
	bool may_lack_count;
	uint64_t count;
	struct location location;
};

/* The positions of a call and of its site in the lists below.  Either may be NO_POSITION. */
struct call_position {
	uint32_t call, site;
};

struct frame_cost {
	double self; /* 0 in an outermost frame from a bin, whose value only the parts and the
			samples have */
	struct call_position from; /* the call that leads to the frame */
};

/* What a thread spent in one stack.  The symspecs do not apply to threads, and so not to this. */
struct thread_share {
	uint32_t thread, stack; /* as in a sample */
	double value;
	double first_ns, last_ns; /* of its moments; if it has none, the first is after the last */
};

/* Each list has its items in the order in which the query first met them. */
struct costs {
	struct selection selection; /* a copy, which borrows from the original */
	const struct profile *profile;
	const struct symtab *symtab;
	enum measure_id measure;
	const struct sampling *sampling;

	bool is_narrowed; /* by query_narrowed, so the samples are only some of the threads' */
	bool has_stacks; /* there are records, and not only classic files */
	struct stack_tree stacks; /* as query/stacks.h has rewritten them */
	ARRAY(struct frame_cost) frames; /* one for each frame of that tree */
	ARRAY(struct sample) samples; /* the thread is NO_POSITION where none is known */
	ARRAY(struct moment) moments; /* only if the settings ask for them */
	ARRAY(struct thread_share) shares; /* likewise */
	/*
	 * A range of time goes by the moments, of which a long run keeps only some.  This is the
	 * most that one of those stands for, or 0 if that is no more than a sample does.
	 */
	double thinned_period;

	ARRAY(struct part) parts;
	double sampled; /* the total, before any symspec has left something out */
	double from_bins; /* the part of the samples that is from histograms */
	double in_mcount; /* the share of the total in glibc's counting function, which is left out
			   */

	bool has_counts; /* if not, as for a range of time, all counts are 0 and mean nothing */
	struct arcs arcs; /* those of the selected threads, summed */
	ARRAY(struct call_count) calls;
	ARRAY(struct call_count) thread_calls; /* only if the settings ask for them */
	ARRAY(struct site_count) sites; /* only by line */
	uint64_t calls_of_unsure_site;
	struct symbol_set
		only_inlined; /* functions without calls that are not to be listed as unused */

	bool owns_only_parts; /* the other lists are borrowed; see query_by_line */
	struct counter part_index, call_index, site_index;
	struct levels levels; /* room for those of one address */
};

/* What one of the samples behind the costs stands for, if they were taken at that rate. */
static inline double costs_period(const struct costs *costs, uint32_t rate)
{
	return rate ? fmax(costs->sampling->measure.values_per_unit / rate, costs->thinned_period) :
		      0;
}

/* Whether no stack has the callers of the samples in the frame. */
static inline bool frame_is_only_a_bin(const struct frame *frame)
{
	return frame->is_from_bin && frame->parent == FRAME_TOP;
}

void costs_init(struct costs *costs, const struct selection *selection, enum measure_id measure);
void costs_fini(struct costs *costs);

/* Returns the location's part, which is added if it is new, or NULL if it is filtered out. */
struct part *costs_add_part(struct costs *costs, const struct location *location);

/* The same, whatever the filter says of the location. */
struct part *costs_add_any_part(struct costs *costs, const struct location *location);

/* The sample is at the location.  Returns its position, or NO_POSITION if it is filtered out. */
uint32_t costs_add_sample(struct costs *costs, struct sample sample,
			  const struct location *location);

/* The callee is a symbol.  A call that is filtered out, or is of folded code, has no position. */
struct call_position costs_add_call(struct costs *costs, uint64_t return_address, uint32_t callee,
				    uint64_t count);
struct call_position costs_add_arc(struct costs *costs, const struct arc *arc);

/* For a call that is known to have been made, but not how often. */
struct call_position costs_add_uncounted_call(struct costs *costs, uint64_t return_address,
					      uint32_t callee);

/* False if next to all of the cost is in libraries that none of the user's own code has called. */
bool costs_have_own_code(const struct costs *costs);

/* Whether a list of unused functions has this one, if it has no time and no calls. */
static inline bool costs_list_if_unused(const struct costs *costs, uint32_t symbol)
{
	return symbol_is_listable(costs->symtab, &costs->symtab->symbols.items[symbol]) &&
	       !symbol_set_has(&costs->only_inlined, symbol);
}

/* Adds a part for all of the program's own code that has none. */
void costs_add_unused(struct costs *costs);

/* Frees the indexes.  Nothing can be added afterwards. */
void costs_close(struct costs *costs);

#endif
