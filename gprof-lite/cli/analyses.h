/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The analyses that rows of the table of reports can name.  Several writers may share one. */
#ifndef CLI_ANALYSES_H
#define CLI_ANALYSES_H

#include "cli/job.h"

/* The type of an analysis.  The result that it points to belongs to the job. */
typedef struct error *report_analysis(struct job *job, const void **result);

/* The result of each is the struct that is named beside it. */
report_analysis analyse_graph; /* graph */
report_analysis analyse_modules; /* module_totals */
report_analysis analyse_threads; /* thread_totals */
report_analysis analyse_counts; /* executions */
report_analysis analyse_source; /* annotation */
report_analysis analyse_function_order, analyse_file_order; /* link_order */
report_analysis analyse_files; /* file_infos */
report_analysis analyse_addresses; /* sum */
report_analysis analyse_comparison; /* comparison */
report_analysis analyse_graph_export, analyse_picture; /* graph_export */
report_analysis analyse_stack_export; /* stack_export */
report_analysis analyse_tree; /* context_tree */
report_analysis analyse_call_stats; /* call_stats */
report_analysis analyse_events; /* traces */
report_analysis analyse_timeline; /* timeline_budget */
report_analysis analyse_summary; /* summary */
report_analysis analyse_page; /* page */

#endif
