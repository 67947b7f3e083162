/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The samples and calls from which the HTML report answers any choice of time and threads, reduced
 * to a size that a browser opens at once.  A function is a position in the list of functions.
 */
#ifndef ANALYSIS_PAGE_PAGE_DATA_H
#define ANALYSIS_PAGE_PAGE_DATA_H

#include "analysis/trace/timeline.h"

/* All the samples of one thread with one stack, at one line. */
struct sample_bucket {
	uint32_t stack, thread;
	uint32_t line;
	int32_t file; /* a position in the annotation, or -1; see page.h */
	const char *path; /* or NULL */
	double value;
};

/* The moments of one thread, in order.  Each stands for the time up to it. */
struct moment_series {
	uint32_t thread;
	double value_per_moment;
	ARRAY(struct moment) moments;
};

struct sample_set {
	ARRAY(struct sample_bucket) buckets;
	ARRAY(struct moment_series) series;
	struct counter index;
};

struct kept_call {
	uint32_t function, depth;
	double start_ns, end_ns, wait_ns, own_ns;
	bool is_whole;
	const char *detail; /* or NULL */
};

/* Why a thread did not run the program. */
enum stall_kind {
	STALL_WAIT, /* it was off the CPU */
	STALL_OWN, /* the profiler did work beyond its hooks */
	STALL_KINDS,
};

/* A stall is a stretch between two events, of which lost_ns was not the program's. */
struct stall {
	double start_ns, end_ns, lost_ns;
};

struct kept_mark {
	struct step step;
	const char *text; /* NULL for a gap or a pause */
};

/* A traced thread.  Its calls are in the order of their entries. */
struct page_track {
	const struct traced_thread *traced;
	uint32_t thread;
	ARRAY(struct kept_call) calls;
	ARRAY(struct stall) stalls[STALL_KINDS];
	ARRAY(struct kept_mark) marks;
};

/* All zero is empty.  A thread is a position in the list of the chosen ones. */
struct page_data {
	const struct thread_list *threads;
	struct function_list *functions;
	double scale; /* the share of the usual limits that applies, up to 1 */
	struct stack_tree stacks; /* a frame's function is a position in the list */
	uint32_t cut_function; /* stands for the callers of a stack that has no room */
	bool has_cut_stacks, has_cut_functions, has_cut_details;
	struct sample_set sampled; /* the samples of the query's measure */
	struct sample_set elapsed; /* made by probing the trace */
	uint64_t sample_stride; /* one of so many samples has its moment */
	bool has_thread_calls;
	ARRAY(struct call_count) thread_calls; /* with positions in the list of functions */
	ARRAY(struct page_track) tracks;
	double least_stall_ns[STALL_KINDS]; /* a shorter stall was dropped; 0 if none was */
	struct strings texts;
};

/* The thread of time that no thread's samples saw. */
#define NO_THREAD NO_POSITION

/* Fills in what comes from samples and counts.  Both lists must outlive the data. */
void page_data_init(struct page_data *data, const struct thread_list *threads,
		    struct function_list *functions, double scale);

/* Adds the budget's traces, and lowers its marks to what a page can hold. */
void page_data_add_traces(struct page_data *data, struct timeline_budget *budget);
void page_data_fini(struct page_data *data);

/* Scales one of the usual limits down, but not below 1. */
static inline uint64_t page_data_limit(const struct page_data *data, uint64_t usual)
{
	return (uint64_t)ceil((double)usual * data->scale);
}

/* What follows is shared by page_data.c and page_trace.c. */

/* Returns the stack of the function under the parent, or 0 if there is no room for a new one. */
uint32_t page_stack_under(struct page_data *data, uint32_t parent, uint32_t function);

/* What stands for a stack that has no room: the function, under a frame that says so. */
uint32_t page_cut_stack(struct page_data *data, uint32_t function);

/* Adds its value to the bucket that is like it, and returns that one's position. */
uint32_t sample_set_add(struct sample_set *set, struct sample_bucket bucket);

#endif
