/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * One profile on its way to the reports.  A job works out, once, what several reports need, and
 * owns the result of each report's own analysis.
 */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "analysis/classic/link_order.h"
#include "analysis/export/export.h"
#include "analysis/graph/totals.h"
#include "analysis/page/page.h"
#include "analysis/source/executions.h"
#include "analysis/summary/summary.h"
#include "analysis/trace/call_stats.h"
#include "cli/options.h"
#include "load/load.h"
#include "symbols/symbol_set.h"

/* What a report needs before its analysis. */
enum need {
	/* The job works these out. */
	NEED_COSTS = 1 << 0, /* the selected samples and calls, summed by function */
	NEED_GRAPH = 1 << 1 | NEED_COSTS,
	NEED_FUNCTIONS = 1 << 2 | NEED_GRAPH, /* a list of them, named as in the graph */
	NEED_WHOLE_STACKS = 1 << 3 | NEED_FUNCTIONS, /* it applies --function and --depth itself */
	NEED_TRACE = 1 << 4 | NEED_WHOLE_STACKS,
	NEED_LINE_COSTS = 1 << 5 | NEED_COSTS, /* the same by line, even without -l */

	/* The profile must have these, or the report is refused. */
	NEED_CALLERS = 1 << 6,
	NEED_THREADS = 1 << 7,
	NEED_TRACE_OR_STACKS = 1 << 8 | NEED_WHOLE_STACKS, /* the trace, if that can be used */
	NEED_USUAL_UNIT = 1 << 9, /* the measure's, and not one that a classic file names */

	/* These change how the job works. */
	NEED_POSITIONS = 1 << 10, /* the file and line of each function, where they are known */
	NEED_BY_LINE = 1 << 11, /* as with -l */
	NEED_TABLE_NAMES = 1 << 12, /* the writer adds positions that tell equal names apart */
	NEED_ALL_ROWS = 1 << 13, /* --top is not about the graph */
	NEED_MOMENTS = 1 << 14, /* when each sample was taken, and which thread made each call */
	/* With --inlines, inlined code has functions of its own.  Else that only divides the rows.
	 */
	NEED_INLINED_FRAMES = 1 << 15,
	NEED_INLINES = 1 << 16 | NEED_INLINED_FRAMES, /* the same by default */
	NEED_LINE_TOTALS = 1 << 17, /* with -l, as analysis/graph/code_totals.h has them */
	/* Whole functions, by default with short names and, if there is any, of own code. */
	NEED_OWN_CODE = 1 << 18 | NEED_INLINES,
	NEED_RUN_TIMES = 1 << 19, /* it shows the clocks of the run, so no note repeats them */
};

/* Whatever no report needs stays all zero. */
struct job {
	const struct options *options;
	const struct loaded *inputs;
	struct notes *notes;
	unsigned needs; /* of all its reports together */
	bool is_provided; /* they have been worked out */
	const struct job *old; /* with --diff, the job of the old profile; else NULL */

	/* With --per-thread each thread has a job, which uses these of the job for all threads. */
	struct job *whole; /* that job, which may be this one */
	struct source source;
	struct selection_settings settings;
	struct symbol_set
		roots; /* the functions that --function names, if the job narrows by that */
	bool *has_match; /* then, for each of its patterns: this or the old profile has a match */

	/* What the needs stand for. */
	struct selection selection; /* that of a thread's job is a copy */
	struct costs costs, line_costs;
	struct graph graph;
	struct function_list functions;
	struct traces traces;

	/* The results of the analyses. */
	struct module_totals module_totals;
	struct thread_totals thread_totals;
	struct executions executions;
	struct annotation annotation;
	struct link_order link_order;
	struct graph_export graph_export;
	struct stack_export stack_export;
	struct context_tree tree;
	struct call_stats stats;
	struct timeline_budget timeline;
	struct comparison comparison;
	struct summary summary;
	struct page page;
	struct classic_file sum;
	char *sum_record_path; /* NULL if the sum gets no record */
};

/*
 * Checks that the inputs have what is needed, and applies the selection to them.  The job is the
 * caller's to finish whatever the result.
 */
struct error *job_init(struct job *job, const struct options *options, const struct loaded *inputs,
		       unsigned needs);

/* The thread must outlive the job. */
void job_init_for_thread(struct job *job, struct job *whole, const struct thread **thread);

void job_fini(struct job *job);

/* Works out what the needs stand for, unless that has been done. */
struct error *job_provide(struct job *job);

static inline bool needs_include(unsigned needs, enum need need)
{
	return (needs & need) == need;
}

/* Opens the traces of the job's threads, for a report that can also do without any. */
struct error *job_open_traces(struct job *job);

/* Fails for a trace without time stamps. */
struct error *job_check_time_stamps(const struct job *job);

#endif
