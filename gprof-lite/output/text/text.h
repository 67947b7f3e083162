/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text reports.  Those that GNU gprof has keep its layout, which scripts depend on. */
#ifndef OUTPUT_TEXT_TEXT_H
#define OUTPUT_TEXT_TEXT_H

#include "analysis/graph/totals.h"
#include "analysis/source/annotation.h"
#include "output/output.h"

/* Each writer takes the struct that is named beside it. */
report_writer flat_write, prof_write, call_graph_write, index_write; /* graph */
report_writer modules_write; /* module_totals */
report_writer threads_write; /* thread_totals */
report_writer counts_write; /* executions */
report_writer annotation_write; /* annotation */
report_writer link_order_write; /* link_order */
report_writer file_info_write; /* file_infos */
report_writer debug_write; /* sum */
report_writer comparison_write; /* comparison */
report_writer call_stats_write; /* call_stats */
report_writer summary_write; /* summary */
report_writer context_tree_write; /* context_tree */
/* A trace never fits in memory, so these two pull its calls one by one as they print. */
report_writer nesting_write, last_states_write; /* traces */

void thread_heading_write(struct output *output, const struct thread *thread);

/* One file of the annotation.  If its source cannot be read, there is a note instead. */
void annotated_file_write(struct output *output, const struct annotation *annotation,
			  const struct annotated_file *file);

#endif
